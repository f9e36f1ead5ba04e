// A host in C++20, for the test that the function API compiles there and keeps C linkage.
#include <reprise/reprise.h>

uint64_t run(const rp_component *health) {
    const rp_component *components[] = {health, nullptr};
    rp_game_options options{};
    options.module = RP_THIS_MODULE;
    options.components = components;
    rp_game *game = rp_game_create(&options, nullptr);
    rp_world *world = rp_world_create(game, nullptr, nullptr);

    rp_actor actor = rp_spawn_empty(world);
    rp_component_add(world, actor, health);
    rp_set_parent(world, actor, RP_NULL_ACTOR);
    rp_set_position(world, actor,
                    rp_vec3{rp_sin(1), rp_random_float(rp_world_tick(world), 0, 0), 0});
    int32_t hp = 3;
    rp_set_field_by_name(world, actor, "health", "hp", RP_TYPE(int32_t), &hp, sizeof hp);

    const rp_term terms[] = {{health, RP_ACCESS_WRITE}, {}};
    rp_query query;
    for (rp_query_begin(world, terms, &query); rp_query_next(&query);)
        *static_cast<int32_t *>(rp_query_value(&query, 0)) += rp_alive(world, query.actor);

    rp_scene_load(world, "main.json", nullptr);
    rp_world_step(world);
    return rp_world_hash(world);
}
