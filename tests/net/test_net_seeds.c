// Random sessions on a bad network. Each peer's confirmed ticks must be those of an offline run
// that is fed from this file's own diary of what the players gave.
//
// REPRISE_SEEDS=7 or REPRISE_SEEDS=0..9999 chooses the seeds; REPRISE_VERBOSE=1 prints each event.
#include "net/party.h"
#include "world/support.h"

#include <inttypes.h>

enum { SEEDS = SANITIZED ? 15 : 225 };
enum { LAST_TICK = 330, DIARY_TICKS = LAST_TICK + 64, MAX_DEEDS = 200 };
enum { OFFLINE = NETWORK_NODES - 1 };

typedef struct deed {
    uint64_t tick; // That it was issued for. If it may wait, its result says when it ran.
    bool may_wait, answered, withheld;
    uint32_t digit;
    char text[24]; // What is said, or the target.
    bool pokes;
    uint64_t mark;
    rp_status status;
} deed;

typedef struct diary {
    uint64_t enters_at, leaves_at; // The host's confirmed ticks. Zero means never.
    bool vanishes;                 // It leaves without a word.
    uint64_t seated_at;
    Pad pads[DIARY_TICKS];
    uint64_t given_tick;
    deed deeds[MAX_DEEDS];
    uint32_t deed_count;
} diary;

static diary diaries[NETWORK_NODES];
static uint64_t dice;
static bool must_roll_back; // The network is slower than any input delay can hide.

static struct {
    uint64_t rollbacks, late_cues, cancelled_cues, log_lines, levels;
    uint64_t mispredicted, waited, late_joins, leaves, reused_seats;
} seen;

static void issue(rp_world *world, uint32_t player, const deed *what) {
    rp_actor target;
    if (what->pokes) {
        assert_ok(rp_actor_parse(world, what->text, &target));
        assert_ok(rp_issue(world, player, Poke, (Poke){target, what->mark}));
    } else {
        assert_ok(
            rp_issue(world, player, Say, (Say){what->digit, rp_string_intern(world, what->text)}));
    }
}

// Who leaves does not hear when a command ran, and so issues none that may wait.
static void do_a_deed(member *self, rp_world *world, uint32_t player, uint64_t tick) {
    diary *mine = &diaries[self->index];
    rp_actor target = newest_drone(world);
    const Drone *drone = rp_read(world, target, Drone);
    bool predicted = drone && drone->born > self->confirmed_tick;
    deed next = {.tick = tick, .digit = roll(&dice, 10)};
    next.pokes = drone && roll(&dice, 2) && !(predicted && mine->leaves_at);
    next.may_wait = next.pokes && predicted;
    for (uint32_t i = 0; i < mine->deed_count; i++)
        next.may_wait |= mine->deeds[i].may_wait && !mine->deeds[i].answered;
    if (next.pokes) {
        next.mark = drone->mark;
        (void)snprintf(next.text, sizeof next.text, "%.23s", rp_actor_format(target).text);
    } else {
        (void)snprintf(next.text, sizeof next.text, "word %u", (unsigned)roll(&dice, 1000));
    }
    assert_true(mine->deed_count < MAX_DEEDS);
    mine->deeds[mine->deed_count++] = next;
    issue(world, player, &next);
}

static void play(member *self, rp_world *world, uint32_t player, uint64_t tick) {
    diary *mine = &diaries[self->index];
    REQUIRE(tick < DIARY_TICKS && (!mine->given_tick || tick == mine->given_tick + 1),
            "input is asked for tick %" PRIu64 " after %" PRIu64, tick, mine->given_tick);
    mine->given_tick = tick;
    Pad *pad = &mine->pads[tick];
    pad->move = roll(&dice, 8) ? pad[-1].move : (int8_t)((int)roll(&dice, 5) - 2);
    pad->fire = !roll(&dice, 25);
    pad->lay = !roll(&dice, 1000);
    pad->warp = !roll(&dice, 400) && !pad[-1].warp;
    assert_ok(rp_give_input(world, player, Pad, *pad));
    assert_ok(rp_give_input(world, (player + 1) % PLAYERS, Pad, (Pad){.trip = true}));
    while (!roll(&dice, 16))
        do_a_deed(self, world, player, tick);
}

static void hear_result(diary *mine, const rp_session_event *event) {
    REQUIRE(event->sequence < mine->deed_count, "a result is of no command");
    deed *done = &mine->deeds[event->sequence];
    REQUIRE(!done->answered, "a command has two results");
    done->answered = true;
    done->status = event->status;
    done->withheld = !strcmp(event->result->reason, "mispredicted");
    REQUIRE(done->may_wait ? event->tick >= done->tick : event->tick == done->tick,
            "a command for tick %" PRIu64 " ran in %" PRIu64, done->tick, event->tick);
    REQUIRE(!done->withheld || (done->pokes && done->may_wait), "a sure command was withheld");
    seen.mispredicted += done->withheld;
    seen.waited += !done->withheld && event->tick > done->tick;
    done->tick = event->tick;
}

static void hear(member *self, const rp_session_event *event) {
    REQUIRE(event->kind != RP_SESSION_DESYNC, "%s", event->text);
    if (event->kind == RP_SESSION_JOINED && event->player == self->player &&
        self->player != RP_SPECTATOR)
        diaries[self->index].seated_at = event->tick;
    if (event->kind == RP_SESSION_RESULT)
        hear_result(&diaries[self->index], event);
}

// Which of a leaver's turns came in time is for the host to say.
static uint64_t last_turn_of(const member *who) {
    const notice *all = (const void *)who->party->members[0].notices.bytes;
    size_t count = who->party->members[0].notices.size / sizeof *all;
    bool seated = false;
    for (const notice *each = all; each < all + count; each++) {
        if (each->player != who->player)
            continue;
        if (seated && each->kind == RP_SESSION_LEFT)
            return each->tick;
        seated |= each->kind == RP_SESSION_JOINED && each->tick == diaries[who->index].seated_at;
    }
    return UINT64_MAX;
}

static size_t feed(rp_world *world, const member *who, uint64_t tick, uint64_t last_turn,
                   const deed **fed) {
    static const deed news;
    const diary *its = &diaries[who->index];
    size_t count = 0;
    if (tick < its->seated_at)
        return 0;
    if (tick == last_turn) {
        assert_ok(rp_issue(world, who->player, Left, (Left){0}));
        *fed = &news;
        return 1;
    }
    if (tick == its->seated_at) {
        assert_ok(rp_issue(world, who->player, Joined, rp_defaults(Joined)));
        fed[count++] = &news;
    }
    assert_ok(rp_give_input(world, who->player, Pad, its->pads[tick]));
    for (const deed *each = its->deeds; each < its->deeds + its->deed_count; each++)
        if (each->tick == tick && !each->withheld && (each->answered || !each->may_wait))
            issue(world, who->player, fed[count++] = each);
    return count;
}

static void run_offline(party *all) {
    member *offline = &all->members[OFFLINE];
    offline->world_options.seed = all->members[0].world_options.seed;
    rp_world *world = party_world(all, OFFLINE);
    assert_ok(game_set_up(world));
    uint64_t last_turns[OFFLINE];
    for (uint32_t i = 0; i < OFFLINE; i++)
        last_turns[i] = diaries[i].seated_at ? last_turn_of(&all->members[i]) : 0;
    for (uint64_t tick = 1; tick <= LAST_TICK; tick++) {
        const deed *fed[MAX_DEEDS];
        size_t count = 0;
        for (uint32_t player = 0; player < PLAYERS; player++)
            for (uint32_t i = 0; i < OFFLINE; i++)
                if (all->members[i].player == player && tick <= last_turns[i])
                    count += feed(world, &all->members[i], tick, last_turns[i], fed + count);
        assert_ok(rp_world_step(world));
        for (size_t i = 0; i < count; i++)
            REQUIRE(!fed[i]->answered || fed[i]->status == rp_world_result(world, i)->status,
                    "a result of tick %" PRIu64 " is not the offline one", tick);
        offline->ticks[tick].hash = rp_world_hash(world);
        offline->ticks[tick].log = offline->log;
        offline->log = 0;
    }
    REQUIRE(!rp_read_resource(world, Board)->strays, "a command hit an actor that it did not mean");
    seen.levels += rp_read_resource(world, Board)->level;
}

static void compare(member *who) {
    const diary *its = &diaries[who->index];
    const outcome *offline = who->party->members[OFFLINE].ticks;
    unsigned index = who->index;
    for (uint64_t tick = who->first_tick + 1; tick <= who->confirmed_tick; tick++) {
        const outcome *own = &who->ticks[tick];
        REQUIRE(!memcmp(own, &offline[tick], sizeof *own), "member %u, tick %" PRIu64 ": %s", index,
                tick,
                own->hash != offline[tick].hash   ? "the hash is not the offline one"
                : own->cues != offline[tick].cues ? "the cues are not the offline ones"
                                                  : "the log is not the offline one");
    }
    REQUIRE(!who->log, "member %u logged outside a confirmed tick: %s", index, who->last_line);
    REQUIRE(who->confirmed_tick == who->first_tick ||
                rp_world_hash(who->world) == offline[who->confirmed_tick].hash,
            "member %u is not left in the confirmed state", index);
    for (const deed *each = its->deeds; each < its->deeds + its->deed_count; each++)
        REQUIRE(each->answered || each->tick + (each->may_wait ? 150 : 0) > who->confirmed_tick,
                "member %u has no result for tick %" PRIu64, index, each->tick);
    seen.late_cues += who->late_cues;
    seen.cancelled_cues += who->cancelled_cues;
    seen.log_lines += who->log_lines;
}

// One that comes late may find the seats still taken, or the session over.
static void require_good_end(const member *who) {
    const notice *end = notice_of(who, RP_SESSION_ENDED, 0);
    uint64_t enters_at = diaries[who->index].enters_at;
    if (!who->session ||
        (enters_at && !who->entered && (end->status == RP_FULL || enters_at > LAST_TICK / 2)))
        return;
    const rp_session_info *info = rp_session_get_info(who->session);
    REQUIRE(!end->status && end->tick == LAST_TICK, "member %u ended at tick %" PRIu64 ": %s",
            (unsigned)who->index, end->tick, end->text);
    REQUIRE(!info->dropped_packets, "a sound packet was dropped");
    REQUIRE(info->rollbacks || !diaries[who->index].given_tick || enters_at || !must_roll_back,
            "member %u never rolled back", (unsigned)who->index);
    seen.rollbacks += info->rollbacks;
    seen.late_joins += who->first_tick && diaries[who->index].given_tick;
    for (const member *earlier = who->party->members; earlier < who; earlier++)
        seen.reused_seats += diaries[who->index].given_tick && earlier->player == who->player;
}

static uint32_t cast(party *all, uint32_t players) {
    member *host = all->members;
    host->options.spectate = !roll(&dice, 4);
    host->options.max_players = players + (players < PLAYERS ? roll(&dice, 3) : 0);
    must_roll_back = all->network.weather.delay_milliseconds >= 120;
    host->options.last_tick = LAST_TICK;
    host->options.timeout_milliseconds = 5000;
    uint32_t founders = players + host->options.spectate + roll(&dice, 2);
    uint32_t count = founders + roll(&dice, 4);
    for (uint32_t i = 0; i < count; i++) {
        member *each = &all->members[i];
        each->play = play;
        each->hear = hear;
        each->step_microseconds = TICK_MICROSECONDS - 250 + roll(&dice, 500);
        each->options.input_delay_ticks = roll(&dice, 2) ? roll(&dice, 5) : 0;
        each->options.max_prediction_ticks = roll(&dice, 2) ? 4 + roll(&dice, 30) : 0;
        if (!roll(&dice, 30)) {
            must_roll_back = false;
            each->options.input_delay_ticks = roll(&dice, 2) ? 30 : roll(&dice, 30);
            each->options.max_prediction_ticks = roll(&dice, 2) ? 100 : 1;
        }
        if (!roll(&dice, 40)) {
            each->world_options.threads = 3;
            each->world_options.always_split = true;
        }
        if (i >= players + host->options.spectate)
            each->options.spectate = i < founders || !roll(&dice, 4);
        if (i >= founders)
            diaries[i].enters_at = 1 + roll(&dice, LAST_TICK * 2 / 3);
        if (i && !roll(&dice, 4)) {
            diaries[i].leaves_at = diaries[i].enters_at + 1 + roll(&dice, LAST_TICK / 3);
            diaries[i].vanishes = !roll(&dice, 4);
        }
    }
    return founders;
}

static void come_and_go(party *all) {
    uint64_t tick = all->members[0].confirmed_tick;
    for (uint32_t i = 1; i < OFFLINE; i++) {
        member *each = &all->members[i];
        const diary *its = &diaries[i];
        if (its->enters_at && tick >= its->enters_at && !each->world)
            party_enter(all, i);
        if (its->leaves_at && tick >= its->leaves_at && each->session) {
            all->network.nodes[i].cut_off = its->vanishes;
            party_leave(each);
            seen.leaves++;
        }
    }
}

static void run_session(uint64_t seed) {
    dice = seed;
    memset(diaries, 0, sizeof diaries);
    uint32_t players = 2u << seed % 3;
    weather sky = {roll(&dice, 251), roll(&dice, 60), roll(&dice, 21), roll(&dice, 11)};
    if (seed % 5 == 4)
        sky = (weather){250, 60, 20, 10};
    report_context("seed %" PRIu64 ": %u players, %u ms, %u%% loss", seed, (unsigned)players,
                   (unsigned)sky.delay_milliseconds, (unsigned)sky.loss_percent);
    party *all = party_create(seed, sky);
    party_gather(all, cast(all, players));
    diaries[0].seated_at = !all->members[0].options.spectate;
    while (all->members[0].confirmed_tick < LAST_TICK) {
        come_and_go(all);
        party_run_to(all, all->members, all->members[0].confirmed_tick + 1);
    }
    party_run_to_end(all);
    run_offline(all);
    for (member *each = all->members; each < all->members + OFFLINE; each++) {
        require_good_end(each);
        compare(each);
    }
    party_destroy(all);
}

static void every_peer_confirms_the_offline_run(void **state UNUSED) {
    run_seeds(SEEDS, run_session);
    print_message("%" PRIu64 " rollbacks, %" PRIu64 " cues cancelled, %" PRIu64
                  " commands mispredicted, %" PRIu64 " late joins, %" PRIu64 " seats reused\n",
                  seen.rollbacks, seen.cancelled_cues, seen.mispredicted, seen.late_joins,
                  seen.reused_seats);
    if (!runs_default_seeds())
        return;
    assert_true(seen.rollbacks > SEEDS * 100 && seen.late_cues && seen.cancelled_cues);
    assert_true(seen.log_lines && seen.levels && seen.mispredicted && seen.waited);
    assert_true(seen.late_joins && seen.leaves && seen.reused_seats);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_peer_confirms_the_offline_run)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
