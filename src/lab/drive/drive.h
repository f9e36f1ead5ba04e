// What the requests of a drive share. A request is refused by a complaint in its document, and all
// that it had written of its answer is then dropped. So each makes its checks first, and changes
// the world last.
#ifndef REPRISE_LAB_DRIVE_H
#define REPRISE_LAB_DRIVE_H

#include <reprise/drive.h>

#include "base/message.h"
#include "content/json/json.h"
#include "content/json/writer.h"

// The most that one answer to an inspector lists, since the game waits while it is written.
enum { RP_MAX_ROWS = 500 };

// Things that the client knows by number. No number is given out twice.
typedef struct rp_shelf {
    rp_buffer entries; // In the order of their numbers.
    int64_t last_number;
} rp_shelf;

// Some of the requests that a drive knows.
typedef struct rp_request_set {
    const struct rp_request_type *const *types; // Ends with null.
    void *context;
    bool worldless; // They can do without a world.
} rp_request_set;

struct rp_drive {
    rp_world *world;            // Only an inspector's may be null.
    const rp_request_set *sets; // Ends with one that has no types. The first of a name counts.
    bool inspects;              // It knows only of the fields that an inspector shows.
    const rp_allocator *allocator;
    rp_shelf snapshots, forks;
    rp_json_writer answer;
    rp_json_writer *cues; // Null unless a step is running.
    bool answering;
};

typedef struct rp_request {
    rp_drive *drive;
    rp_world *world;
    void *context;          // That of its set.
    rp_json_writer *answer; // Inside the answer's object.
    rp_json_document document;
    const char *code;        // Of the first refusal.
    uint64_t earlier_faults; // The world's count of them, as the request began.
} rp_request;

typedef enum rp_member_kind {
    RP_MEMBER_ANY,
    RP_MEMBER_TEXT,
    RP_MEMBER_FLAG,
    RP_MEMBER_NUMBER,
    RP_MEMBER_NAMES
} rp_member_kind;

typedef struct rp_member {
    const char *name;
    rp_member_kind kind;
    bool required;
    int64_t least, most; // Of a number. A `most` of zero means no limit.
} rp_member;

typedef struct rp_request_type {
    const char *name;
    void (*run)(rp_request *request); // Its members have been checked against `members`.
    const rp_member *members;         // Ends with one that has no name. May be null.
} rp_request_type;

extern const rp_request_type rp_chronicle_request, rp_command_request, rp_diff_request,
    rp_fork_request, rp_get_request, rp_input_request, rp_query_request, rp_release_request,
    rp_restore_request, rp_schema_request, rp_set_request, rp_snapshot_request, rp_status_request,
    rp_step_request, rp_why_request;

// Null if the drive knows none of that name.
const rp_request_type *rp_drive_find_request(const rp_drive *drive, const char *name,
                                             const rp_request_set **set);

// The codes of errors, which clients depend on.
#define RP_CODE_BAD_JSON "bad_json"
#define RP_CODE_BAD_REQUEST "bad_request"
#define RP_CODE_BAD_VALUE "bad_value"
#define RP_CODE_FAULTED "faulted"
#define RP_CODE_NEWER_PROTOCOL "newer_protocol"
#define RP_CODE_NOT_ALLOWED "not_allowed"
#define RP_CODE_NOT_FOUND "not_found"
#define RP_CODE_OUT_OF_MEMORY "out_of_memory"
#define RP_CODE_TOO_LARGE "too_large"
#define RP_CODE_UNKNOWN_REQUEST "unknown_request"

// drive/request.c

// Complains at a value, or at the request's start if that is null. Returns false.
bool rp_request_refuse(rp_request *request, const char *code, const rp_json *at, const char *format,
                       ...) RP_PRINTF(4);

// Whether `status`, of a call on the request's world, is RP_OK. If not, refuses the request.
bool rp_request_check(rp_request *request, rp_status status);

static inline bool rp_request_refused(const rp_request *request) {
    return request->document.status != RP_OK;
}

// Null if the member is left out or null.
const rp_json *rp_request_member(const rp_request *request, const char *name);
const char *rp_request_text(const rp_request *request, const char *name);
bool rp_request_flag(const rp_request *request, const char *name);
int64_t rp_request_number(const rp_request *request, const char *name, int64_t otherwise);

// The one of two members that is given. Refuses both, and neither, and then gives null.
const rp_json *rp_request_either(rp_request *request, const char *first, const char *second);

// The declared type that `name` names, or null with a refusal. RP_STORAGE_ATTACHABLE stands for
// all that actors have.
const rp_component *rp_request_declared(rp_request *request, const rp_json *name,
                                        rp_storage storage);

void rp_answer_flag(rp_json_writer *json, const char *key, bool flag);
void rp_answer_number(rp_json_writer *json, const char *key, uint64_t number);

// drive/values.c

// Writes all of the game's values that the request's client may see.
struct rp_value_writer rp_request_writer(const rp_request *request);

// Writes all that is not native, `state` included.
void rp_answer_value(rp_json_writer *json, const rp_world *world, const rp_type *type,
                     const void *value);

// Patches `value`, which is all of `owner` or else its `field`. With a null `value` it only checks.
bool rp_request_read(rp_request *request, const rp_json *json, const rp_component *owner,
                     const rp_field *field, void *value);

// The living actor with this id, or null with a refusal.
rp_actor rp_request_actor(rp_request *request, const rp_json *id);

// Writes the actor as a scene has it, with those of the listed components that it has.
void rp_answer_actor(rp_request *request, rp_actor actor, const rp_component *const *components,
                     size_t count);

// drive/step.c

// Has the drive hear the world's cues, and forget those that it has heard.
rp_status rp_drive_listen(rp_drive *drive, rp_world *world);
void rp_drive_stop_listening(rp_drive *drive, rp_world *world);

// The report of the latest fault, and whether the game has come to its end.
const char *rp_drive_fault(rp_world *world);
bool rp_drive_has_finished(rp_world *world);

// Writes the members that `status` answers with.
void rp_answer_status(rp_request *request);

// drive/worlds.c

// What the member's number stands for, or null with a refusal. No member means the drive's world.
rp_world *rp_request_world(rp_request *request, const char *member);
void rp_drive_clear_shelves(rp_drive *drive);

#endif
