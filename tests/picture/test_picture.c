// The composer: from a world to a picture's data, and through the renderer to its pixels.
#include "easel.h"

int main(void) {
    return run_scene_tests() + run_asset_tests() + run_particle_tests() + run_pixel_tests();
}
