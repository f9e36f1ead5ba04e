// Who gets in, what may be sent, and that no browser can hold up the game.
#include "support.h"

#include <arpa/inet.h>

static const char *with_token(const char *path, const char *given) {
    static char target[128];
    snprintf(target, sizeof target, "%s?token=%s", path, given);
    return target;
}

static const char *on_port(const char *name, int number) {
    static char texts[2][64];
    static int turn;
    char *text = texts[turn ^= 1];
    snprintf(text, sizeof *texts, "%s:%d", name, number);
    return text;
}

#define assert_status(target, host, origin, status)                                                \
    assert_true(has(visit(dial(), target, host, origin), "HTTP/1.1 " #status))

static void the_page_comes_with_strict_headers(UNUSED void **state) {
    const char *head = visit(dial(), with_token("/", token), NULL, NULL);
    assert_true(has(head, "HTTP/1.1 200") && has(head, "text/html") && has(head, "nosniff"));
    assert_true(has(head, "no-referrer") && has(head, "Content-Security-Policy: default-src"));
    assert_null(strstr(head, "unsafe"));
    assert_null(strstr(head, "Cookie"));
    assert_true(has(visit(dial(), "/main.js", NULL, NULL), "text/javascript"));
    assert_status("/missing.js", NULL, NULL, 404);
}

static void the_server_listens_only_on_loopback(UNUSED void **state) {
    int found = 0;
    for (int descriptor = 0; descriptor < 256; descriptor++) {
        struct sockaddr_in address = {0};
        if (getsockname(descriptor, (struct sockaddr *)&address, &(socklen_t){sizeof address}) ||
            address.sin_family == AF_UNIX || ntohs(address.sin_port) != port)
            continue;
        assert_int_equal(address.sin_family, AF_INET);
        assert_int_equal(ntohl(address.sin_addr.s_addr), INADDR_LOOPBACK);
        found++;
    }
    assert_int_equal(found, 1);
}

static void a_wrong_token_is_refused(UNUSED void **state) {
    char changed[64], longer[64];
    snprintf(changed, sizeof changed, "%.31sx", token);
    snprintf(longer, sizeof longer, "%s0", token);
    const char *paths[] = {"/", "/index.html", "/socket"};
    const char *tokens[] = {"", changed, longer, token + 1};
    for (size_t i = 0; i < 3; i++) {
        assert_status(paths[i], NULL, NULL, 403);
        for (size_t j = 0; j < 4; j++)
            assert_status(with_token(paths[i], tokens[j]), NULL, NULL, 403);
    }
}

static void a_foreign_host_or_origin_is_refused(UNUSED void **state) {
    const char *paths[] = {"/", "/main.js", "/socket"};
    for (size_t i = 0; i < 3; i++) {
        const char *target = with_token(paths[i], token);
        assert_status(target, on_port("game.example", port), NULL, 403);
        assert_status(target, on_port("localhost.example", port), NULL, 403);
        assert_status(target, on_port("127.0.0.1", port + 1), NULL, 403);
        assert_status(target, NULL, on_port("http://game.example", port), 403);
        assert_status(target, NULL, on_port("http://127.0.0.1", port + 1), 403);
        assert_status(target, NULL, on_port("http://127.0.0.1", port * 10), 403);
        assert_status(target, NULL, on_port("http://127.0.0.1", port / 10), 403);
        assert_status(target, on_port("127.0.0.1", port * 10), NULL, 403);
        assert_status(target, NULL, "null", 403);
    }
    assert_status(with_token("/socket", token), on_port("localhost", port),
                  on_port("http://localhost", port), 101);
}

static void an_oversized_message_is_refused_by_its_header(UNUSED void **state) {
    const uint64_t sizes[] = {(1 << 20) + 1, 1 << 30, UINT64_MAX};
    for (size_t i = 0; i < 3; i++) {
        int page = open_page();
        send_header(page, FINAL | TEXT, sizes[i]);
        assert_int_equal(await_close_code(page), 1009);
    }
}

static void fragments_are_joined_up_to_the_limit(UNUSED void **state) {
    static char blanks[(1 << 20) - 20 + 1];
    memset(blanks, ' ', sizeof blanks - 1);
    int page = open_page();
    send_frame(page, TEXT, "{'request':");
    send_frame(page, FINAL | PING, "there?");
    assert_string_equal(await_frame(page, PONG), "there?");
    send_frame(page, 0, blanks);
    send_frame(page, FINAL, "'status'}");
    await(page, "'hash'");

    send_frame(page, TEXT, blanks);
    send_header(page, 0, 21);
    assert_int_equal(await_close_code(page), 1009);
}

static void a_frame_that_is_no_request_ends_only_its_page(UNUSED void **state) {
    int other = open_page();
    const int cases[][2] = {{FINAL | BINARY, 1003}, {FINAL, 1002}, {PING, 1002}, {0xC1, 1002}};
    for (size_t i = 0; i < 4; i++) {
        int page = open_page();
        send_frame(page, cases[i][0], "{}");
        assert_int_equal(await_close_code(page), cases[i][1]);
    }
    assert_answer(other, "", "bad_json");
    assert_done(other, "{'request': 'status'}");
}

static void a_page_that_never_reads_is_dropped_while_the_game_runs(UNUSED void **state) {
    enum { MOST_REQUESTS = 1000000 };
    static char name[100000];
    memset(name, 'n', sizeof name - 1);
    assert_int_equal(rp_set_name(shown, rp_find(shown, "statue"), name), RP_OK);
    int deaf = open_page(), other = open_page();
    uint64_t sent = 0;
    while (send_frame(deaf, FINAL | TEXT, "{'request': 'get', 'actor': 'statue'}")) {
        assert_int_equal(rp_world_step(shown), RP_OK);
        assert_true(++sent < MOST_REQUESTS);
        assert_done(other, "{'request': 'tweaked'}");
    }
    assert_int_equal(rp_world_tick(shown)->number, sent);
}

static void a_page_past_the_eighth_is_told_to_try_later(UNUSED void **state) {
    int pages[8];
    for (size_t i = 0; i < 8; i++)
        await(pages[i] = open_page(), "'project': 'parade'");
    assert_int_equal(await_close_code(open_page()), 1013);

    send_frame(pages[0], FINAL | CLOSE, "");
    assert_int_equal(await_close_code(pages[0]), 1000);
    assert_done(pages[1], "{'request': 'status'}");
    assert_done(open_page(), "{'request': 'status'}");
}

static void the_server_ends_with_its_world(UNUSED void **state) {
    int page = open_page(), idle = dial();
    assert_done(page, "{'request': 'history', 'on': true}");
    assert_done(page, "{'request': 'timings', 'on': true}");
    rp_world_destroy(shown);
    shown = NULL;
    await_end(page);
    await_end(idle);
}

static void a_port_in_use_is_an_error_of_the_world(UNUSED void **state) {
    rp_world *second = create_world(NULL);
    assert_null(rp_inspector_attach(second, &(rp_inspector_options){.port = (uint16_t)port}));
    assert_true(has(rp_world_error(second), "cannot listen on port"));
    assert_false(rp_inspector_serve(second));
    const char *address = rp_inspector_attach(second, NULL);
    assert_null(strstr(address, token));
    assert_ptr_equal(rp_inspector_attach(second, NULL), address);
    rp_world_destroy(second);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        INSPECTOR_TEST(the_page_comes_with_strict_headers),
        INSPECTOR_TEST(the_server_listens_only_on_loopback),
        INSPECTOR_TEST(a_wrong_token_is_refused),
        INSPECTOR_TEST(a_foreign_host_or_origin_is_refused),
        INSPECTOR_TEST(an_oversized_message_is_refused_by_its_header),
        INSPECTOR_TEST(fragments_are_joined_up_to_the_limit),
        INSPECTOR_TEST(a_frame_that_is_no_request_ends_only_its_page),
        INSPECTOR_TEST(a_page_that_never_reads_is_dropped_while_the_game_runs),
        INSPECTOR_TEST(a_page_past_the_eighth_is_told_to_try_later),
        INSPECTOR_TEST(the_server_ends_with_its_world),
        INSPECTOR_TEST(a_port_in_use_is_an_error_of_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
