// The document and its file. Bytes that were never read are never overwritten, and of two versions
// the one that is given up is on the disk first.
#define _POSIX_C_SOURCE 200809L

#include "editor/document/state.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// A file that is younger than this may change again without a change of its times.
enum { SETTLED_SECONDS = 3 };

static const char new_scene[] = "{\n  \"version\": 1,\n  \"actors\": []\n}\n";

typedef struct reading {
    rp_buffer bytes;
    rp_error error;
    rp_status status;
    bool missing;
    bool differs; // From what was last read or written.
} reading;

static rp_file_stamp stamp_of(const char *path, bool *missing) {
    struct stat file;
    bool found = stat(path, &file) == 0;
    *missing = !found && errno == ENOENT;
    if (!found)
        return (rp_file_stamp){0};
    return (rp_file_stamp){time(NULL) - file.st_ctime > SETTLED_SECONDS,
                           {(int64_t)file.st_ino, file.st_size, file.st_mtime, file.st_ctime}};
}

static uint64_t hash_of(const rp_buffer *bytes) {
    return rp_text_hash(bytes->bytes, bytes->size);
}

static reading read_file(rp_scene_document *document) {
    reading file = {0};
    document->stamp = stamp_of(document->options.path, &file.missing);
    document->missing = file.missing;
    if (!file.missing)
        file.status = rp_os_read_file(document->options.allocator, document->options.path,
                                      RP_JSON_MAX_BYTES, &file.bytes, &file.error);
    document->stamp.trusted &= file.status == RP_OK;
    file.differs = !file.missing && file.status == RP_OK &&
                   (!document->existed || hash_of(&file.bytes) != document->saved_hash);
    return file;
}

static rp_scene_outcome out_of_memory(rp_scene_document *document) {
    document->stamp.trusted = false;
    return rp_scene_document_fail(document, "out_of_memory", "out of memory");
}

// Takes over `text`.
static void note_saved(rp_scene_document *document, rp_buffer *text, uint64_t hash) {
    rp_buffer_release(document->options.allocator, &document->saved);
    document->saved = *text;
    *text = (rp_buffer){0};
    document->saved_hash = hash;
    document->existed = true;
    document->missing = document->conflict = false;
    document->gesture.size = 0;
    rp_scene_document_compare(document);
}

static bool copy_text(const rp_allocator *allocator, rp_buffer *copy, const rp_buffer *text) {
    if (!rp_buffer_append(allocator, copy, text->bytes, text->size + 1))
        return false;
    copy->size--;
    return true;
}

bool rp_scene_document_read(rp_scene_document *document) {
    const rp_allocator *allocator = document->options.allocator;
    reading file = read_file(document);
    document->existed = file.differs;
    document->saved_hash = hash_of(&file.bytes);
    document->saved = file.bytes;
    document->form = rp_unicode_form_of(&file.bytes);
    if (!(file.differs ? rp_unicode_normalize(allocator, &document->saved)
                       : rp_buffer_print(allocator, &document->saved, "%s", new_scene)) ||
        !copy_text(allocator, &document->draft.text, &document->saved))
        return false;
    if (file.status == RP_OK)
        rp_scene_document_load(document);
    else
        rp_scene_document_break(document, file.error.message);
    return true;
}

static rp_scene_outcome take(rp_scene_document *document, reading *file) {
    uint64_t hash = hash_of(&file->bytes);
    rp_unicode_form form = rp_unicode_form_of(&file->bytes);
    size_t done = document->done;
    bool was_broken = document->broken;
    if (!rp_unicode_normalize(document->options.allocator, &file->bytes) ||
        !rp_scene_document_replace(document, &file->bytes, "Take the change on disk"))
        return out_of_memory(document);
    document->form = form;
    note_saved(document, &file->bytes, hash);
    return (rp_scene_outcome){.changed = was_broken || done != document->done};
}

static rp_scene_outcome write_file(rp_scene_document *document, const char *path,
                                   const rp_buffer *bytes) {
    rp_os_output output;
    rp_error error;
    rp_status status = rp_os_output_begin(&output, path, &error);
    if (status == RP_OK) {
        rp_os_output_write(&output, bytes->bytes, bytes->size);
        status = rp_os_output_commit(&output, &error);
    }
    return status == RP_OK ? (rp_scene_outcome){0}
                           : rp_scene_document_fail(document, "io_error", "%s", error.message);
}

// The name does not end in .json, so nothing takes the file for a scene.
static rp_scene_outcome keep(rp_scene_document *document, const char *whose,
                             const rp_buffer *bytes) {
    const rp_allocator *allocator = document->options.allocator;
    rp_buffer *name = &document->kept;
    struct stat scene;
    mode_t mode = stat(document->options.path, &scene) == 0 ? (scene.st_mode & 0666) | 0600 : 0666;
    int descriptor = -1;
    for (unsigned number = 1; descriptor < 0; number++) {
        name->size = 0;
        if (!rp_buffer_print(allocator, name, "%s.%s", document->options.path, whose) ||
            (number > 1 && !rp_buffer_print(allocator, name, ".%u", number)))
            return out_of_memory(document);
        descriptor = open(name->bytes, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor < 0 && errno != EEXIST)
            return rp_scene_document_fail(document, "io_error", "%s: cannot write: %s", name->bytes,
                                          strerror(errno));
    }
    close(descriptor);
    rp_scene_outcome outcome = write_file(document, name->bytes, bytes);
    if (outcome.error)
        unlink(name->bytes);
    else
        outcome.kept = name->bytes;
    return outcome;
}

static bool encode(const rp_scene_document *document, rp_buffer *bytes) {
    return rp_unicode_restore(document->options.allocator, &document->draft.text, document->form,
                              bytes);
}

static rp_scene_outcome keep_text(rp_scene_document *document, const char *whose) {
    rp_buffer bytes = {0};
    rp_scene_outcome outcome =
        encode(document, &bytes) ? keep(document, whose, &bytes) : out_of_memory(document);
    rp_buffer_release(document->options.allocator, &bytes);
    return outcome;
}

static void make_folders(const char *path) {
    char folder[RP_OS_PATH_BYTES];
    for (size_t i = 0; path[i] && i < sizeof folder; i++) {
        folder[i] = '\0';
        if (i && path[i] == '/')
            (void)mkdir(folder, 0777);
        folder[i] = path[i];
    }
}

static rp_scene_outcome write_mine(rp_scene_document *document, const reading *file) {
    const rp_allocator *allocator = document->options.allocator;
    rp_buffer bytes = {0}, text = {0};
    rp_scene_outcome outcome = {0};
    if (!encode(document, &bytes) || !copy_text(allocator, &text, &document->draft.text))
        outcome = out_of_memory(document);
    else if (file->differs)
        outcome = keep(document, "theirs", &file->bytes);
    else if (file->missing)
        make_folders(document->options.path);
    const char *kept = outcome.kept;
    if (!outcome.error)
        outcome = write_file(document, document->options.path, &bytes);
    if (!outcome.error)
        note_saved(document, &text, hash_of(&bytes));
    outcome.kept = kept;
    document->stamp.trusted = false;
    rp_buffer_release(allocator, &bytes);
    rp_buffer_release(allocator, &text);
    return outcome;
}

// Edits never move a comment, so those that are left are in their old order. Gives the line of the
// first that is not, or zero.
static size_t line_of_lost_comment(const char *old, const char *new) {
    size_t here = 0;
    for (size_t at = rp_syntax_find_comment(old, 0), end; old[at];
         at = rp_syntax_find_comment(old, end)) {
        end = rp_syntax_comment_end(old, at);
        bool found = false;
        while (!found && new[here = rp_syntax_find_comment(new, here)]) {
            size_t size = rp_syntax_comment_end(new, here) - here;
            found = size == end - at && memcmp(new + here, old + at, size) == 0;
            here += size;
        }
        size_t line = 1;
        for (size_t i = 0; !found && i < at; i++)
            line += old[i] == '\n' || (old[i] == '\r' && old[i + 1] != '\n');
        if (!found)
            return line;
    }
    return 0;
}

rp_scene_outcome rp_scene_document_save(rp_scene_document *document, bool overwrite,
                                        bool drop_comments) {
    const char *path = document->options.path;
    reading file = read_file(document);
    document->stamp.trusted = false;
    size_t line =
        drop_comments ? 0 : line_of_lost_comment(document->saved.bytes, document->draft.text.bytes);
    rp_scene_outcome outcome = {0};
    if (file.status != RP_OK) {
        outcome = rp_scene_document_fail(document, "io_error", "%s", file.error.message);
    } else if (file.differs && !overwrite) {
        document->conflict = document->edited;
        outcome = rp_scene_document_fail(document, "changed_on_disk",
                                         "%s has changed on disk since it was read", path);
    } else if (line) {
        outcome = rp_scene_document_fail(document, "would_lose_comments",
                                         "%s:%zu: the edits have removed this comment", path, line);
    } else if (document->edited || file.differs || file.missing) {
        outcome = write_mine(document, &file);
    }
    rp_buffer_release(document->options.allocator, &file.bytes);
    return outcome;
}

static bool holds_my_text(const rp_scene_document *document, const reading *file) {
    rp_buffer bytes = {0};
    bool same = encode(document, &bytes) && bytes.size == file->bytes.size &&
                hash_of(&bytes) == hash_of(&file->bytes);
    rp_buffer_release(document->options.allocator, &bytes);
    return same;
}

rp_scene_outcome rp_scene_document_poll(rp_scene_document *document) {
    bool missing;
    rp_file_stamp now = stamp_of(document->options.path, &missing);
    if (document->stamp.trusted && !(document->conflict && !document->edited) &&
        memcmp(now.numbers, document->stamp.numbers, sizeof now.numbers) == 0)
        return (rp_scene_outcome){0};
    reading file = read_file(document);
    rp_scene_outcome outcome = {0};
    if (file.differs && (!document->edited || holds_my_text(document, &file)))
        outcome = take(document, &file);
    else if (file.status == RP_OK)
        document->conflict = file.differs;
    rp_buffer_release(document->options.allocator, &file.bytes);
    return outcome;
}

static rp_scene_outcome give_way(rp_scene_document *document, reading *file) {
    rp_scene_outcome outcome = keep_text(document, "mine");
    const char *kept = outcome.kept;
    if (kept)
        outcome = take(document, file);
    outcome.kept = kept;
    return outcome;
}

rp_scene_outcome rp_scene_document_resolve(rp_scene_document *document, bool keep_mine) {
    reading file = read_file(document);
    document->stamp.trusted = false;
    rp_scene_outcome outcome;
    if (file.status != RP_OK)
        outcome = rp_scene_document_fail(document, "io_error", "%s", file.error.message);
    else if (!file.differs)
        outcome = rp_scene_document_fail(document, "nothing_to_do", "there is no conflict");
    else if (!keep_mine)
        outcome = give_way(document, &file);
    else
        outcome = write_mine(document, &file);
    rp_buffer_release(document->options.allocator, &file.bytes);
    return outcome;
}

rp_scene_outcome rp_scene_document_keep_unsaved(rp_scene_document *document) {
    if (!rp_scene_document_state_of(document).dirty)
        return (rp_scene_outcome){0};
    make_folders(document->options.path);
    return keep_text(document, "unsaved");
}
