// Measures the flocking once a second, on a sample of the birds, and prints it at the end.
#include "flock.h"

#include <stdio.h>

enum { READING_COUNT = 11, SAMPLE_SIZE = 1000, MAX_COMPANY = 256, BAR_WIDTH = 40 };

#define COMPANY_METRES 4.0f

// `alignment` is the mean cosine between a bird's heading and those of its company: 0 if they fly
// at random, and 1 if they fly as one.
RP_STRUCT(Reading, RP_FIELD(float, alignment), RP_FIELD(float, company));
RP_RESOURCE(Survey, RP_STATE(RP_BOUNDED(Reading, readings, READING_COUNT)));
RP_DEFINE_RESOURCE(Survey, .name = "survey");

static Reading measure(rp_job *job) {
    Bird_const_columns birds = rp_job_read_columns(job, Bird);
    uint32_t sampled = 0, pairs = 0;
    float cosines = 0;
    RP_FOR_EACH_ROW (job, Bird, bird) {
        rp_hit hits[MAX_COMPANY];
        size_t count = rp_job_find_in_sphere(job, in_space(birds.position[bird]), COMPANY_METRES,
                                             NULL, hits, MAX_COMPANY);
        for (const rp_hit *other = hits; other < hits + count; other++) {
            if (other->row == bird)
                continue;
            cosines += rp_vec2_dot(birds.heading[bird], birds.heading[other->row]);
            pairs++;
        }
        if (++sampled == SAMPLE_SIZE)
            break;
    }
    return pairs ? (Reading){cosines / (float)pairs, (float)pairs / (float)sampled} : (Reading){0};
}

// Systems run before swarms do, so the first reading is of the birds as they were scattered.
RP_TICK_SYSTEM(take_survey, RP_WRITE(Survey), RP_READ_SWARM(Bird), RP_READ_SPATIAL) {
    Survey *survey = rp_job_get_resource(job, Survey);
    if (job->tick->number % TICKS_PER_SECOND == 1 && survey->state.readings.count < READING_COUNT)
        survey->state.readings.items[survey->state.readings.count++] = measure(job);
}

bool survey_is_over(rp_world *world) {
    return rp_read_resource(world, Survey)->state.readings.count == READING_COUNT;
}

void print_survey(rp_world *world) {
    const Survey *survey = rp_read_resource(world, Survey);
    printf("%u birds. A bird's company is those within %g m of it.\n", rp_row_count(world, Bird),
           (double)COMPANY_METRES);
    printf("Alignment with them is 0 if all fly at random, and 1 if they fly as one.\n\n");
    printf("time  company  alignment\n");
    for (uint32_t second = 0; second < survey->state.readings.count; second++) {
        Reading reading = survey->state.readings.items[second];
        printf("%2u s %8.1f %10.2f  ", second, (double)reading.company, (double)reading.alignment);
        for (int bar = (int)(reading.alignment * BAR_WIDTH); bar > 0; bar--)
            putchar('#');
        putchar('\n');
    }
}

// The whole sky is too large to tell birds apart in, so this shows a corner of it.
static void draw_close_up(rp_frame *frame, rp_world *world) {
    const float metres = 40, zoom = 7;
    rp_vec2 corner = {24, 400};
    rp_frame_sprite(frame, &(rp_screen_sprite){.position = {corner.x, corner.y - metres * zoom},
                                               .size = {metres * zoom, metres * zoom},
                                               .color = {0.2f, 0.3f, 0.45f, 1}});
    Bird_const_columns birds = rp_read_columns(world, Bird);
    RP_FOR_EACH_ROW (world, Bird, bird) {
        rp_vec2 at = birds.position[bird];
        rp_vec2 spot = {corner.x + at.x * zoom, corner.y - at.y * zoom};
        if (at.x < metres && at.y < metres)
            rp_frame_sprite(frame, &(rp_screen_sprite){spot, {0.5f, 0.5f}, .size = {3, 3}});
    }
}

void show_survey(rp_frame *frame, rp_world *world) {
    const Survey *survey = rp_read_resource(world, Survey);
    uint32_t count = survey->state.readings.count;
    rp_frame_text(frame, &(rp_screen_text){.position = {24, 20}, .height = 32}, "%u birds",
                  rp_row_count(world, Bird));
    draw_close_up(frame, world);
    if (count)
        rp_frame_text(frame, &(rp_screen_text){.position = {24, 60}}, "Alignment %.2f",
                      (double)survey->state.readings.items[count - 1].alignment);
}
