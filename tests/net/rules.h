// What the tests of single rules share.
#ifndef REPRISE_TESTS_NET_RULES_H
#define REPRISE_TESTS_NET_RULES_H

#include "net/party.h"
#include "world/support.h"

// A round trip of 100 ms, and nothing else wrong.
#define FAIR ((weather){.delay_milliseconds = 50})
#define FOUL ((weather){120, 40, 20, 10})

#define assert_says(text, part) REQUIRE(strstr(text, part), "\"%s\" lacks \"%s\"", text, part)

static inline const notice *the_only(const member *who, rp_session_event_kind kind) {
    REQUIRE(count_notices(who, kind) == 1, "member %u has %zu events of kind %d",
            (unsigned)who->index, count_notices(who, kind), (int)kind);
    return notice_of(who, kind, 0);
}

static inline const notice *assert_ended(const member *who, rp_status status, const char *part) {
    const notice *end = the_only(who, RP_SESSION_ENDED);
    assert_says(end->text, part);
    assert_int_equal(end->status, status);
    assert_int_equal(who->status, status);
    assert_int_equal(tick_of(who->world), end->tick);
    return end;
}

static inline const Board *board_of(const member *who) {
    return rp_read_resource(who->world, Board);
}

// Input that nobody can predict.
static inline void fidget(member *self UNUSED, rp_world *world, uint32_t player, uint64_t tick) {
    (void)rp_give_input(world, player, Pad,
                        (Pad){.move = (int8_t)(tick % 5), .fire = tick % 10 == player});
}

// `count` members who all play in this way, and have not entered.
static inline party *party_playing(weather sky, uint32_t count,
                                   void (*play)(member *, rp_world *, uint32_t, uint64_t)) {
    party *all = party_create(1, sky);
    for (uint32_t i = 0; i < count; i++)
        all->members[i].play = play;
    return all;
}

static inline party *party_played(weather sky, uint32_t count, uint64_t last_tick,
                                  void (*play)(member *, rp_world *, uint32_t, uint64_t)) {
    party *all = party_playing(sky, count, play);
    all->members[0].options.last_tick = last_tick;
    all->members[0].options.until_finished = true;
    party_gather(all, count);
    party_run_to_end(all);
    party_require_agreement(all);
    return all;
}

#endif
