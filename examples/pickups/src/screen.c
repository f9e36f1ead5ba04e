// What a player sees, which is the field from above, and the keys that issue commands.
#include "pickups.h"

#define UNITS_PER_METRE 40.0f

static void mark(rp_frame *frame, rp_world *world, rp_actor actor, float size, rp_color color) {
    rp_vec3 place = rp_position(world, actor);
    rp_vec2 at = {rp_frame_get_info(frame)->size.x / 2 + (place.x - 2) * UNITS_PER_METRE,
                  220 + (place.z - place.y) * UNITS_PER_METRE};
    rp_frame_sprite(frame, &(rp_screen_sprite){at, {0.5f, 0.5f}, {size, size}, .color = color});
    rp_frame_text(frame, &(rp_screen_text){{at.x, at.y + size / 2}, {0.5f, 0}, .height = 20}, "%s",
                  rp_type_of(world, actor) ? rp_type_of(world, actor)->name : "");
}

static void draw_field(rp_frame *frame, rp_world *world) {
    const rp_color grass = {0.16f, 0.27f, 0.18f, 1}, gold = {1, 0.8f, 0.25f, 1};
    const rp_color coat = {0.35f, 0.6f, 1, 1};
    rp_frame_sprite(frame,
                    &(rp_screen_sprite){.size = rp_frame_get_info(frame)->size, .color = grass});
    RP_FOR_EACH (world, actor, RP_READ(Pickup, pickup))
        mark(frame, world, actor, 14 + (float)pickup->points, gold);
    RP_FOR_EACH (world, actor, RP_WITH(Legs))
        mark(frame, world, actor, rp_alive(world, rp_controller_of(world, actor)) ? 34 : 22, coat);
}

void present(rp_frame *frame, rp_world *world) {
    rp_actor pawn = pawn_of_player(world, rp_frame_get_info(frame)->player);
    if (rp_frame_pressed(frame, "space")) {
        RP_FOR_EACH (world, pickup, RP_WITH(Pickup)) {
            if (rp_vec3_distance(rp_position(world, pickup), rp_position(world, pawn)) <= REACH)
                rp_frame_issue(frame, Collect, (Collect){pickup});
        }
    }
    if (rp_frame_pressed(frame, "c"))
        rp_frame_issue(frame, DropCrate, (DropCrate){pawn, .height = 5});
    draw_field(frame, world);
    rp_frame_text(frame, &(rp_screen_text){.position = {24, 20}, .height = 32}, "Score %d",
                  (int)rp_read_resource(world, Score)->points);
    rp_frame_text(frame, &(rp_screen_text){.position = {24, 676}},
                  "WASD: walk   Space: collect   C: drop a crate");
}
