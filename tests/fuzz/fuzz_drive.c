// The requests of a drive, one to a line.
#include "trial.h"

#include <jansson.h>
#include <string.h>

// A step ends where an invariant breaks, so no input runs for long.
RP_INVARIANT(the_run_is_short) {
    (void)witness;
    return rp_world_tick(world)->number < 32;
}

static void ask(trial *run, rp_drive *drive, const char *request, size_t size_bytes) {
    uint64_t hash = rp_world_hash(run->world);
    const char *text = rp_drive_answer(drive, request, size_bytes);
    json_t *answer = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    insist(json_is_boolean(json_object_get(answer, "ok")), "an answer is JSON");
    insist(!strpbrk(text, "\r\n"), "an answer is one line");
    if (json_is_false(json_object_get(answer, "ok")) && !run->heap.refused)
        insist(rp_world_hash(run->world) == hash, "a refusal changes nothing");
    json_decref(answer);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    trial run;
    trial_begin(&run);
    rp_drive *drive = rp_drive_create(run.world);
    for (size_t start = 0, end = 0; end <= size_bytes; end++) {
        if (end == size_bytes || bytes[end] == '\n') {
            ask(&run, drive, (const char *)bytes + start, end - start);
            start = end + 1;
        }
    }
    rp_drive_destroy(drive);
    trial_end(&run, RP_OK);
    return 0;
}
