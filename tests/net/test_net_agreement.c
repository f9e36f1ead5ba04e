// Peers that differ, before they play or while they do.
#include "net/rules.h"

#include <reprise/physics.h>

static int referee_surplus; // Of the guest's over the host's.

static void examine(member *self, const rp_session_event *event) {
    if (event->kind != RP_SESSION_DESYNC)
        return;
    assert_non_null(event->difference);
    assert_int_equal(event->difference->tick, 40);
    assert_string_equal(event->difference->actor, "referee");
    assert_string_equal(event->difference->component, "referee");
    assert_string_equal(event->difference->field, "alarms");
    int alarms[2];
    for (int i = 0; i < 2; i++) {
        rp_world *world = rp_world_create(self->game, NULL, NULL);
        assert_ok(rp_world_load_bytes(world, event->saves[i], event->save_bytes[i], NULL));
        assert_int_equal(tick_of(world), 40);
        alarms[i] = rp_read(world, rp_find(world, "referee"), Referee)->alarms;
        rp_world_destroy(world);
    }
    assert_int_equal(alarms[1] - alarms[0], referee_surplus);
}

static party *corrupted(uint32_t index) {
    party *all = party_playing(FOUL, 3, fidget);
    referee_surplus = index ? 1 : -1;
    all->members[index].glitch_tick = 40;
    for (int i = 0; i < 3; i++)
        all->members[i].hear = examine;
    all->members[0].options.last_tick = 400;
    party_gather(all, 3);
    party_run_to_end(all);
    assert_ended(all->members, RP_OK, "after tick 400");
    return all;
}

static void assert_diverged(const member *guest) {
    assert_int_equal(the_only(guest, RP_SESSION_DESYNC)->tick, 40);
    assert_ended(guest, RP_DIVERGED, "tick 40: actor \"referee\": referee.alarms");
}

static void a_guests_corrupted_field_is_named_and_the_rest_go_on(void **state UNUSED) {
    party *all = corrupted(2);
    assert_diverged(&all->members[2]);
    assert_int_equal(the_only(all->members, RP_SESSION_DESYNC)->tick, 40);
    assert_int_equal(the_only(all->members, RP_SESSION_DESYNC)->player, all->members[2].player);
    assert_ended(&all->members[1], RP_OK, "after tick 400");
    assert_says(the_only(&all->members[1], RP_SESSION_LEFT)->text, "not the host's");
    party_destroy(all);
}

static void the_hosts_corrupted_field_is_named_to_every_guest(void **state UNUSED) {
    party *all = corrupted(0);
    assert_diverged(&all->members[1]);
    assert_diverged(&all->members[2]);
    assert_int_equal(count_notices(all->members, RP_SESSION_DESYNC), 2);
    party_destroy(all);
}

static void a_desync_in_the_very_last_tick_is_found(void **state UNUSED) {
    party *all = party_playing(FOUL, 2, fidget);
    all->members[0].options.last_tick = all->members[1].glitch_tick = 40;
    party_gather(all, 2);
    party_run_to_end(all);
    assert_diverged(&all->members[1]);
    assert_says(the_only(all->members, RP_SESSION_DESYNC)->text, "referee.alarms");
    party_destroy(all);
}

// Null means that the guest is let in.
static void assert_verdict(party *all, const char *refusal) {
    member *guest = &all->members[1];
    uint64_t hash = rp_world_hash(party_world(all, 1));
    party_gather(all, 2);
    party_run(all, 1000);
    assert_int_equal(guest->entered, !refusal);
    if (refusal) {
        assert_ended(guest, RP_INCOMPATIBLE, refusal);
        assert_says(the_only(all->members, RP_SESSION_REFUSED)->text, refusal);
        assert_int_equal(rp_world_hash(guest->world), hash);
    }
    party_destroy(all);
}

static rp_game *game_with_physics(void) {
    return rp_game_create(
        &(rp_game_options){.module = RP_THIS_MODULE, .offered = RP_LIST(rp_physics)}, NULL);
}

static void the_handshake_refuses_another_game(void **state UNUSED) {
    party *all = party_create(1, FAIR);
    all->members[1].options.content = 7;
    assert_verdict(all, "the content differs");

    all = party_create(1, FAIR);
    all->members[0].options.game_version = "1.0";
    all->members[1].options.game_version = "1.1";
    assert_verdict(all, "\"1.0\" on the host and \"1.1\" on the guest");

    all = party_create(1, FAIR);
    rp_game *other = all->members[1].game = game_with_physics();
    assert_verdict(all, "the schemas differ");
    rp_game_destroy(other);
}

static void idle(rp_job *job UNUSED) {}

// Games of one shape. Each variant but 0 has another default, or another order of systems.
static rp_game *game_of_one_field(int variant) {
    static const int32_t values[] = {0, 1};
    static const rp_system first = {"first", .run = idle}, second = {"second", .run = idle};
    static const rp_system *const orders[][3] = {{&first, &second}, {&second, &first}};
    static struct {
        rp_field field;
        rp_type type;
        rp_component health;
        const rp_component *list[2];
        rp_default defaults[2];
        rp_actor_type unit;
        rp_rules rules;
    } games[4], *own;
    own = &games[variant];
    own->field = (rp_field){"hp", RP_TYPE(int32_t), .offset = 0};
    own->type = (rp_type){RP_KIND_STRUCT, "Health", 4, &own->field, .field_count = 1};
    own->health = (rp_component){"health", &own->type, .defaults = &values[variant == 1]};
    own->list[0] = &own->health;
    own->defaults[0] = (rp_default){&own->health, "hp", &values[variant == 2], .size = 4};
    own->unit = (rp_actor_type){"unit", own->list, .defaults = own->defaults};
    own->rules = (rp_rules){.update = orders[variant == 3]};
    rp_game *game = rp_game_create(
        &(rp_game_options){.components = own->list,
                           .actor_types = (const rp_actor_type *[]){&own->unit, NULL},
                           .rules = &own->rules},
        NULL);
    assert_non_null(game);
    return game;
}

static void defaults_and_the_order_of_systems_are_part_of_the_schema(void **state UNUSED) {
    for (int variant = 0; variant < 4; variant++) {
        party *all = party_create(1, FAIR);
        rp_game *games[] = {game_of_one_field(0), game_of_one_field(variant)};
        rp_world *worlds[2];
        rp_session *sessions[2];
        for (uint32_t i = 0; i < 2; i++) {
            rp_session_options options = {.transport = network_transport(&all->network, i)};
            worlds[i] = rp_world_create(games[i], NULL, NULL);
            sessions[i] = (i ? rp_session_join : rp_session_host)(worlds[i], &options);
        }
        rp_status status = RP_OK;
        for (; all->network.now < 1000; all->network.now += 10) {
            assert_ok(rp_session_poll(sessions[0]));
            status = rp_session_poll(sessions[1]);
        }
        assert_int_equal(status, variant ? RP_INCOMPATIBLE : RP_OK);
        for (int i = 0; i < 2; i++) {
            rp_session_destroy(sessions[i]);
            rp_world_destroy(worlds[i]);
            rp_game_destroy(games[i]);
        }
        party_destroy(all);
    }
}

static void platforms_must_match_only_if_the_game_uses_physics(void **state UNUSED) {
    rp_game *game = game_with_physics();
    for (int bodies = 0; bodies < 2; bodies++) {
        for (int mixed = 0; mixed < 2; mixed++) {
            party *all = party_create(1, FAIR);
            all->members[0].game = all->members[1].game = game;
            all->members[1].options.platform = mixed ? "abacus" : NULL;
            rp_world *world = party_world(all, 0);
            if (bodies)
                assert_ok(rp_add(world, rp_spawn_empty(world), rp_physics));
            assert_verdict(all, bodies && mixed ? "uses physics" : NULL);
        }
    }
    rp_game_destroy(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_guests_corrupted_field_is_named_and_the_rest_go_on),
        cmocka_unit_test(the_hosts_corrupted_field_is_named_to_every_guest),
        cmocka_unit_test(a_desync_in_the_very_last_tick_is_found),
        cmocka_unit_test(the_handshake_refuses_another_game),
        cmocka_unit_test(defaults_and_the_order_of_systems_are_part_of_the_schema),
        cmocka_unit_test(platforms_must_match_only_if_the_game_uses_physics),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
