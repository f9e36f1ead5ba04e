// Worlds as they travel: to a guest that joins, and both ways after a desync. They are written from
// and read into inert worlds, so that no hook alters what is compared.
#include "net/session.h"

#include "archive/sections.h"
#include "base/message.h"
#include "content/save_file.h"

#include <inttypes.h>
#include <stdio.h>

enum { SPARE_ARCHIVE_BYTES = 1 << 20, SPARE_TILES = 64 };

void rp_save_tick(rp_session *session, uint64_t tick, rp_buffer *save) {
    const rp_allocator *memory = rp_session_memory(session);
    if (tick < session->oldest || tick > session->info.confirmed_tick)
        return;
    rp_buffer archive = {0};
    rp_world *inert = rp_world_create_inert(session->world);
    if (inert && !rp_world_restore(inert, rp_moment_at(session, tick)->snapshot) &&
        rp_write_state(inert, &(rp_extent){0}, &archive) &&
        !rp_save_wrap(memory, archive.bytes, archive.size, save))
        save->size = 0;
    rp_buffer_release(memory, &archive);
    rp_world_destroy(inert);
}

// A world that differs from ours by one tick is of about its size. One that is not is left unread.
typedef struct allowance {
    uint64_t archive_bytes, slots;
} allowance;

// It then sets the allowance by this world.
static bool load(rp_session *session, const rp_buffer *save, allowance *allowed,
                 rp_reading *reading) {
    const rp_allocator *memory = rp_session_memory(session);
    rp_buffer archive = {0};
    rp_error flaw;
    reading->inert = save->size ? rp_world_create_inert(session->world) : NULL;
    if (reading->inert && allowed->slots < reading->inert->options.max_actors)
        reading->inert->options.max_actors = (uint32_t)allowed->slots;
    bool loaded =
        reading->inert &&
        !rp_save_unwrap(memory, save->bytes, save->size, allowed->archive_bytes, &archive, &flaw) &&
        !rp_reading_fill(reading, archive.bytes, archive.size);
    if (loaded)
        *allowed = (allowance){UINT64_C(2) * archive.size + SPARE_ARCHIVE_BYTES,
                               (UINT64_C(2) * reading->inert->state.tile_count + SPARE_TILES) * 64};
    rp_buffer_release(memory, &archive);
    return loaded;
}

static void pass_over(void *context, const char *loss) {
    (void)context;
    (void)loss;
}

static uint64_t compare(rp_session *session, const rp_buffer saves[2], rp_difference *first) {
    rp_load_options options = {.report = pass_over};
    rp_reading host = rp_reading_for(session->world, &options, false), guest = host;
    uint64_t count = 0;
    allowance allowed = {UINT64_MAX, UINT64_MAX};
    bool hosts = session->info.is_host;
    if (!load(session, &saves[!hosts], &allowed, hosts ? &host : &guest) ||
        !load(session, &saves[hosts], &allowed, hosts ? &guest : &host) ||
        rp_world_diff(host.inert, guest.inert,
                      &(rp_diff_options){.differences = first, .capacity = 1}, &count))
        count = 0;
    rp_reading_end(&host);
    rp_reading_end(&guest);
    return count;
}

void rp_report_desync(rp_session *session, uint32_t player, uint64_t tick, const rp_buffer saves[2],
                      rp_error *text) {
    rp_difference first;
    uint64_t count = compare(session, saves, &first);
    rp_session_event event = {.kind = RP_SESSION_DESYNC,
                              .player = player,
                              .tick = tick,
                              .status = RP_DIVERGED,
                              .difference = count ? &first : NULL};
    for (int i = 0; i < 2; i++) {
        event.saves[i] = saves[i].size ? saves[i].bytes : NULL;
        event.save_bytes[i] = saves[i].size;
    }
    char line[1024], more[48] = "";
    if (count)
        rp_difference_print(&first, line, sizeof line);
    else
        snprintf(line, sizeof line, "tick %" PRIu64 ": their worlds could not be compared", tick);
    rp_disarm_text(line);
    if (count > 1)
        snprintf(more, sizeof more, ", and %" PRIu64 " more", count - 1);
    rp_error_set(text, RP_DIVERGED, "desync between the host and %s: %.880s%s",
                 rp_name_player(player).text, line, more);
    rp_session_tell(session, event, "%s", text->message);
}
