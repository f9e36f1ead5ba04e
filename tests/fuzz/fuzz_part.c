// The reader of partial saves, past the checksums and the compression.
#include "trial.h"

#include "archive/archive.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    trial run;
    trial_begin(&run);
    trial_end(&run, rp_archive_read_part(run.world, bytes, size_bytes, NULL, NULL));
    return 0;
}
