// New text is in the style of the file, and the old keeps every byte.
#include "desk.h"

#define ADD "'change': 'add_actor'"
#define REMOVE(actor) "'change': 'remove_actor', 'actor': '" actor "'"
#define NAME "'change': 'set_actor', 'actor': 'a', 'name': 'N'"

static void line_ends_tabs_and_the_mark_are_kept(void **state) {
    (void)state;
    assert_edit("\xEF\xBB\xBF{\r\n\t'actors': [\r\n\t\t{\r\n\t\t\t'id': 'a'\r\n\t\t}\r\n\t]\r\n}",
                ADD,
                "\xEF\xBB\xBF{\r\n\t'actors': [\r\n\t\t{\r\n\t\t\t'id': 'a'\r\n\t\t},\r\n"
                "\t\t{\r\n\t\t\t'id': 'actor'\r\n\t\t}\r\n\t]\r\n}");
    assert_edit("{'actors': [\r    {'id': 'a'}\r]}\r", ADD,
                "{'actors': [\r    {'id': 'a'},\r    {'id': 'actor'}\r]}\r");
}

static void one_line_stays_one_line(void **state) {
    (void)state;
    assert_edit("{'actors':[{'id':'a'}]}", SET("a", "transform", "position", "[1, 2, 3]"),
                "{'actors':[{'id':'a','transform':{'position':[1,2,3]}}]}");
    assert_edit("{ 'actors' : [ { 'id' : 'a' } ] }", ADD,
                "{ 'actors' : [ { 'id' : 'a' }, { 'id' : 'actor' } ] }");
    assert_edit("{}", ADD, "{'actors': [{'id': 'actor'}]}");
}

static void trailing_commas_are_kept(void **state) {
    (void)state;
    const char *one = "{'actors': [\n  {'id': 'a'},\n],}\n";
    const char *two = "{'actors': [\n  {'id': 'a'},\n  {'id': 'actor'},\n],}\n";
    assert_edit(one, ADD, two);
    assert_edit(two, REMOVE("actor"), one);
    assert_edit("{'actors': [{'id': 'a',},]}", NAME, "{'actors': [{'id': 'a', 'name': 'N',},]}");
}

static void comments_stay_where_they_are(void **state) {
    (void)state;
    const char *one = "// Top\n{'actors': [\n  {'id': 'a'} // First ]\n  /* End, */\n]} // Last";
    const char *two = "// Top\n{'actors': [\n  {'id': 'a'}, // First ]\n  {'id': 'actor'}\n"
                      "  /* End, */\n]} // Last";
    assert_edit(one, ADD, two);
    assert_edit(two, REMOVE("actor"), one);
    assert_edit(WITH("'spin': {'speed' /* a */ : /* b */ 1/* c */}"),
                SET("a", "spin", "speed", "2"),
                WITH("'spin': {'speed' /* a */ : /* b */ 2/* c */}"));
    assert_edit(WITH("/* Why */ 'spin': {}"),
                "'change': 'remove_component', 'actor': 'a', 'component': 'spin'",
                WITH("/* Why */ "));
}

static void blanks_at_the_end_of_a_line_are_kept(void **state) {
    (void)state;
    assert_edit("{'actors': [ // None yet \t\n]}", ADD,
                "{'actors': [ // None yet \t\n  {\n    'id': 'actor'\n  }\n]}");
    assert_edit("{'actors': [\n  {'id': 'a'}, // First  \n  {'id': 'b'}\n]}", REMOVE("b"),
                "{'actors': [\n  {'id': 'a'} // First  \n]}");
}

static size_t widen(const char *text, char *bytes) {
    size_t size = 0;
    bytes[size++] = '\xFF';
    bytes[size++] = '\xFE';
    for (; *text; text++) {
        bytes[size++] = *text;
        bytes[size++] = '\0';
    }
    return size;
}

static void utf_16_stays_utf_16(void **state) {
    (void)state;
    char bytes[256];
    write_bytes(SCENE, bytes, widen("{\"actors\": [{\"id\": \"a\"}]} // \xE9", bytes));
    open_path(SCENE);
    edit(NAME);
    succeed(rp_scene_document_save(desk.document, false, false));
    assert_bytes(SCENE, bytes,
                 widen("{\"actors\": [{\"id\": \"a\", \"name\": \"N\"}]} // \xE9", bytes));
}

static void a_comment_need_not_be_utf_8(void **state) {
    (void)state;
    assert_edit("{'actors': [{'id': 'a'}]} // Caf\xE9", NAME,
                "{'actors': [{'id': 'a', 'name': 'N'}]} // Caf\xE9");
}

int main(void) {
    const struct CMUnitTest tests[] = {DESK_TEST(line_ends_tabs_and_the_mark_are_kept),
                                       DESK_TEST(one_line_stays_one_line),
                                       DESK_TEST(trailing_commas_are_kept),
                                       DESK_TEST(comments_stay_where_they_are),
                                       DESK_TEST(blanks_at_the_end_of_a_line_are_kept),
                                       DESK_TEST(utf_16_stays_utf_16),
                                       DESK_TEST(a_comment_need_not_be_utf_8)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
