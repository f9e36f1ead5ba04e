// With hooks that queue nothing, random changes of membership give the same statuses, membership
// and values whether they commit at once or in batches, up to the choice of handles.
#include "compare.h"
#include "report.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { CALLS_PER_RUN = 300, CAST_SIZE = 8 };

// A world, and its own handles for the actors that the calls name by number.
typedef struct side {
    rp_world *world;
    rp_actor cast[CAST_SIZE];
    int64_t awake_instances;
} side;

static void count_lifecycles(side *own) {
    for (size_t i = 0; i < real_trace.count; i++)
        own->awake_instances +=
            (real_trace.events[i].kind == ON_AWAKE) - (real_trace.events[i].kind == ON_DESTROY);
    real_trace.count = 0;
}

static call pick_call(uint64_t *dice) {
    static const call_kind kinds[] = {CALL_SPAWN, CALL_DESPAWN, CALL_ADD,    CALL_ADD,
                                      CALL_PUT,   CALL_PUT,     CALL_REMOVE, CALL_REMOVE};
    static const uint32_t quiet_types[] = {EMPTY, ROCK, TORCH, PICKY};
    call request = {.kind = kinds[roll(dice, 8)], .number = 1};
    if (request.kind == CALL_SPAWN) {
        request.subject = quiet_types[roll(dice, 4)];
    } else if (request.kind != CALL_DESPAWN) {
        // Any component but the agent, with an even number, so that no `awake` fails.
        request.subject = AGENT + 1 + roll(dice, COMPONENT_COUNT - 1);
        request.number = 6 * roll(dice, 1000);
    }
    return request;
}

static rp_status make_call(side *own, call request, uint32_t role) {
    request.target = own->cast[role];
    outcome result = call_on_world(own->world, &request);
    if (request.kind == CALL_SPAWN)
        own->cast[role] = result.actor;
    count_lifecycles(own);
    return result.status;
}

static void compare_sides(const side *a, const side *b) {
    REQUIRE(rp_world_get_stats(a->world).actors == rp_world_get_stats(b->world).actors,
            "the worlds have different numbers of actors");
    REQUIRE(a->awake_instances == b->awake_instances, "different numbers of instances are awake");
    for (uint32_t role = 0; role < CAST_SIZE; role++) {
        REQUIRE(rp_alive(a->world, a->cast[role]) == rp_alive(b->world, b->cast[role]),
                "actor %u lives in only one world", role);
        for (uint32_t i = 0; i < COMPONENT_COUNT; i++) {
            const void *left = rp_component_read(a->world, a->cast[role], components[i]);
            const void *right = rp_component_read(b->world, b->cast[role], components[i]);
            REQUIRE(!left == !right, "actor %u has %s in only one world", role,
                    components[i]->name);
            if (!left)
                continue;
            flat_value first = flatten(a->world, components[i]->type, left);
            flat_value second = flatten(b->world, components[i]->type, right);
            REQUIRE(flat_equal(&first, &second), "%s of actor %u differs", components[i]->name,
                    role);
        }
    }
}

static void destroy_side(side *own) {
    rp_world_destroy(own->world);
    count_lifecycles(own);
    REQUIRE(own->awake_instances == 0, "awake ran %" PRId64 " times more than on_destroy",
            own->awake_instances);
}

static void run_both_ways(uint64_t seed) {
    uint64_t dice = (seed + 1) * UINT64_C(0x9E3779B97F4A7C15);
    rp_game *game = rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, NULL);
    assert_non_null(game);
    side immediate = {.world = rp_world_create(game, NULL, NULL)};
    side queued = {.world = rp_world_create(game, NULL, NULL)};

    for (uint32_t number = 0; number < CALLS_PER_RUN;) {
        assert_int_equal(rp_batch_begin(queued.world), RP_OK);
        for (uint32_t calls = 1 + roll(&dice, 60); calls > 0; calls--) {
            call request = pick_call(&dice);
            uint32_t role = roll(&dice, CAST_SIZE);
            report_context("seed %" PRIu64 ", call %u", seed, ++number);
            if (report_is_verbose())
                print_message("%u: actor %u: %s\n", number, role, describe_call(&request).letters);
            rp_status at_once = make_call(&immediate, request, role);
            rp_status later = make_call(&queued, request, role);
            REQUIRE(at_once == later, "a call gives \"%s\" at once and \"%s\" when it is queued",
                    rp_status_text(at_once), rp_status_text(later));
        }
        REQUIRE(rp_batch_end(queued.world) == RP_OK, "%s", rp_world_error(queued.world));
        count_lifecycles(&queued);
        compare_sides(&immediate, &queued);
    }
    destroy_side(&immediate);
    destroy_side(&queued);
    REQUIRE(voice_count(NULL) == 0, "native resources leak");
    rp_game_destroy(game);
}

static void queued_and_immediate_changes_agree(void **state) {
    (void)state;
    run_seeds(500, run_both_ways);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(queued_and_immediate_changes_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
