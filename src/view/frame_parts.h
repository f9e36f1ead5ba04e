// A frame's insides, for its calls and for a language's binding.
#ifndef REPRISE_VIEW_FRAME_PARTS_H
#define REPRISE_VIEW_FRAME_PARTS_H

#include "view/frame.h"
#include "world/calls.h"

struct rp_frame {
    rp_allocator allocator;
    rp_buffer state;
    rp_map complaints;  // The hashes of the warnings and errors that have been logged.
    void *binding_data; // A language's own, which ends with the frame.
    void (*release_data)(void *data);

    // These are set while the callback runs.
    rp_world *world;
    rp_logger logger; // The world's own.
    rp_frame_info info;
    const rp_controls *controls;
    char *inputs;

    // These are what it has asked for.
    rp_actor camera;
    bool captures_pointer;
    rp_buffer items, requests;
    rp_arena copies; // What the items and requests point at.
};

// Logs an error of the running callback, unless it has been logged before. Returns `status`.
rp_status rp_frame_complain(rp_frame *frame, rp_status status, const char *format, ...)
    RP_PRINTF(3);

// Whether `value` can be handed to the simulation. If it cannot, that has been logged.
rp_status rp_frame_check_value(rp_frame *frame, const rp_component *type, rp_storage storage,
                               const void *value, size_t size_bytes);

#endif
