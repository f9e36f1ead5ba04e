// The game of support.h. Each tick, a walker's hook assigns to its fields.
#include "support.h"

enum { HIDDEN = 777000 };

RP_STRUCT(Pouch, RP_FIELD(int32_t, coins), RP_FIELD(int32_t, secret_key, .hidden = true));
RP_COMPONENT(Walker, RP_FIELD(int32_t, steps), RP_FIELD(int32_t, pace), RP_FIELD(Pouch, pouch),
             RP_BOUNDED(Pouch, bags, 2), RP_OPTIONAL(Pouch, spare),
             RP_FIELD(int32_t, secret_plan, .hidden = true),
             RP_FIELD(int32_t, secret_cache, .transient = true),
             RP_FIELD(int32_t, gauge, .transient = true, .read_only = true),
             RP_STATE(RP_FIELD(int32_t, secret_count)));
RP_COMPONENT(Hoard, RP_FIELD(uint64_t, gold), RP_FIELD(int64_t, debt),
             RP_FIELD(Pouch, sealed, .read_only = true));
RP_COMPONENT(Lamp, RP_FIELD(bool, lit), RP_NATIVE(void *, secret_handle));
RP_RESOURCE(Realm, RP_FIELD(int32_t, tax), RP_FIELD(int32_t, secret_fund, .hidden = true));
RP_SWARM(Gnat, RP_FIELD(int32_t, buzz), RP_FIELD(int32_t, secret_sting, .hidden = true));

static void walk(Walker *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    self->steps += self->pace;
    self->secret_plan = self->secret_cache = self->state.secret_count = self->pouch.secret_key =
        HIDDEN * 100 + (int32_t)(tick->number % 100);
    self->bags.count = 1;
    self->spare.has_value = true;
    self->bags.items[0].secret_key = self->spare.value.secret_key = self->secret_plan;
    if (tick->number == 3)
        rp_add(world, actor, Lamp);
}

RP_DEFINE_COMPONENT(Walker, .name = "walker", .defaults = {.pace = 1, .secret_plan = HIDDEN},
                    .update = walk);
RP_DEFINE_COMPONENT(Hoard, .name = "hoard");
RP_DEFINE_COMPONENT(Lamp, .name = "lamp");
RP_DEFINE_RESOURCE(Realm, .name = "realm", .defaults = {.secret_fund = HIDDEN});
RP_DEFINE_SWARM(Gnat, .name = "gnat", .capacity = 64);
RP_DEFINE_ACTOR(Statue, .name = "monument", .components = RP_LIST(Hoard));

static const char scene[] =
    "{\"actors\": [{\"id\": \"ann\", \"tags\": [\"Hero\"], \"components\": {\"walker\": {}}},"
    "{\"id\": \"hat\", \"name\": \"<b>Hat</b>\", \"parent\": \"ann\"},"
    "{\"id\": \"pin\", \"parent\": \"hat\"}, {\"id\": \"boot\", \"parent\": \"ann\"},"
    "{\"id\": \"statue\", \"type\": \"monument\"}]}";

rp_world *shown;
int port;
const char *token;

static Hoard *hoard;

rp_world *create_world(rp_game *game) {
    rp_game *own = game ? NULL : rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, NULL);
    rp_world *made = rp_world_create(game ? game : own, NULL, NULL);
    rp_game_destroy(own);
    return made;
}

void mark_gold(void) {
    hoard = rp_get(shown, rp_find(shown, "statue"), Hoard);
}

void assign_unmarked_gold(void) {
    hoard->gold++;
}

int set_up(UNUSED void **state) {
    shown = create_world(NULL);
    if (rp_scene_load_text(shown, scene, strlen(scene), NULL) != RP_OK)
        fail_msg("%s", rp_world_error(shown));
    const Gnat gnats[] = {{1, HIDDEN}, {2, HIDDEN}, {3, HIDDEN}};
    assert_int_equal(rp_swarm_spawn(shown, RP_COMPONENT_OF(Gnat), gnats, sizeof *gnats, 3, NULL),
                     RP_OK);
    const char *address = rp_inspector_attach(shown, &(rp_inspector_options){.name = "parade"});
    if (!address)
        fail_msg("%s", rp_world_error(shown));
    port = (int)strtol(strrchr(address, ':') + 1, NULL, 10);
    token = strchr(address, '=') + 1;
    counted = NULL;
    heard = 0;
    return 0;
}

// The sockets are still open while the server stops.
int tear_down(UNUSED void **state) {
    rp_world_destroy(shown);
    hang_up_all();
    return 0;
}
