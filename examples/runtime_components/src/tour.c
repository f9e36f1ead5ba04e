// A tour of changing an actor's components while the game runs, one stop per tick. Each stop runs
// inside a hook, so its adds and removes are queued, and the next stop sees them committed.
// What it prints is narration: the simulation never depends on it.
#include "components.h"

#include <stdio.h>

RP_COMPONENT(Tour, RP_FIELD(rp_actor, drone), RP_FIELD(rp_actor, escort));

static void show(const char *request, rp_status status) {
    printf("  %s: %s\n", request, rp_status_text(status));
}

static void show_components(rp_world *world, rp_actor actor) {
    const rp_component *components[8];
    size_t count = rp_list_components(world, actor, components, 8);
    printf("  %s has:", rp_id(world, actor));
    for (size_t i = 0; i < count && i < 8; i++)
        printf(" %s", components[i]->name);
    printf("\n");
}

static void attach(rp_world *world, const Tour *tour) {
    puts("Declared and extra attachments");
    show_components(world, tour->drone);
    show_components(world, tour->escort);
    show("add shield", rp_add(world, tour->drone, Shield));
    show("add it again", rp_add(world, tour->drone, Shield));
    show("set its strength before the commit",
         rp_set_field(world, tour->drone, Shield, strength, 80));
}

static void configure(rp_world *world, const Tour *tour) {
    puts("Configuration after the commit");
    show_components(world, tour->drone);
    show("set strength", rp_set_field(world, tour->drone, Shield, strength, 80));
    printf("  strength is %d\n", rp_require(world, tour->drone, Shield)->strength);
}

static void follow_paths(rp_world *world, const Tour *tour) {
    puts("Field paths");
    rp_actor drone = tour->drone;
    show("set offset.y", rp_set_field(world, drone, Shield, offset.y, 1.5));
    show("set sectors[2]", rp_set_element(world, drone, Shield, sectors, 2, 7));
    show("set sectors[4]", rp_set_element(world, drone, Shield, sectors, 4, 7));
    printf("  on_changed last saw \"%s\"\n",
           rp_string_text(world, rp_read_resource(world, HookCounts)->last_change));

    rp_actor ward = RP_NULL_ACTOR;
    show("get ward.value", rp_get_field(world, drone, Shield, ward.value, &ward));
    show("set ward.value", rp_set_field(world, drone, Shield, ward.value, tour->escort));
    if (rp_get_field(world, drone, Shield, ward.value, &ward) == RP_OK)
        printf("  the ward is %s\n", rp_id(world, ward));
}

static void use_views_and_accessors(rp_world *world, const Tour *tour) {
    puts("Views and accessors");
    RP_VIEW(Shield) view = rp_view(tour->drone, Shield);
    const Shield *shield = rp_view_read(world, view);
    if (shield)
        printf("  the view finds a shield that is %d ticks old\n", shield->state.age_ticks);

    rp_accessor strength = rp_accessor_of(world, Shield, strength);
    RP_FOR_EACH (world, actor, RP_WITH(Shield)) {
        int32_t value = 0;
        if (rp_accessor_get(world, actor, &strength, RP_TYPE(int32_t), &value, sizeof value) ==
            RP_OK)
            printf("  %s of %s is the %s %d\n", strength.path, rp_id(world, actor),
                   strength.type->name, value);
    }
}

static void get_refused(rp_world *world, const Tour *tour) {
    puts("Refused requests");
    show("add \"sheild\" by name", rp_add_by_name(world, tour->drone, "sheild"));
    printf("    %s\n", rp_world_error(world));
    show("remove \"hull\" by name", rp_remove_by_name(world, tour->drone, "hull"));
    show("remove \"transform\" by name", rp_remove_by_name(world, tour->drone, "transform"));
    show("remove the shield's battery", rp_remove(world, tour->drone, Battery));
}

static void detach(rp_world *world, const Tour *tour) {
    puts("Removal, also of a declared component");
    show("remove shield", rp_remove(world, tour->drone, Shield));
    show("remove battery", rp_remove(world, tour->drone, Battery));
}

static void attach_again(rp_world *world, const Tour *tour) {
    puts("Adding again");
    show_components(world, tour->drone);
    RP_VIEW(Shield) view = rp_view(tour->drone, Shield);
    printf("  the view finds %s\n", rp_view_read(world, view) ? "a shield" : "nothing");
    show("add shield", rp_add(world, tour->drone, Shield));
    Battery battery = rp_defaults(Battery);
    battery.charge /= 4;
    show("put battery", rp_put(world, tour->drone, Battery, battery));
    show("add shield", rp_add(world, tour->drone, Shield));
}

static void see_fresh_defaults(rp_world *world, const Tour *tour) {
    puts("Fresh defaults");
    const Shield *shield = rp_require(world, tour->drone, Shield);
    printf("  strength is %d, offset.y is %g, and the battery holds %d\n", shield->strength,
           (double)shield->offset.y, rp_require(world, tour->drone, Battery)->charge);
}

static void (*const stops[])(rp_world *, const Tour *) = {
    attach,      configure, follow_paths, use_views_and_accessors,
    get_refused, detach,    attach_again, see_fresh_defaults};

enum { STOP_COUNT = sizeof stops / sizeof stops[0] };

static void tour_update(Tour *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    if (tick->number <= STOP_COUNT)
        stops[tick->number - 1](world, self);
}

static bool tour_is_over(rp_world *world) {
    return rp_world_tick(world)->number >= STOP_COUNT;
}

static void report_hooks(rp_world *world) {
    const HookCounts *counts = rp_read_resource(world, HookCounts);
    printf("Shield hooks: awake %d, start %d, on_enable %d, on_changed %d, on_disable %d, "
           "on_destroy %d\n",
           counts->awake, counts->start, counts->on_enable, counts->on_changed, counts->on_disable,
           counts->on_destroy);
}

RP_DEFINE_COMPONENT(Tour, .name = "tour", .update = tour_update);
RP_DEFINE_GAME(.finished = tour_is_over, .report = report_hooks, .frame = draw_cards);
