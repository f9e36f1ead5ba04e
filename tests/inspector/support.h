// A small game with an inspector attached, and a browser's side of its sockets. In requests and in
// what is expected, ' stands for ". Whatever waits here serves the inspector meanwhile.
#ifndef TESTS_INSPECTOR_SUPPORT_H
#define TESTS_INSPECTOR_SUPPORT_H

#include <reprise/inspector.h>
#include <reprise/reprise.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define UNUSED __attribute__((unused))

// game.c

// Every field that a page must not see has "secret" in its name, and SECRET in its value.
#define SECRET "777000"

extern rp_world *shown;
extern int port;
extern const char *token;

rp_world *create_world(rp_game *game); // A null game is a new one.
void assign_unmarked_gold(void);       // To "statue", through a pointer that is a tick old.
void mark_gold(void);

int set_up(void **state);
int tear_down(void **state);
#define INSPECTOR_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

// browser.c

enum { TEXT = 1, BINARY = 2, CLOSE = 8, PING = 9, PONG = 10, FINAL = 0x80 };

int dial(void);
void hang_up_all(void);
bool send_bytes(int socket, const void *bytes, size_t size_bytes); // False once it is closed.
void await_end(int socket);

// The head of the answer to a GET. A null `host` is the right one, and a null `origin` is none.
const char *visit(int socket, const char *target, const char *host, const char *origin);
int open_page(void);

bool send_header(int page, int first_byte, uint64_t size_bytes);
bool send_frame(int page, int first_byte, const char *text);

// The next frame with this opcode. Every text is checked for secrets, and lasts until the next.
const char *await_frame(int page, int opcode);
int await_close_code(int page);

// The next text that has `part`. It is counted in `heard` if it has `counted`.
const char *await(int page, const char *part);
extern const char *counted;
extern int heard;

const char *ask(int page, const char *request);

// Whether the text has `part`, which it prints if not.
bool has(const char *text, const char *part);

#define assert_answer(page, request, part) assert_true(has(ask(page, request), part))
#define assert_done(page, request) assert_answer(page, request, "'ok': true")

#endif
