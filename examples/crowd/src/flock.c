// Each bird follows three rules about its nearest neighbours, and flocks come of that.
#include "flock.h"

enum { NEIGHBOURS = 6, TICKS_BETWEEN_LOOKS = 5 };
enum { STREAM_X, STREAM_Y, STREAM_HEADING };

#define METRES_PER_SECOND 4.0f
#define SIGHT_METRES 6.0f
#define ELBOW_ROOM_METRES 0.5f
#define COHESION 0.1f

static rp_vec2 steer(const Bird *self, rp_job *job, uint32_t index) {
    // The job sees the others as they were before this pass, so the order of rows does not matter.
    Bird_const_columns birds = rp_job_read_columns(job, Bird);
    rp_hit hits[NEIGHBOURS + 1]; // It finds itself too.
    size_t count = rp_job_find_nearest(job, in_space(self->position), SIGHT_METRES, NULL, hits,
                                       NEIGHBOURS + 1);
    rp_vec2 wish = self->heading;
    for (const rp_hit *other = hits; other < hits + count; other++) {
        if (other->row == index)
            continue;
        // Fly as it does, and towards it, unless it is too near.
        rp_vec2 offset = rp_vec2_sub(birds.position[other->row], self->position);
        float pull = other->distance < ELBOW_ROOM_METRES ? -1 : COHESION;
        wish = rp_vec2_add(wish, birds.heading[other->row]);
        wish = rp_vec2_add(wish, rp_vec2_scale(offset, pull));
    }
    return rp_vec2_normalize(wish);
}

static float wrap(float metres, float width) {
    return metres < 0 ? metres + width : metres >= width ? metres - width : metres;
}

// It writes only its own row, so the rows are split over the threads.
static void bird_update(Bird *self, rp_job *job, uint32_t index) {
    if ((job->tick->number + index) % TICKS_BETWEEN_LOOKS == 0)
        self->heading = steer(self, job, index);
    float width = rp_job_read_resource(job, Sky)->width;
    rp_vec2 to =
        rp_vec2_add(self->position, rp_vec2_scale(self->heading, METRES_PER_SECOND * job->dt));
    self->position = (rp_vec2){wrap(to.x, width), wrap(to.y, width)};
}

static rp_status scatter_birds(rp_world *world) {
    const rp_tick *tick = rp_world_tick(world);
    Sky sky = *rp_read_resource(world, Sky);
    rp_status status = RP_OK;
    for (uint32_t i = 0; i < sky.birds && status == RP_OK; i++) {
        float angle = 2 * RP_PI * rp_random_float(tick, i, STREAM_HEADING);
        Bird bird = {.position = {sky.width * rp_random_float(tick, i, STREAM_X),
                                  sky.width * rp_random_float(tick, i, STREAM_Y)},
                     .heading = {rp_cos(angle), rp_sin(angle)}};
        status = rp_spawn_row(world, Bird, NULL, bird);
    }
    return status;
}

// Naming a position puts the rows into the spatial index.
RP_DEFINE_SWARM(Bird, .name = "bird", .capacity = MAX_BIRDS, .position = "position",
                .update = bird_update,
                .uses = RP_USES(RP_READ(Sky), RP_READ_SWARM(Bird), RP_READ_SPATIAL));
RP_DEFINE_RESOURCE(Sky, .name = "sky", .defaults = {.birds = 1000, .width = 60});

RP_DECLARE_SYSTEM(take_survey);

RP_DEFINE_GAME(.tick_rate = TICKS_PER_SECOND, .setup = scatter_birds,
               .update = RP_LIST(take_survey), .finished = survey_is_over, .report = print_survey,
               .frame = show_survey);
