// The same as main.c, in C++20.
#include <reprise/reprise.h>

#include <cinttypes>
#include <cstdio>
#include <memory>

int main(int count, char **words) {
    rp_game_options options{};
    options.module = RP_THIS_MODULE;
    std::unique_ptr<rp_game, decltype(&rp_game_destroy)> game(rp_game_create(&options, nullptr),
                                                              rp_game_destroy);
    if (!game || count != 2)
        return 1;
    std::unique_ptr<rp_world, decltype(&rp_world_destroy)> world(
        rp_world_create(game.get(), nullptr, nullptr), rp_world_destroy);
    if (!world || rp_scene_load(world.get(), words[1], nullptr) != RP_OK)
        return 1;
    for (int tick = 0; tick < 600; tick++)
        if (rp_world_step(world.get()) != RP_OK)
            return 1;
    std::printf("%016" PRIx64 "\n", rp_world_hash(world.get()));
}
