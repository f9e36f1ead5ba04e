// Receipts of build steps. Any doubt about one, such as damage, means that the step runs again.
#include "project/receipt.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { HASH_DIGITS = 16, UNREADABLE = 0 };

typedef struct rp_known_file {
    uint64_t path_hash;
    uint64_t hash;
} known_file;

static uint64_t hash_text(uint64_t seed, const char *text) {
    return XXH64(text, strlen(text) + 1, seed);
}

uint64_t rp_hash_words(uint64_t seed, const char *const *words) {
    for (; *words; words++)
        seed = hash_text(seed, *words);
    return seed;
}

static uint64_t hash_file(rp_ledger *ledger, const char *path) {
    FILE *file = fopen(rp_path_under(ledger->arena, ledger->root, path), "rb");
    if (!file)
        return UNREADABLE;
    uint64_t hash = 1;
    char piece[16384];
    for (size_t size; (size = fread(piece, 1, sizeof piece, file)) != 0;)
        hash = XXH64(piece, size, hash);
    bool failed = ferror(file);
    fclose(file);

    // If a namesake appears, the same #include may now find that one instead.
    const char *name = rp_path_name(path);
    for (size_t i = 0; i < ledger->source_files.count; i++)
        if (strcmp(rp_path_name(ledger->source_files.items[i]), name) == 0)
            hash = hash_text(hash, ledger->source_files.items[i]);
    return failed ? UNREADABLE : hash | 1;
}

// Most headers are read by every source file, and are hashed only once.
static uint64_t known_hash(rp_ledger *ledger, const char *path) {
    uint64_t path_hash = hash_text(0, path);
    for (size_t i = 0; i < ledger->known_count; i++)
        if (ledger->known[i].path_hash == path_hash)
            return ledger->known[i].hash;
    ledger->known =
        rp_make_room(ledger->arena, ledger->known, ledger->known_count, sizeof *ledger->known);
    ledger->known[ledger->known_count] = (known_file){path_hash, hash_file(ledger, path)};
    return ledger->known[ledger->known_count++].hash;
}

// Each line is a hash, a space and a path. The command's hash is last, so that a receipt that was
// cut short never holds.
bool rp_receipt_holds(rp_ledger *ledger, const char *receipt, uint64_t command_hash) {
    char *line = rp_file_text(ledger->arena, rp_path_under(ledger->arena, ledger->root, receipt));
    for (char *end; line && (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        char *after;
        uint64_t hash = strtoull(line, &after, 16);
        if (after != line + HASH_DIGITS)
            return false;
        if (!*after)
            return hash == command_hash;
        if (hash == UNREADABLE || hash != known_hash(ledger, after + 1))
            return false;
    }
    return false;
}

static bool is_before(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

static struct timespec file_system_time(const rp_ledger *ledger) {
    struct stat status;
    struct timespec now = {0};
    if (utimensat(AT_FDCWD, ledger->clock, NULL, 0) == 0 && stat(ledger->clock, &status) == 0)
        return status.st_ctim;
    clock_gettime(CLOCK_REALTIME, &now);
    return now;
}

void rp_ledger_begin(rp_ledger *ledger) {
    // That clock moves in steps of a few milliseconds. Waiting for the next one tells a file that
    // was saved just before the build from one that is saved during it.
    struct timespec first = file_system_time(ledger);
    ledger->began = first;
    for (int i = 0; i < 20 && !is_before(first, ledger->began); i++) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        ledger->began = file_system_time(ledger);
    }
    ledger->known_count = 0;
}

// A file that is dated in the future was written under another clock, not during this build.
static bool changed_meanwhile(rp_ledger *ledger, const char *path) {
    struct stat status;
    return stat(rp_path_under(ledger->arena, ledger->root, path), &status) != 0 ||
           (!is_before(status.st_ctim, ledger->began) &&
            !is_before(file_system_time(ledger), status.st_ctim));
}

void rp_receipt_write(rp_ledger *ledger, const char *receipt, uint64_t command_hash,
                      const rp_words *inputs, const char *output) {
    FILE *file = fopen(rp_path_under(ledger->arena, ledger->root, receipt), "wb");
    if (!file)
        return;
    bool sound = inputs->count != 0;
    for (size_t i = 0; sound && i < inputs->count; i++) {
        const char *path = inputs->items[i];
        fprintf(file, "%016" PRIx64 " %s\n", known_hash(ledger, path), path);
        sound = !changed_meanwhile(ledger, path);
    }
    if (sound)
        fprintf(file, "%016" PRIx64 " %s\n%016" PRIx64 "\n", hash_file(ledger, output), output,
                command_hash);
    fclose(file);
}

static bool is_blank(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\n';
}

rp_words rp_dependencies_parse(rp_arena *arena, const char *rule) {
    rp_words files = {0};
    const char *in = strchr(rule, ':');
    if (!in)
        return files;
    char *word = rp_take(arena, strlen(in) + 1), *out = word;
    do {
        in += in[1] == '\\' && in[2] == '\n' ? 2 : 1;
        if ((in[0] == '\\' && (is_blank(in[1]) || in[1] == '#')) ||
            (in[0] == '$' && in[1] == '$')) {
            *out++ = *++in;
        } else if (*in && !is_blank(*in)) {
            *out++ = *in;
        } else if (out != word) {
            rp_words_add(arena, &files, word);
            word = ++out;
        }
    } while (*in);
    return files;
}
