// The checkpoint on disk. Each row vouches for itself and its message, so whatever a crash or a
// power cut leaves half written only counts as not yet run.
#define _XOPEN_SOURCE 700
#include "lab/sweep_file.h"

#include "base/message.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { VERSION = 1, CACHE_BYTES = 1 << 16 };
static const char magic[8] = "\x89RPW\r\n\x1a\n";
static const rp_allocator heap;

typedef struct header {
    char magic[8];
    uint32_t version;
    uint32_t checksum;
    rp_sweep_identity identity;
    uint64_t run_limit;
} header;
_Static_assert(sizeof(header) == 64 && sizeof(rp_sweep_row) == 24, "these are the file's layout");

const char *rp_ending_name(rp_ending ending) {
    static const char *const names[RP_ENDING_COUNT] = {"not run", "passed", "invariant", "fault",
                                                       "crash",   "hang",   "killed"};
    return names[ending];
}

void rp_result_fail(void *result, uint32_t metric_count, rp_ending ending, uint64_t tick,
                    const char *message) {
    size_t length = strnlen(message, RP_SWEEP_MESSAGE_BYTES - 1);
    rp_sweep_row *row = rp_result_row(result);
    memset(row, 0, rp_row_bytes(metric_count) + rp_round_up(length, 8));
    row->ending = (uint16_t)ending;
    row->message_bytes = (uint16_t)length;
    row->tick = tick;
    memcpy(rp_result_message(result, metric_count), message, length);
}

static rp_status fail(rp_sweep_file *file, const char *verb, int number) {
    return file->error.status
               ? file->error.status
               : rp_error_set(&file->error, RP_IO_ERROR, "cannot %s the checkpoint %s: %s", verb,
                              file->path, strerror(number));
}

// What lies past the end of the file reads as zeros.
static void read_at(rp_sweep_file *file, uint64_t offset, void *bytes, size_t size_bytes) {
    size_t got = 0;
    while (got < size_bytes && !file->error.status) {
        ssize_t more =
            pread(file->descriptor, (char *)bytes + got, size_bytes - got, (off_t)(offset + got));
        if (!more)
            break;
        if (more > 0)
            got += (size_t)more;
        else if (errno != EINTR)
            fail(file, "read", errno);
    }
    memset((char *)bytes + got, 0, size_bytes - got);
}

static void write_at(rp_sweep_file *file, uint64_t offset, const void *bytes, size_t size_bytes) {
    for (size_t put = 0; put < size_bytes && !file->error.status;) {
        ssize_t more = pwrite(file->descriptor, (const char *)bytes + put, size_bytes - put,
                              (off_t)(offset + put));
        if (more >= 0)
            put += (size_t)more;
        else if (errno != EINTR)
            fail(file, "write", errno);
    }
}

static size_t row_bytes(const rp_sweep_file *file) {
    return rp_row_bytes(file->identity.metric_count);
}

static uint64_t row_offset(const rp_sweep_file *file, uint64_t run) {
    return sizeof(header) + run * row_bytes(file);
}

static uint32_t checksum_of(const rp_sweep_file *file, uint64_t run, const rp_sweep_row *row,
                            const char *message) {
    return (uint32_t)(XXH3_64bits(&row->ending, row_bytes(file) - sizeof row->checksum) ^
                      XXH3_64bits(message, row->message_bytes) ^ run);
}

static rp_sweep_row *row_at(rp_sweep_file *file, uint64_t run) {
    size_t size = row_bytes(file);
    if (run - file->cached.first >= file->cached.count) {
        file->cached = (rp_run_range){run, file->cache.size / size};
        read_at(file, row_offset(file, run), file->cache.bytes, file->cached.count * size);
    }
    return (rp_sweep_row *)(void *)(file->cache.bytes + (run - file->cached.first) * size);
}

const rp_sweep_row *rp_sweep_file_next(rp_sweep_file *file, uint64_t *run) {
    for (; *run < file->run_limit && !file->error.status; ++*run) {
        const rp_sweep_row *row = row_at(file, *run);
        if (row->ending != RP_ENDING_NONE)
            return row;
    }
    return NULL;
}

const char *rp_sweep_file_message(rp_sweep_file *file, const rp_sweep_row *row, char *text) {
    read_at(file, row->message_offset, text, row->message_bytes);
    text[row->message_bytes] = '\0';
    return text;
}

static bool is_sound(rp_sweep_file *file, uint64_t run, const rp_sweep_row *row) {
    char text[RP_SWEEP_MESSAGE_BYTES];
    return row->ending < RP_ENDING_COUNT && row->message_bytes < sizeof text &&
           row->message_offset <= file->end_offset &&
           row->checksum == checksum_of(file, run, row, rp_sweep_file_message(file, row, text));
}

static void review_rows(rp_sweep_file *file) {
    for (uint64_t run = 0; rp_sweep_file_next(file, &run); run++) {
        rp_sweep_row *row = row_at(file, run);
        if (is_sound(file, run, row) && row->ending != RP_ENDING_KILLED) {
            file->done++;
            file->failed += row->ending != RP_ENDING_PASSED;
        } else {
            memset(row, 0, row_bytes(file));
            write_at(file, row_offset(file, run), row, row_bytes(file));
        }
    }
}

static uint32_t checksum_of_header(const header *head) {
    return (uint32_t)XXH3_64bits(&head->identity, sizeof *head - offsetof(header, identity));
}

static void write_header(rp_sweep_file *file) {
    header head = {.version = VERSION, .identity = file->identity, .run_limit = file->run_limit};
    memcpy(head.magic, magic, sizeof magic);
    head.checksum = checksum_of_header(&head);
    write_at(file, 0, &head, sizeof head);
}

static const char *flaw_in(const header *found, const rp_sweep_identity *wanted) {
    if (memcmp(found->magic, magic, sizeof magic) != 0)
        return "is not a sweep's checkpoint";
    if (found->version > VERSION)
        return "is of a later version of Reprise";
    if (!found->version || found->run_limit > found->identity.run_count ||
        found->checksum != checksum_of_header(found))
        return "is damaged";
    if (found->identity.game_hash != wanted->game_hash)
        return "is of another game, or the game's files have changed since";
    if (memcmp(&found->identity, wanted, sizeof found->identity) != 0)
        return "was made with other options: --seeds, --scene, --ticks, --bot, --vary and "
               "--timeout must be the same";
    return NULL;
}

rp_status rp_sweep_file_open(rp_sweep_file *file, int descriptor, const char *path,
                             const rp_sweep_identity *identity) {
    *file = (rp_sweep_file){.path = path, .descriptor = descriptor, .identity = *identity};
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return fail(file, "read", errno);
    if (!rp_buffer_push(&heap, &file->cache, CACHE_BYTES + row_bytes(file)))
        return fail(file, "read", ENOMEM);
    file->end_offset = row_offset(file, identity->run_count);
    if ((uint64_t)status.st_size > file->end_offset)
        file->end_offset = (uint64_t)status.st_size;
    if (!status.st_size) {
        write_header(file);
        return file->error.status;
    }
    header found;
    read_at(file, 0, &found, sizeof found);
    const char *flaw = flaw_in(&found, identity);
    if (flaw && !file->error.status)
        return rp_error_set(&file->error, RP_BAD_INPUT, "cannot resume: %s %s", path, flaw);
    file->run_limit = found.run_limit;
    review_rows(file);
    return file->error.status;
}

void rp_sweep_file_close(rp_sweep_file *file) {
    close(file->descriptor);
    rp_buffer_release(&heap, &file->cache);
    rp_buffer_release(&heap, &file->rows);
    rp_buffer_release(&heap, &file->messages);
}

static bool has_row(rp_sweep_file *file, uint64_t run) {
    return run < file->run_limit && row_at(file, run)->ending != RP_ENDING_NONE;
}

rp_run_range rp_sweep_file_take_missing(rp_sweep_file *file, uint64_t most) {
    while (has_row(file, file->next_missing))
        file->next_missing++;
    rp_run_range range = {file->next_missing, 0};
    for (; range.count < most && file->next_missing < file->identity.run_count &&
           !has_row(file, file->next_missing);
         file->next_missing++)
        range.count++;
    return range;
}

static void raise_limit(rp_sweep_file *file, rp_run_range added) {
    if (added.first + added.count <= file->run_limit)
        return;
    file->run_limit = added.first + added.count;
    write_header(file);
}

rp_status rp_sweep_file_add(rp_sweep_file *file, const char *batch, size_t size_bytes) {
    uint32_t metric_count = file->identity.metric_count;
    rp_run_range added = {*(const uint64_t *)(const void *)batch, 0};
    uint64_t failed = 0;
    file->rows.size = file->messages.size = 0;
    for (size_t at = 0; at < size_bytes; added.count++) {
        const char *message = rp_result_message(batch + at, metric_count);
        rp_sweep_row *row = rp_buffer_push(&heap, &file->rows, row_bytes(file));
        if (!row)
            return fail(file, "write", ENOMEM);
        memcpy(row, rp_result_row(batch + at), row_bytes(file));
        row->message_offset = row->message_bytes ? file->end_offset + file->messages.size : 0;
        row->checksum = checksum_of(file, added.first + added.count, row, message);
        if (row->message_bytes &&
            !rp_buffer_append(&heap, &file->messages, message, row->message_bytes))
            return fail(file, "write", ENOMEM);
        failed += row->ending != RP_ENDING_PASSED;
        at += rp_result_bytes(metric_count, row->message_bytes);
    }
    write_at(file, file->end_offset, file->messages.bytes, file->messages.size);
    raise_limit(file, added);
    write_at(file, row_offset(file, added.first), file->rows.bytes, file->rows.size);
    file->end_offset += file->messages.size;
    file->cached.count = 0;
    file->done += added.count;
    file->failed += failed;
    return file->error.status;
}
