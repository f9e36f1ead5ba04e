// Text, lists and files for the tool. Memory comes from an arena, and running out of it ends the
// tool with a message, so none of these returns null for that reason.
#ifndef REPRISE_PROJECT_FILES_H
#define REPRISE_PROJECT_FILES_H

#include "base/memory.h"

void *rp_take(rp_arena *arena, size_t size_bytes);
char *rp_format(rp_arena *arena, const char *format, ...) RP_PRINTF(2);
void rp_give_back(rp_arena *arena);

// Room for one more item after the first `count`. The items move when `count` is a power of two.
void *rp_make_room(rp_arena *arena, void *items, size_t count, size_t item_bytes);

// All-zero is an empty list. Once it has items, a null follows them.
typedef struct rp_words {
    const char **items;
    size_t count;
} rp_words;

void rp_words_add(rp_arena *arena, rp_words *words, const char *word);
void rp_words_add_all(rp_arena *arena, rp_words *words, const char *const *more);

// `path` if it is absolute, and otherwise the same under `folder`.
const char *rp_path_under(rp_arena *arena, const char *folder, const char *path);
const char *rp_path_name(const char *path);
bool rp_path_has_suffix(const char *path, const char *suffix);
const char *rp_path_folder(rp_arena *arena, const char *path);

// The path as one word of a shell's command, which cannot be taken for an option.
const char *rp_path_as_word(rp_arena *arena, const char *path);

// The absolute path with no links in it, or null with errno set.
const char *rp_path_resolve(rp_arena *arena, const char *path);

// Whether `path` is `folder` or lies below it, going by their text alone.
bool rp_path_lies_in(const char *path, const char *folder);

// The folder that holds the running program, with no links in it. Null if that cannot be told.
const char *rp_program_folder(rp_arena *arena);

// A broken link exists too, so that it gets reported rather than passed over.
bool rp_path_exists(const char *path);
bool rp_path_is_folder(const char *path);

// Makes the folders that lead to `path`. What goes wrong shows when the file is written.
void rp_path_make_folders(rp_arena *arena, const char *path);

// The file's bytes with a terminator, or null with errno set.
char *rp_file_text(rp_arena *arena, const char *path);

// Returns false with errno set.
bool rp_file_write(const char *path, const char *text);

// Adds the files at any depth under `root`/`folder`, as paths from `root`, and sorts the list by
// bytes. Names that begin with a dot are left out, as editors keep their scraps under those.
rp_status rp_files_list(rp_arena *arena, const char *root, const char *folder, rp_words *files,
                        rp_error *error);

#endif
