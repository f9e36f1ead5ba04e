// WAV by SDL, and Ogg Vorbis by stb_vorbis. The latter trusts its input, so it only gets a file
// whose pages are whole and match their checksums.
#include "player/sound/decode.h"

#include <SDL.h>
#include <string.h>
#define STB_VORBIS_HEADER_ONLY
#include <stb_vorbis.h>

enum { MOST_BYTES = 512 << 20, LOWEST_RATE = 1000, HIGHEST_RATE = 768000 };
enum { PAGE_FLAGS = 5, PAGE_CHECKSUM = 22, PAGE_SEGMENTS = 26, PAGE_HEAD = 27, LAST_PAGE = 4 };

static const char too_long[] = "it takes more than 512 MiB once decoded";
static const char no_memory[] = "out of memory";

static const char *convert(const rp_allocator *allocator, const SDL_AudioSpec *format,
                           const uint8_t *samples, size_t size_bytes, rp_wave *wave) {
    wave->channels = format->channels > 1 ? 2 : 1;
    wave->rate = format->freq;
    SDL_AudioCVT conversion;
    if (SDL_BuildAudioCVT(&conversion, format->format, format->channels, format->freq, AUDIO_S16SYS,
                          (Uint8)wave->channels, format->freq) < 0)
        return SDL_GetError();
    if (!size_bytes)
        return NULL;
    if (size_bytes > MOST_BYTES)
        return too_long;
    if (!rp_buffer_reserve(allocator, &wave->samples, size_bytes * (size_t)conversion.len_mult))
        return no_memory;
    conversion.buf = memcpy(wave->samples.bytes, samples, size_bytes);
    conversion.len = (int)size_bytes;
    if (SDL_ConvertAudio(&conversion) < 0)
        return SDL_GetError();
    wave->samples.size = (size_t)conversion.len_cvt;
    return NULL;
}

static const char *decode_wav(const rp_allocator *allocator, const void *bytes, int size_bytes,
                              rp_wave *wave) {
    SDL_AudioSpec format;
    Uint8 *samples;
    Uint32 samples_bytes;
    if (!SDL_LoadWAV_RW(SDL_RWFromConstMem(bytes, size_bytes), true, &format, &samples,
                        &samples_bytes))
        return SDL_GetError();
    const char *problem = convert(allocator, &format, samples, samples_bytes, wave);
    SDL_FreeWAV(samples);
    return problem;
}

static bool matches_checksum(const uint32_t table[256], const uint8_t *page, size_t size_bytes) {
    uint32_t sum = 0, stated = 0;
    for (size_t i = 0; i < size_bytes; i++) {
        bool is_checksum = i >= PAGE_CHECKSUM && i < PAGE_SEGMENTS;
        if (is_checksum)
            stated |= (uint32_t)page[i] << 8 * (i - PAGE_CHECKSUM);
        sum = sum << 8 ^ table[sum >> 24 ^ (is_checksum ? 0u : page[i])];
    }
    return sum == stated;
}

// The length of the file up to the end of its first stream, or zero if that is not intact.
static size_t intact_ogg_bytes(const uint8_t *bytes, size_t size_bytes) {
    uint32_t table[256];
    for (uint32_t i = 0; i < 256; i++) {
        table[i] = i << 24;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] << 1 ^ (table[i] >> 31 ? UINT32_C(0x04C11DB7) : 0);
    }
    for (size_t at = 0; size_bytes - at >= PAGE_HEAD;) {
        const uint8_t *page = bytes + at;
        size_t head = (size_t)PAGE_HEAD + page[PAGE_SEGMENTS], length = head;
        for (size_t i = PAGE_HEAD; i < head && i < size_bytes - at; i++)
            length += page[i];
        if (length > size_bytes - at || !matches_checksum(table, page, length))
            return 0;
        at += length;
        if (page[PAGE_FLAGS] & LAST_PAGE)
            return at;
    }
    return 0;
}

static const char *read_vorbis(const rp_allocator *allocator, stb_vorbis *stream, rp_wave *wave) {
    stb_vorbis_info info = stb_vorbis_get_info(stream);
    wave->channels = info.channels > 1 ? 2 : 1;
    wave->rate = info.sample_rate > HIGHEST_RATE ? 0 : (int)info.sample_rate;
    for (;;) {
        short piece[4096];
        int frames = stb_vorbis_get_samples_short_interleaved(stream, wave->channels, piece,
                                                              sizeof piece / sizeof *piece);
        if (frames <= 0)
            return NULL;
        if (wave->samples.size > MOST_BYTES)
            return too_long;
        if (!rp_buffer_append(allocator, &wave->samples, piece,
                              (size_t)frames * (size_t)wave->channels * sizeof *piece))
            return no_memory;
    }
}

static const char *decode_ogg(const rp_allocator *allocator, const void *bytes, size_t size_bytes,
                              rp_wave *wave) {
    size_bytes = intact_ogg_bytes(bytes, size_bytes);
    if (!size_bytes)
        return "the Ogg file is damaged or cut short";
    int error;
    stb_vorbis *stream = stb_vorbis_open_memory(bytes, (int)size_bytes, &error, NULL);
    if (!stream)
        return "the Ogg file does not hold Vorbis sound";
    const char *problem = read_vorbis(allocator, stream, wave);
    stb_vorbis_close(stream);
    return problem;
}

const char *rp_wave_decode(const rp_allocator *allocator, const void *bytes, size_t size_bytes,
                           rp_wave *wave) {
    const char *problem = "it is neither WAV nor Ogg Vorbis";
    if (size_bytes > MOST_BYTES)
        return too_long;
    if (size_bytes >= 4 && !memcmp(bytes, "RIFF", 4))
        problem = decode_wav(allocator, bytes, (int)size_bytes, wave);
    else if (size_bytes >= 4 && !memcmp(bytes, "OggS", 4))
        problem = decode_ogg(allocator, bytes, size_bytes, wave);
    if (problem)
        return problem;
    if (wave->rate < LOWEST_RATE || wave->rate > HIGHEST_RATE)
        return "its sample rate is not from 1 to 768 kHz";
    return wave->samples.size ? NULL : "it has no samples";
}
