// Lets a script find out whether another would load.
#include <reprise/reprise.h>

RP_STRUCT(Text, RP_FIELD(rp_string, text));

typedef struct Probe {
    int unused;
} Probe;
RP_SUBSYSTEM(Probe);

static rp_status complaint(void *self, rp_world *world, const void *arguments, void *results) {
    (void)self;
    const rp_script_file files[] = {
        {.path = "probe.lua", .text = rp_string_text(world, ((const Text *)arguments)->text)}, {0}};
    rp_error error;
    rp_game *game = rp_script_game_create(NULL, files, &error);
    if (game)
        rp_game_destroy(game);
    else
        ((Text *)results)->text = rp_string_intern(world, error.message);
    return RP_OK;
}

static const rp_verb verbs[] = {{"complaint", RP_TYPE(Text), RP_TYPE(Text), .call = complaint},
                                {0}};

RP_DEFINE_SUBSYSTEM(Probe, .name = "probe", .verbs = verbs);
