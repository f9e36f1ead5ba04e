// What `reprise play` shows: a card for each drone, with the components that it has just now.
#include "components.h"

enum { MOST_COMPONENTS = 8 };

void draw_cards(rp_frame *frame, rp_world *world) {
    const rp_color card = {0.2f, 0.22f, 0.28f, 1}, accent = {0.45f, 0.8f, 1, 1};
    rp_frame_text(frame, &(rp_screen_text){.position = {40, 30}, .height = 36},
                  "Stop %d of the tour, which is told in the terminal",
                  (int)rp_world_tick(world)->number);
    float left = 40;
    RP_FOR_EACH (world, drone, RP_WITH(Hull)) {
        rp_frame_sprite(
            frame, &(rp_screen_sprite){.position = {left, 100}, .size = {300, 320}, .color = card});
        rp_screen_text line = {.position = {left + 20, 116}, .height = 32, .color = accent};
        rp_frame_text(frame, &line, "%s", rp_id(world, drone));
        const rp_component *components[MOST_COMPONENTS];
        size_t count = rp_list_components(world, drone, components, MOST_COMPONENTS);
        for (size_t i = 0; i < count && i < MOST_COMPONENTS; i++) {
            line = (rp_screen_text){.position = {left + 20, 172 + 32 * (float)i}};
            rp_frame_text(frame, &line, "%s", components[i]->name);
        }
        left += 330;
    }
}
