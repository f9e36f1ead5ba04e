// The reader of scenes.
#include "trial.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    trial run;
    trial_begin(&run);
    trial_end(&run, rp_scene_load_text(run.world, (const char *)bytes, size_bytes, NULL));
    return 0;
}
