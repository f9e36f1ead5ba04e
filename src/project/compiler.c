// The C compiler and its flags. Ours follow any that $CC holds, so determinism has the last word.
#include "project/compiler.h"

#include "base/message.h"
#include "project/process.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// cmake/Libraries.cmake holds the same floating-point flags for games with a build of their own.
static const char *const common_flags[] = {"-std=c11",
                                           "-O3",
                                           "-g",
                                           "-fPIC",
                                           "-fvisibility=hidden",
                                           "-fno-plt",
                                           "-ffp-contract=off",
                                           "-fno-fast-math",
                                           "-fno-math-errno",
                                           "-Wall",
                                           "-Werror=implicit-function-declaration",
                                           "-Werror=incompatible-pointer-types",
                                           "-Werror=int-conversion",
                                           NULL};
static const char *const gcc_flags[] = {"-fexcess-precision=standard",
#ifdef __x86_64__
                                        "-mno-fma",
                                        "-mno-fma4",
                                        "-mno-avx512f",
#endif
                                        "-Werror=discarded-qualifiers",
                                        NULL};
static const char *const clang_flags[] = {"-Werror=incompatible-pointer-types-discards-qualifiers",
                                          NULL};

// $CC may be a path with spaces in it, or several words such as "ccache gcc".
static bool add_program(rp_arena *arena, const char *text, rp_words *command) {
    const char *whole = rp_program_find(arena, text);
    if (whole) {
        rp_words_add(arena, command, whole);
        return true;
    }
    char *rest = NULL;
    char *first = strtok_r(rp_format(arena, "%s", text), " \t", &rest);
    for (const char *word = first ? rp_program_find(arena, first) : NULL; word;
         word = strtok_r(NULL, " \t", &rest))
        rp_words_add(arena, command, word);
    return command->count != 0;
}

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

rp_status rp_compiler_find(rp_arena *arena, const char *log, rp_compiler *compiler,
                           rp_error *error) {
    *compiler = (rp_compiler){0};
    const char *name = *variable("CC") ? variable("CC") : "cc";
    struct stat program;
    if (!add_program(arena, name, &compiler->command) ||
        stat(compiler->command.items[0], &program) != 0)
        return rp_error_set(error, RP_IO_ERROR,
                            "cannot find the C compiler \"%s\"; install gcc or clang, or name one "
                            "in the variable CC",
                            name);

    rp_words question = {0};
    rp_words_add_all(arena, &question, compiler->command.items);
    rp_words_add(arena, &question, "--version");
    bool answered = rp_process_run(&question, "/", log);
    const char *version = rp_file_text(arena, log);
    if (!answered || !version)
        return rp_error_set(error, RP_IO_ERROR,
                            "the C compiler does not work: \"%s --version\" %s%s", name,
                            version && *version ? "says: " : "fails", version ? version : "");

    rp_words_add_all(arena, &compiler->command, common_flags);
    rp_words_add_all(arena, &compiler->command,
                     strstr(version, "clang version") ? clang_flags : gcc_flags);
    compiler->identity =
        rp_format(arena, "%s\n%lld %lld.%ld\n%s\n%s\n%s", version, (long long)program.st_size,
                  (long long)program.st_mtim.tv_sec, program.st_mtim.tv_nsec, variable("CPATH"),
                  variable("C_INCLUDE_PATH"), variable("LIBRARY_PATH"));
    return RP_OK;
}
