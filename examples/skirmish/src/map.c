// What `reprise play` shows: the field from above, with a dot for each soldier.
#include "army.h"
#include "chronicle.h"

#define UNITS_PER_METRE 4.0f

static const rp_color team_colors[TEAM_COUNT] = {{0.95f, 0.3f, 0.25f, 1}, {0.35f, 0.6f, 1, 1}};

static void mark(rp_frame *frame, rp_vec3 place, float size, rp_color color) {
    rp_vec2 middle = rp_vec2_scale(rp_frame_get_info(frame)->size, 0.5f);
    rp_vec2 offset = rp_vec2_scale((rp_vec2){place.x, place.z}, UNITS_PER_METRE);
    rp_frame_sprite(frame, &(rp_screen_sprite){.position = rp_vec2_add(middle, offset),
                                               .anchor = {0.5f, 0.5f},
                                               .size = {size, size},
                                               .color = color});
}

void draw_map(rp_frame *frame, rp_world *world) {
    const rp_color grass = {0.13f, 0.19f, 0.13f, 1}, flame = {1, 0.8f, 0.2f, 1};
    rp_frame_sprite(frame,
                    &(rp_screen_sprite){.size = rp_frame_get_info(frame)->size, .color = grass});
    RP_FOR_EACH (world, soldier, RP_READ(Side, side), RP_WITH(Health)) {
        rp_color color = rp_has(world, soldier, Burning) ? flame : team_colors[side->team];
        color.a = rp_has(world, soldier, Fleeing) ? 0.4f : 1;
        mark(frame, rp_position(world, soldier), 2.5f, color);
    }
    RP_FOR_EACH (world, banner, RP_WITH(Banner))
        mark(frame, rp_global_position(world, banner), 9, (rp_color){1, 1, 1, 1});

    const Chronicle *chronicle = rp_read_resource(world, Chronicle);
    rp_frame_text(frame, &(rp_screen_text){.position = {24, 20}, .height = 32}, "%s",
                  rp_string_text(world, chronicle->title));
    for (int team = 0; team < TEAM_COUNT; team++) {
        const Tally *tally = &chronicle->state.tallies[team];
        rp_screen_text line = {.position = {24, 60 + 28 * (float)team}, .color = team_colors[team]};
        rp_frame_text(frame, &line, "%s: %d fighting, %d slain", team_name((Team)team),
                      (int)tally->fighting, (int)tally->slain);
    }
}
