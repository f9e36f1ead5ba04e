// One open scene document, in a temporary folder that has some prefabs.
// All JSON here has ' in place of ", which keeps the tests readable.
#ifndef REPRISE_TESTS_DOCUMENT_DESK_H
#define REPRISE_TESTS_DOCUMENT_DESK_H

#include "content/game.h"
#include "editor/document/document.h"

#define SCENE "main.json"

typedef struct test_desk {
    rp_scene_document_options options; // For the next open.
    rp_scene_document *document;
    rp_world *host, *world;
    unsigned loads;
} test_desk;

extern test_desk desk;

int set_up_desk(void **state);
int tear_down_desk(void **state);
#define DESK_TEST(test) cmocka_unit_test_setup_teardown(test, set_up_desk, tear_down_desk)

void write_bytes(const char *path, const void *bytes, size_t size_bytes);
void write_text(const char *path, const char *text);
void assert_bytes(const char *path, const void *bytes, size_t size_bytes);
void assert_file(const char *path, const char *text);

// The second first writes SCENE, which must then load.
void open_path(const char *path);
void open_text(const char *text);

rp_scene_document_state state_now(void);
const char *text_now(void);
void assert_text(const char *text);

// `members` is a request without its braces.
rp_scene_outcome try_edit(const char *members);
rp_scene_outcome edit(const char *members);

rp_scene_outcome succeed(rp_scene_outcome outcome);
void assert_error(rp_scene_outcome outcome, const char *error, const char *part);

// The edit turns the one file into the other, and its undo and redo go back and forth.
void assert_edit(const char *before, const char *members, const char *after);

#define SET(actor, component, field, value)                                                        \
    "'change': 'set', 'actor': '" actor "', 'component': '" component "', 'field': '" field        \
    "', 'value': " value

#endif
