// The plugin's table as a viewport uses it: offscreen, with a viewpoint of its own.
#include "player/player.h"

#include <reprise/actor.h>
#include <reprise/declare.h>
#include <reprise/field.h>
#include <reprise/transform.h>

#include <dlfcn.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { SIDE = 16 };

RP_DEFINE_ACTOR(Crate, .name = "crate", .components = RP_LIST(rp_render));

static void a_viewport_draws_picks_and_encodes(void **state) {
    (void)state;
    const rp_player_table *table = dlsym(dlopen(PLAYER_PATH, RTLD_NOW), RP_PLAYER_SYMBOL);
    assert_non_null(table);
    rp_game *game = rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, NULL);
    rp_world *world = rp_world_create(game, NULL, NULL);
    rp_actor crate = rp_spawn(world, Crate);
    rp_set_position(world, crate, (rp_vec3){1, 0, -3});
    rp_set_field(world, crate, rp_render, unlit, true);
    rp_viewpoint viewpoint = {.matrix = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}},
                              .projection = RP_PROJECTION_ORTHOGRAPHIC,
                              .height = 4,
                              .near_plane = 0.1f,
                              .far_plane = 10};
    rp_sight sight = {.world = world, .width = SIDE, .height = SIDE, .viewpoint = &viewpoint};

    rp_error error;
    rp_buffer bytes = {0};
    rp_player *player = table->create(&(rp_player_options){0}, &error);
    assert_non_null(player);
    assert_int_equal(table->encode(player, RP_IMAGE_JPEG, &bytes, &error), RP_NOT_PRESENT);
    assert_int_equal(table->compose(player, &sight, &error), RP_OK);
    assert_int_equal(table->draw(player, &(rp_draw_counts){0}, &error), RP_OK);
    uint8_t pixels[SIDE][SIDE][4];
    table->read(player, &pixels[0][0][0]);
    assert_true(pixels[8][12][0] > 150 && pixels[8][4][0] < 100);
    assert_true(rp_actor_equal(table->pick(player, &sight, (rp_vec2){0.75f, 0.5f}), crate));
    assert_true(rp_actor_is_null(table->pick(player, &sight, (rp_vec2){0.25f, 0.5f})));
    assert_int_equal(table->encode(player, RP_IMAGE_JPEG, &bytes, &error), RP_OK);
    assert_memory_equal(bytes.bytes, "\xff\xd8", 2);
    assert_memory_equal(bytes.bytes + bytes.size - 2, "\xff\xd9", 2);

    rp_buffer_release(&(rp_allocator){0}, &bytes);
    table->destroy(player);
    rp_world_destroy(world);
    rp_game_destroy(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_viewport_draws_picks_and_encodes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
