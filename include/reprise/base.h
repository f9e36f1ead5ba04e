// What every other header needs: statuses, errors, allocators and logging.
#ifndef REPRISE_BASE_H
#define REPRISE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// The version of these headers, as "major.minor.patch".
#define RP_VERSION "1.0.0"

/// Changes whenever code compiled against these headers must be compiled again.
#define RP_ABI_VERSION 7

/// Marks what the libraries export.
#ifdef _WIN32
#define RP_API
#else
#define RP_API __attribute__((visibility("default")))
#endif

/// Has the compiler check the arguments that follow parameter number `format_index` as printf's. To
/// gcc on Windows, `printf` means Microsoft's old dialect, which the library does not use.
#if defined(__MINGW32__) && !defined(__clang__)
#define RP_PRINTF(format_index) __attribute__((format(gnu_printf, format_index, format_index + 1)))
#else
#define RP_PRINTF(format_index) __attribute__((format(printf, format_index, format_index + 1)))
#endif

/// In C++, what lies between these has C linkage.
#ifdef __cplusplus
#define RP_BEGIN_DECLARATIONS extern "C" {
#define RP_END_DECLARATIONS }
#else
#define RP_BEGIN_DECLARATIONS
#define RP_END_DECLARATIONS
#endif

RP_BEGIN_DECLARATIONS

/// The result of a call: RP_OK, one of the reasons below, or a game's own from RP_USER_ERROR up.
/// A refused call changes nothing.
typedef int32_t rp_status;

/// The statuses. A later version may add more, so treat any but RP_OK as a failure.
enum {
    RP_OK = 0,
    RP_NOT_IN_WORLD = 1,        ///< The actor is dead, retiring, stale or of another world.
    RP_UNKNOWN_COMPONENT = 2,   ///< The game has no such component, or other declared type.
    RP_NOT_ATTACHABLE = 3,      ///< The component is embedded: its membership is fixed.
    RP_MANDATORY_COMPONENT = 4, ///< Every actor has the transform.
    RP_ALREADY_PRESENT = 5,     ///< The component, id or service is there already.
    RP_NOT_PRESENT = 6,         ///< The component, row or other thing is not there.
    RP_DEPENDENCY_MISSING = 7,  ///< The actor lacks something that the component requires.
    RP_REQUIRED_BY_OTHER = 8,   ///< Another component of the actor requires this one.
    RP_OUT_OF_MEMORY = 9,
    RP_CYCLE = 10,         ///< The actor would become its own ancestor.
    RP_OUT_OF_BOUNDS = 11, ///< An index, a tick or a value is outside its range.
    RP_FULL = 12,          ///< A swarm, a session or the like has no room.
    RP_OVER_LIMIT = 13,    ///< A size or a count is above its limit.
    RP_UNKNOWN_ACTOR_TYPE = 14,
    RP_UNKNOWN_FIELD = 15,
    RP_WRONG_TYPE = 16,   ///< The field has another type than the value.
    RP_NO_VALUE = 17,     ///< The component is there, but its optional field is empty.
    RP_NATIVE_FIELD = 18, ///< The field is native, or contains one that is.
    RP_INVALID_ARGUMENT = 19,
    RP_NOT_ALLOWED = 20,     ///< The call cannot be made here, such as a step from inside a hook.
    RP_FAULT = 21,           ///< The game raised a fault, and the world has stopped.
    RP_BAD_DECLARATION = 22, ///< The game's declarations are refused.
    RP_ABI_MISMATCH = 23,    ///< The game must be compiled again: see RP_ABI_VERSION.
    RP_BAD_INPUT = 24,       ///< A file or text is malformed.
    RP_IO_ERROR = 25,
    RP_UNKNOWN_COMMAND = 26,
    RP_REJECTED = 27, ///< A game command refused, with a reason of its own.
    RP_ALREADY_POSSESSED = 28,
    RP_NEWER_VERSION = 29,      ///< A file is from a later version of Reprise, or of the game.
    RP_WOULD_LOSE_DATA = 30,    ///< The game has no place for some of a save.
    RP_DIVERGED = 31,           ///< A replay has played to another state than the recorded one.
    RP_INEXACT_ARITHMETIC = 32, ///< Floats would not give the same bits as on other machines.
    RP_CHECK_FAILED = 33,       ///< A checked step has found something.
    RP_UNKNOWN_DEFINITION = 34, ///< The world has no prefab or scene of that name.
    RP_BROKEN_INVARIANT = 35,
    RP_DISCONNECTED = 36, ///< The other side of a session has gone, or has dropped us.
    RP_INCOMPATIBLE = 37, ///< Two peers do not have the same game.
    RP_USER_ERROR = 1000  ///< The first of a game's own.
};

/// A few words for `status`, such as "already present". Never null.
RP_API const char *rp_status_text(rp_status status);

/// Why a call that has no world failed. Calls on a world use rp_world_error instead.
typedef struct rp_error {
    rp_status status;
    char message[1024];
} rp_error;

/// A source of memory. All-zero means the C library's.
typedef struct rp_allocator {
    /// Returns null on failure. `alignment` is a power of two, at most 64.
    void *(*allocate)(void *context, size_t size_bytes, size_t alignment);
    /// Gets the size that the memory was allocated with.
    void (*release)(void *context, void *memory, size_t size_bytes);
    void *context;
} rp_allocator;

/// Zeroed memory that is aligned for any type, or null.
RP_API void *rp_allocate(const rp_allocator *allocator, size_t size_bytes);

/// Gives back what rp_allocate returned for the same size. Null is ignored.
RP_API void rp_release(const rp_allocator *allocator, void *memory, size_t size_bytes);

/// How serious a message is.
typedef enum rp_log_level { RP_LOG_INFO, RP_LOG_WARNING, RP_LOG_ERROR } rp_log_level;

/// Where messages go. All-zero discards them: the library itself never prints.
typedef struct rp_logger {
    void (*write)(void *context, rp_log_level level, const char *message);
    void *context;
} rp_logger;

RP_END_DECLARATIONS

#endif
