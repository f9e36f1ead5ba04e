// A save's header and its decompression. The checksums are made right first.
#include "trial.h"

#include "archive/wire.h"
#include "content/compression.h"
#include "content/save_file.h"

enum { MAX_BYTES = 1 << 20, CAP_BYTES = 8 << 20 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    char *file = rp_allocate(NULL, size_bytes);
    memcpy(file, bytes, size_bytes);
    if (size_bytes >= RP_SAVE_HEADER_BYTES) {
        size_t frame_bytes = size_bytes - RP_SAVE_HEADER_BYTES;
        rp_put_bits(file + 20, frame_bytes, 8);
        rp_put_bits(file + 28, rp_checksum(file + RP_SAVE_HEADER_BYTES, frame_bytes), 8);
        rp_put_bits(file + 36, rp_checksum(file, 36), 4);
    }
    meter heap = {.cap_bytes = CAP_BYTES};
    rp_allocator allocator = meter_allocator(&heap);
    rp_buffer archive = {0};
    rp_save_unwrap(&allocator, file, size_bytes, MAX_BYTES, &archive, NULL);
    insist(!heap.refused && archive.size <= MAX_BYTES, "the limit bounds the memory");
    rp_buffer_release(&allocator, &archive);
    insist(!heap.live_bytes, "nothing leaks");
    rp_release(NULL, file, size_bytes);
    return 0;
}
