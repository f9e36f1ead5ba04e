// A game in a program with its own window, loop and drawing. The world steps only ten times a
// second. The outlines are where things are, and the filled squares are where the pacer draws them.
// Up and down steer. `embed --frames N FILE.bmp` draws N frames at 40 a second, and saves the last.
#include <reprise/reprise.h>

#include <SDL.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 480, HEIGHT = 270, MAX_SPARKS = 64 };

// ---- The game

RP_INPUT(Steering, RP_FIELD(float, down));
RP_COMPONENT(Ship, RP_FIELD(float, speed));
RP_SWARM(Spark, RP_FIELD(rp_vec2, position));

static void fly(Ship *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    rp_vec3 at = rp_position(world, actor);
    rp_spawn_row(world, Spark, NULL, (Spark){{at.x, at.y}});
    at.x += self->speed * tick->dt;
    at.y += self->speed * tick->dt * rp_input(world, 0, Steering)->down;
    if (at.x <= WIDTH && at.y >= 0 && at.y <= HEIGHT)
        rp_set_position(world, actor, at);
    else // Without a teleport, the ship would be drawn sliding back across the window.
        rp_teleport(world, actor, (rp_vec3){0, 100, 0});
}

static void fall(Spark *self, rp_job *job, uint32_t index) {
    self->position.y += 200 * job->dt;
    if (self->position.y > HEIGHT)
        rp_queue_retire_row(job, Spark, index);
}

RP_DEFINE_INPUT(Steering);
RP_DEFINE_COMPONENT(Ship, .defaults = {.speed = 400}, .update = fly);
RP_DEFINE_SWARM(Spark, .capacity = MAX_SPARKS, .position = "position", .update = fall);
RP_DEFINE_ACTOR(Scout, .components = RP_LIST(Ship));
RP_DEFINE_GAME(.tick_rate = 10);

// ---- The host

static rp_status step(void *context, rp_world *world) {
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    Steering steering = {(float)(keys[SDL_SCANCODE_DOWN] - keys[SDL_SCANCODE_UP])};
    rp_status status = rp_give_input(world, 0, Steering, steering);
    return status ? status : rp_world_step(world);
}

static SDL_FRect square(rp_vec3 center, float size) {
    return (SDL_FRect){center.x - size / 2, center.y - size / 2, size, size};
}

static void draw(SDL_Renderer *renderer, rp_world *world, rp_pacer *pacer) {
    SDL_SetRenderDrawColor(renderer, 16, 20, 32, 255);
    SDL_RenderClear(renderer);
    rp_vec3 sparks[MAX_SPARKS];
    uint32_t count = rp_pacer_row_positions(pacer, RP_COMPONENT_OF(Spark), sparks, MAX_SPARKS);
    SDL_SetRenderDrawColor(renderer, 255, 170, 60, 255);
    for (uint32_t i = 0; i < count; i++)
        SDL_RenderFillRectF(renderer, (SDL_FRect[]){square(sparks[i], 6)});
    SDL_SetRenderDrawColor(renderer, 90, 200, 255, 255);
    RP_FOR_EACH (world, actor, RP_WITH(Ship)) {
        rp_vec3 between = rp_pacer_matrix(pacer, actor).origin;
        SDL_RenderFillRectF(renderer, (SDL_FRect[]){square(between, 16)});
        SDL_RenderDrawRectF(renderer, (SDL_FRect[]){square(rp_position(world, actor), 24)});
    }
}

static bool save_picture(SDL_Renderer *renderer, const char *path) {
    SDL_Surface *picture =
        SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 24, SDL_PIXELFORMAT_BGR24);
    bool saved = picture &&
                 !SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_BGR24, picture->pixels,
                                       picture->pitch) &&
                 !SDL_SaveBMP(picture, path);
    SDL_FreeSurface(picture);
    return saved;
}

// Returns null, or what went wrong. Without a `path`, it goes by the clock until the window closes.
static const char *play(SDL_Renderer *renderer, rp_world *world, rp_pacer *pacer, long frames,
                        const char *path) {
    Uint64 before = SDL_GetPerformanceCounter();
    for (;;) {
        for (SDL_Event event; SDL_PollEvent(&event);)
            if (event.type == SDL_QUIT)
                return NULL;
        Uint64 now = SDL_GetPerformanceCounter();
        double seconds = (double)(now - before) / (double)SDL_GetPerformanceFrequency();
        before = now;
        if (rp_pacer_advance(pacer, path ? 1.0 / 40 : seconds, NULL))
            return rp_world_error(world);
        draw(renderer, world, pacer);
        if (path && --frames <= 0)
            return save_picture(renderer, path) ? NULL : SDL_GetError();
        SDL_RenderPresent(renderer);
    }
}

int main(int count, char **arguments) {
    bool scripted = count == 4 && !SDL_strcmp(arguments[1], "--frames");
    if (count > 1 && !scripted) {
        (void)fputs("usage: embed [--frames N FILE.bmp]\n", stderr);
        return 2;
    }
    rp_error error;
    rp_game *game = rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, &error);
    rp_world *world = game ? rp_world_create(game, NULL, &error) : NULL;
    rp_pacer *pacer = world ? rp_pacer_create(world, &(rp_pacer_options){.step = step}) : NULL;
    SDL_Window *window;
    SDL_Renderer *renderer = NULL;
    const char *failure;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (!pacer || rp_set_position(world, rp_spawn(world, Scout), (rp_vec3){0, 100, 0}))
        failure = world ? rp_world_error(world) : error.message;
    else if (SDL_Init(SDL_INIT_VIDEO) ||
             SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &renderer))
        failure = SDL_GetError();
    else
        failure = play(renderer, world, pacer, scripted ? strtol(arguments[2], NULL, 10) : 0,
                       scripted ? arguments[3] : NULL);
    if (failure)
        (void)fprintf(stderr, "embed: %s\n", failure);
    if (renderer)
        SDL_DestroyRenderer(renderer);
    SDL_Quit();
    rp_pacer_destroy(pacer);
    rp_world_destroy(world);
    rp_game_destroy(game);
    return failure ? 1 : 0;
}
