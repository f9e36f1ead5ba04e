// A hundred thousand birds. They are the rows of a swarm, and not actors: each field is one array.
#ifndef FLOCK_H
#define FLOCK_H

#include <reprise/reprise.h>

enum { TICKS_PER_SECOND = 10, MAX_BIRDS = 1000000 };

RP_SWARM(Bird, RP_FIELD(rp_vec2, position), RP_FIELD(rp_vec2, heading, .tooltip = "Of length one"));

RP_RESOURCE(Sky, RP_FIELD(uint32_t, birds, .range = {2, MAX_BIRDS}),
            RP_FIELD(float, width, .unit = "m", .range = {10, 10000},
                     .tooltip = "A bird that leaves by one edge comes back by the other"));

/// A position as the spatial index has it.
static inline rp_vec3 in_space(rp_vec2 position) {
    return (rp_vec3){position.x, position.y, 0};
}

/// Whether the survey is complete.
bool survey_is_over(rp_world *world);

void print_survey(rp_world *world);
void show_survey(rp_frame *frame, rp_world *world);

#endif
