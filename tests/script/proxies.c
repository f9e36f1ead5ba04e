// Proxies of parts that are replaced or moved while a script holds them.
#include "scripts.h"

#define WITH_PILES(body)                                                                           \
    "local Card = Field.struct { fields = { rank = 0, back = Field.struct { fields = { n = 0 } } " \
    "} }\n"                                                                                        \
    "local Pile = Field.list { capacity = 5, of = Card }\n"                                        \
    "Component { name = 'piles', fields = { deck = Pile, discard = Pile, left = Card,\n"           \
    "  right = Card, pair = Field.array { count = 2, of = Field.optional { of = Card } },\n"       \
    "  row = Field.array { count = 2, of = Card } },\n"                                            \
    "  start = function(p)\n"                                                                      \
    "    p.deck = { { rank = 1 }, { rank = 2 }, { rank = 3 } } p.pair = { {}, {} }\n"              \
    "    local d = p.deck\n"                                                                       \
    "    local function stale(card) fails(function() return card.rank end, 'copy()') end\n" body   \
    "\nnote 'done' end }\n"                                                                        \
    "Game { setup = function() Actors.spawn(nil, { piles = {} }) end }"

static void check(void **state, const char *script) {
    rp_world *world = scripted(state, script);
    assert_done(world, rp_world_step(world));
    assert_notes("done");
}

static void a_swap_without_copies_is_an_error(void **state) {
    check(state, WITH_PILES("fails(function() d[1], d[2] = d[2], d[1] end, 'moved', 'copy()')\n"
                            "local a = p.pair fails(function() a[1], a[2] = a[2], a[1] end)\n"
                            "fails(function() p.left, p.right = p.right, p.left end, 'copy()')\n"
                            "fails(function() p.discard, p.deck = p.deck, {} end,\n"
                            "  'piles.discard', 'replaced', 'copy()')"));
}

static void a_swap_of_copies_or_of_one_place_works(void **state) {
    check(state, WITH_PILES("d[1], d[3] = copy(d[3]), copy(d[1]) d[2], d[2] = d[2], d[2]\n"
                            "same(d[1].rank, d[2].rank, d[3].rank, '3 2 1')\n"
                            "p.deck = { d[3], d[1] } p.discard = p.deck\n"
                            "same(#d, d[1].rank, p.discard[2].rank, '2 1 3')"));
}

static void an_element_that_has_moved_is_an_error(void **state) {
    check(state,
          WITH_PILES("local first, second, back = d[1], d[2], d[2].back\n"
                     "table.remove(d, 2) stale(second) same(first.rank, d[2].rank, '1 3')\n"
                     "stale(second) fails(function() back.n = 1 end, 'copy()')\n"
                     "second = d[2] table.insert(d, 2, {}) stale(second)\n"
                     "table.sort(d, function(x, y) return x.rank < y.rank end) stale(first)\n"
                     "local last = d[3] table.remove(d) table.insert(d, {}) stale(last)\n"
                     "first = d[1] p.deck = { {} } stale(first)\n"
                     "first = p.row[1] p.row[1] = {} stale(first)"));
}

int test_proxies(void) {
    const struct CMUnitTest tests[] = {BARE_TEST(a_swap_without_copies_is_an_error),
                                       BARE_TEST(a_swap_of_copies_or_of_one_place_works),
                                       BARE_TEST(an_element_that_has_moved_is_an_error)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
