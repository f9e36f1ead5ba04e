// What has been decoded from assets. It is decoded again when any file that went into it changes.
#ifndef REPRISE_PLAYER_PICTURE_FILES_H
#define REPRISE_PLAYER_PICTURE_FILES_H

#include "base/message.h"
#include "player/picture/state.h"

#include <reprise/asset.h>

typedef struct rp_decoded rp_decoded;

typedef struct rp_decoder {
    uint64_t number; // It keeps apart two uses of one path.
    // Null on failure, with a whole message in `error` unless the user has had one already.
    void *(*decode)(rp_pass *pass, rp_decoded *file, const rp_asset_view *view, rp_error *error);
    void (*release)(void *content);
    bool unseen; // No picture points into its content, so it may change between two of them.
} rp_decoder;

// It lasts as long as the composer. Its content lasts until it is next brought up to date.
struct rp_decoded {
    const rp_decoder *decoder;
    void *content; // Null if it is broken, or has yet to load.
    bool broken;
    uint64_t visit, picture; // When it was last used.
    rp_buffer sources;
    char path[];
};

// The entry for a path, which is not brought up to date. Null if memory runs out.
rp_decoded *rp_decoded_find(rp_composer *composer, const rp_decoder *decoder, const char *path);
void rp_decoded_update(rp_pass *pass, rp_decoded *file);

// Both of those. Never null.
const rp_decoded *rp_decoded_at(rp_pass *pass, const rp_decoder *decoder, const char *path);
const rp_decoded *rp_decoded_of(rp_pass *pass, const rp_decoder *decoder, rp_asset asset);

// For a decoder: waits for another file that this one needs. False if it is missing.
bool rp_decoded_include(rp_pass *pass, rp_decoded *file, const char *path, rp_asset_view *view);

// Logs the message, unless it has been logged before.
void rp_complain_once(rp_composer *composer, const char *format, ...) RP_PRINTF(2);

// Frees the content that no picture has used for a while.
void rp_files_sweep(rp_composer *composer);
void rp_files_release(rp_composer *composer);

// Sets the message and returns null.
#define rp_decoding_fail(error, ...) (rp_error_set(error, RP_BAD_INPUT, __VA_ARGS__), NULL)

#endif
