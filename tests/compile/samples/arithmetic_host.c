// Creates two worlds of whatever game it is linked with, and prints why the second was refused.
// Its argument changes the thread, or the way that the game is made.
#include <reprise/reprise.h>

#include <fenv.h>
#include <stdio.h>
#include <string.h>

static int rounding_mode(const char *name) {
    return !strcmp(name, "upward")     ? FE_UPWARD
           : !strcmp(name, "downward") ? FE_DOWNWARD
           : !strcmp(name, "to_zero")  ? FE_TOWARDZERO
                                       : FE_TONEAREST;
}

int main(int count, char **arguments) {
    const char *mode = count > 1 ? arguments[1] : "";
    rp_game_options options = {.module = strcmp(mode, "hand_made") ? RP_THIS_MODULE : NULL};
    if (!strcmp(mode, "integer_only"))
        options.rules = &(const rp_rules){.integer_only = true};
    rp_error error;
    if (!strcmp(mode, "mended"))
        fesetround(FE_UPWARD);
    rp_game *game = rp_game_create(&options, &error);
    rp_world_destroy(rp_world_create(game, NULL, NULL));
    fesetround(rounding_mode(mode));
    rp_world *world = rp_world_create(game, NULL, &error);
    printf("%s: %s\n", rp_status_text(error.status), error.message);
    rp_world_destroy(world);
    rp_game_destroy(game);
    return 0;
}
