// Writes the fuzzers' first inputs into the current folder's subfolder for each target.
#include "trial.h"

#include "archive/archive.h"
#include "content/replay/replay.h"
#include "net/replica/ledger.h"

#include <stdio.h>
#include <string.h>

static void write_archives(rp_world *world, const char *name, const char *scene) {
    char path[64];
    rp_buffer archive = {0};
    rp_part part = scene ? (rp_part){.scene = scene} : harbour_part(world);
    insist(rp_archive_write(world, &archive) == RP_OK, "a world can be saved");
    snprintf(path, sizeof path, "save/%s", name);
    write_seed(path, archive.bytes, archive.size);
    archive.size = 0;
    insist(rp_archive_write_part(world, &part, &archive) == RP_OK, "a part can be saved");
    snprintf(path, sizeof path, "part/%s", name);
    write_seed(path, archive.bytes, archive.size);
    rp_buffer_release(NULL, &archive);
    snprintf(path, sizeof path, "container/%s", name);
    insist(rp_world_save(world, path) == RP_OK, path);
}

static void write_replay(rp_world *world, const char *path, uint64_t keyframe_ticks) {
    rp_record_options options = {.keyframe_ticks = keyframe_ticks};
    insist(rp_record_begin_uncompressed(world, path, &options) == RP_OK, path);
    for (int8_t tick = 0; tick < 6; tick++) {
        rp_give_input(world, 1, Helm, (Helm){(int8_t)(tick / 3)});
        if (tick == 4)
            rp_issue(world, 0, Pay, (Pay){rp_find(world, "ship"), 5});
        rp_world_step_by(world, RP_TIME_PER_SECOND / (tick == 2 ? 30 : 60));
    }
    insist(rp_record_end(world) == RP_OK, path);
}

static void write_updates(void) {
    rp_world *world = harbour_create(NULL);
    rp_ledger ledger = {0};
    rp_buffer update = {0}, updates = {0};
    rp_writer out = {NULL, &updates, false};
    insist(rp_channels_build(world, &ledger.channels), "a world can be replicated");
    harbour_fill(world);
    for (int round = 0; round < 3; round++) {
        insist(rp_ledger_write(&ledger, world, ledger.number, &update), "an update can be written");
        rp_write_word(&out, update.size);
        rp_write_bytes(&out, update.bytes, update.size);
        if (round == 0)
            harbour_add_scenes(world);
        else
            rp_despawn(world, rp_find(world, "ship"));
        rp_world_step(world);
    }
    write_seed("mirror/harbour", updates.bytes, updates.size);
    rp_buffer_release(NULL, &update);
    rp_buffer_release(NULL, &updates);
    rp_ledger_release(&ledger, NULL);
    rp_world_destroy(world);
}

static const char requests[] =
    "{\"request\": \"schema\", \"id\": 1, \"protocol\": 1}\n"
    "{\"request\": \"chronicle\", \"on\": true}\n"
    "{\"request\": \"snapshot\"}\n"
    "{\"request\": \"fork\"}\n"
    "{\"request\": \"input\", \"player\": 1, \"value\": {\"turn\": 2}}\n"
    "{\"request\": \"command\", \"command\": \"pay\", \"arguments\": {\"ship\": \"ship\"}}\n"
    "{\"request\": \"step\", \"ticks\": 2, \"bot\": \"random\"}\n"
    "{\"request\": \"query\", \"with\": [\"hull\"], \"read\": [\"cargo\"], \"limit\": 2}\n"
    "{\"request\": \"get\", \"actor\": \"ship\", \"world\": 1}\n"
    "{\"request\": \"set\", \"actor\": \"ship\", \"component\": \"cargo\", "
    "\"field\": \"wares.items[0]\", \"value\": {\"label\": \"tea\"}}\n"
    "{\"request\": \"set\", \"resource\": \"harbour\", \"value\": {\"title\": \"Bergen\"}}\n"
    "{\"request\": \"why\", \"resource\": \"harbour\", \"field\": \"state.dues\"}\n"
    "{\"request\": \"why\", \"event\": \"pay\"}\n"
    "{\"request\": \"diff\", \"other_world\": 1}\n"
    "{\"request\": \"restore\", \"snapshot\": 1}\n"
    "{\"request\": \"release\", \"world\": 1}\n";

static const char page_requests[] =
    "{\"request\": \"schema\"}\n"
    "{\"request\": \"history\", \"on\": true, \"budget\": 4000000}\n"
    "{\"request\": \"timings\", \"on\": true}\n"
    "{\"request\": \"tree\", \"open\": [\"ship\"], \"reveal\": \"ship\", \"limit\": 3}\n"
    "{\"request\": \"tree\", \"search\": \"hull\", \"offset\": 1}\n"
    "{\"request\": \"watch\", \"swarm\": \"gull\", \"offset\": 1, \"limit\": 2}\n"
    "{\"request\": \"watch\", \"resource\": \"harbour\"}\n"
    "{\"request\": \"watch\", \"actor\": \"ship\"}\n"
    "{\"request\": \"tweaks\", \"on\": true}\n"
    "{\"request\": \"tweak\", \"actor\": \"ship\", \"component\": \"cargo\", "
    "\"field\": \"wares.items[0]\", \"value\": {\"label\": \"tea\"}}\n"
    "{\"request\": \"why\", \"actor\": \"ship\", \"component\": \"cargo\"}\n"
    "{\"request\": \"seek\", \"tick\": 4}\n"
    "{\"request\": \"tweaked\"}\n"
    "{\"request\": \"step\"}\n"
    "{\"request\": \"pause\", \"on\": false}\n";

int main(void) {
    rp_world *world = harbour_create(NULL);
    write_archives(world, "empty", NULL);
    harbour_fill(world);
    write_archives(world, "filled", NULL);
    write_replay(world, "replay/plain", UINT64_MAX);
    write_replay(world, "replay/keyframes", 4);
    add_meddler(world);
    rp_world_step(world);
    rp_world_step(world);
    write_archives(world, "queued", NULL);
    rp_set_paused(world, true);
    for (int tick = 0; tick < 4; tick++)
        rp_world_step(world);
    write_archives(world, "paused", NULL);
    harbour_add_scenes(world);
    write_archives(world, "scenes", "fleet");
    write_updates();
    write_seed("scene/harbour", harbour_scene, strlen(harbour_scene));
    write_seed("drive/tour", requests, strlen(requests));
    write_seed("page/tour", page_requests, strlen(page_requests));
    rp_world_destroy(world);
    return 0;
}
