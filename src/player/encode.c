// PNG and JPEG through stb. After a failure the buffer has the size that it had before.
#include "player/encode.h"

#include <stb_image_write.h>

enum { JPEG_QUALITY = 85 };

typedef struct sink {
    rp_buffer *bytes;
    bool failed;
} sink;

static void append(void *context, void *bytes, int size_bytes) {
    sink *self = context;
    self->failed |= !rp_buffer_append(&(rp_allocator){0}, self->bytes, bytes, (size_t)size_bytes);
}

bool rp_image_encode(const uint8_t *pixels, uint32_t width, uint32_t height, rp_image_format format,
                     rp_buffer *bytes) {
    sink self = {.bytes = bytes};
    size_t before = bytes->size;
    int columns = (int)width, rows = (int)height;
    int written =
        format == RP_IMAGE_PNG
            ? stbi_write_png_to_func(append, &self, columns, rows, 4, pixels, 0)
            : stbi_write_jpg_to_func(append, &self, columns, rows, 4, pixels, JPEG_QUALITY);
    if (written && !self.failed)
        return true;
    bytes->size = before;
    return false;
}
