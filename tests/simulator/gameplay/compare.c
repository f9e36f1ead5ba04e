// Everything that the API shows of a world, against the model.
#include "model.h"

#include "simulator/report.h"

#include <string.h>

rp_actor handle_in(rp_world *world, rp_actor actor) {
    rp_actor handle = RP_NULL_ACTOR;
    if (!rp_actor_is_null(actor))
        REQUIRE(rp_actor_parse(world, rp_actor_format(actor).text, &handle) == RP_OK, "%s",
                rp_world_error(world));
    return handle;
}

static bool same(rp_actor real, rp_actor expected) {
    return rp_actor_key(real) == rp_actor_key(expected);
}

static void compare_unit(rp_world *world, rp_actor actor, const model *expected) {
    const model_unit *unit = &expected->units[actor.index];
    rp_actor handle = model_handle(expected, actor.index);
    const Mind *mind = rp_read(world, actor, Mind);
    rp_vec3 position = rp_position(world, actor);
    rp_actor pawn = rp_pawn_of(world, actor), controller = rp_controller_of(world, actor);
#define CHECK(condition, what) REQUIRE(condition, "%s " what, rp_actor_format(actor).text)
    CHECK(unit->life == LIVE && same(actor, handle), "should not exist");
    CHECK(rp_read(world, actor, Spark)->digest == unit->spark.digest, "has another spark");
    CHECK(same(mind->contact, unit->mind.contact), "has another contact");
    CHECK(mind->digest == unit->mind.digest, "has seen or heard something else");
    CHECK(position.x == unit->position.x && position.z == unit->position.z, "is elsewhere");
    CHECK(same(pawn, model_pawn_of(expected, handle)), "has another pawn");
    CHECK(rp_actor_is_null(pawn) || same(rp_controller_of(world, pawn), actor), "lost its pawn");
    CHECK(rp_actor_is_null(controller) || same(rp_pawn_of(world, controller), actor),
          "names a controller that does not possess it");
#undef CHECK
}

static void compare_rows(rp_world *world, const model *expected) {
    Mote_const_columns columns = rp_read_columns(world, Mote);
    uint32_t count = 0, extent = 0;
    for (uint32_t index = 0; index < ROW_COUNT; index++) {
        const model_row *row = &expected->rows[index];
        REQUIRE(rp_row_alive(world, Mote, index) == row->alive, "row %u should %slive", index,
                row->alive ? "" : "not ");
        if (index >= rp_row_extent(world, Mote))
            continue;
        REQUIRE(columns.digest[index] == row->mote.digest &&
                    columns.position[index].x == row->mote.position.x &&
                    columns.position[index].z == row->mote.position.z,
                "row %u has another value", index);
        count += row->alive;
        extent = row->alive ? index + 1 : extent;
    }
    REQUIRE(rp_row_count(world, Mote) == count && rp_row_extent(world, Mote) == extent,
            "the swarm's count or extent differs");
}

void compare_with_model(rp_world *world, const model *expected) {
    REQUIRE(rp_world_tick(world)->number == expected->tick, "the tick differs");
    REQUIRE(rp_paused(world) == expected->paused, "the pause differs");
    for (uint32_t player = 0; player < PLAYER_COUNT; player++)
        REQUIRE(rp_input(world, player, Stick)->tilt == expected->sticks[player].tilt,
                "the input of player %u differs", player);

    uint64_t living = 0;
    for (uint32_t slot = 0; slot < SLOT_COUNT; slot++)
        living += expected->units[slot].life == LIVE;
    for (rp_actor actor = RP_NULL_ACTOR; !rp_actor_is_null(actor = rp_find_next(world, actor));)
        compare_unit(world, actor, expected);
    REQUIRE(rp_world_get_stats(world).actors == living, "actors are missing");
    compare_rows(world, expected);

    const Umpire *umpire = rp_find_subsystem(world, Umpire);
    REQUIRE(!umpire == !expected->umpire_from_tick, "the umpire should %sexist",
            umpire ? "not " : "");
    REQUIRE(!umpire || umpire->world == world, "the umpire is another world's");
    REQUIRE(rp_read_resource(world, Score)->digest == expected->score.digest, "the score differs");
}

void compare_results(const rp_world *world, const model *expected) {
    for (uint32_t i = 0; i < expected->result_count; i++) {
        const rp_command_result *result = rp_world_result(world, i);
        const model_order *order = &expected->results[i];
        REQUIRE(result && result->command == RP_COMPONENT_OF(Order) &&
                    result->player == order->player,
                "order %u has no result of its own", i);
        REQUIRE(result->status == order->status && !strcmp(result->reason, order->reason),
                "order %u ends with \"%s\", not \"%s\"", i, result->reason, order->reason);
    }
    REQUIRE(!rp_world_result(world, expected->result_count), "there are too many results");
}
