// Glyphs as distance fields from stb_truetype. Each is made at its first use, and never moves.
#include "player/picture/text.h"

#include <stb_truetype.h>
#include <stdlib.h>
#include <string.h>

enum {
    LINE_PIXELS = 48,
    PADDING = RP_FIELD_REACH,
    PAGE_SIDE = 512,
    MOST_PAGES = 32,
    MOST_CHARACTERS = 65536
};
enum { REPLACEMENT = 0xfffd };

// The build finds the file.
__asm__(".pushsection .rodata\n"
        ".hidden rp_built_in_font\n"
        ".globl rp_built_in_font\n"
        "rp_built_in_font: .incbin \"" RP_FONT_FILE "\"\n"
        ".popsection");
extern const unsigned char rp_built_in_font[];

typedef struct letter {
    rp_glyph glyph; // From the pen, which is on the baseline. A blank one has no image.
    float advance;
    int index;
} letter;

struct rp_font {
    stbtt_fontinfo info;
    float scale, ascent; // To pixels, and in lines.
    rp_map numbers;      // From a character plus one to its letter's place plus one.
    rp_buffer letters;
    rp_image pages[MOST_PAGES];
    int page_count, x, y, shelf_height;
    unsigned char bytes[];
};

void rp_font_release(void *content) {
    rp_font *font = content;
    if (!font)
        return;
    for (int i = 0; i < font->page_count; i++)
        free((void *)font->pages[i].pixels);
    rp_map_release(&rp_heap, &font->numbers);
    rp_buffer_release(&rp_heap, &font->letters);
    free(font);
}

static bool open_font(rp_font *font, const unsigned char *bytes, int start) {
    int ascent, descent;
    if (!stbtt_InitFont(&font->info, bytes, start))
        return false;
    stbtt_GetFontVMetrics(&font->info, &ascent, &descent, NULL);
    if (ascent <= descent)
        return false;
    font->scale = LINE_PIXELS / (float)(ascent - descent);
    font->ascent = (float)ascent / (float)(ascent - descent);
    return true;
}

static uint32_t word_at(const unsigned char *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static bool has_checksum(const unsigned char *table, uint32_t size_bytes, uint32_t checksum) {
    for (uint32_t i = 0; i < size_bytes; i++)
        checksum -= (uint32_t)table[i] << (24 - i % 4 * 8);
    return !checksum;
}

// stb_truetype trusts its input, so the tables that it follows offsets in are checked first.
static bool is_whole(const unsigned char *bytes, size_t size_bytes, size_t start) {
    static const char followed[][5] = {"cmap", "loca", "glyf", "hhea", "hmtx",
                                       "maxp", "kern", "GPOS", "CFF "};
    if (start + 12 > size_bytes)
        return false;
    size_t count = word_at(bytes + start + 4) >> 16;
    if (start + 12 + 16 * count > size_bytes)
        return false;
    for (const unsigned char *entry = bytes + start + 12; count--; entry += 16) {
        uint32_t offset = word_at(entry + 8), length = word_at(entry + 12);
        if ((uint64_t)offset + length > size_bytes)
            return false;
        for (size_t i = 0; i < sizeof followed / sizeof *followed; i++)
            if (!memcmp(entry, followed[i], 4) &&
                !has_checksum(bytes + offset, length, word_at(entry + 4)))
                return false;
    }
    return true;
}

static void *decode(rp_pass *pass, rp_decoded *file, const rp_asset_view *view, rp_error *error) {
    int start = view->size_bytes < 16 ? -1 : stbtt_GetFontOffsetForIndex(view->bytes, 0);
    if (start < 0)
        return rp_decoding_fail(error, "%s: it is not a TrueType font", file->path);
    rp_font *font = rp_composer_allocate(pass->composer, sizeof *font + view->size_bytes);
    if (!font)
        return NULL;
    memcpy(font->bytes, view->bytes, view->size_bytes);
    bool sound = is_whole(font->bytes, view->size_bytes, (size_t)start) &&
                 open_font(font, font->bytes, start);
    // Its distance fields leave out the cubic curves that such a font is made of.
    if (sound && font->info.glyf)
        return font;
    free(font);
    return rp_decoding_fail(error, "%s: %s", file->path,
                            sound ? "the font has PostScript outlines; use its TrueType (.ttf) form"
                                  : "the font is damaged or cut short");
}

rp_font *rp_font_at(rp_pass *pass, const char *path) {
    static const rp_decoder decoder = {2, decode, rp_font_release, false};
    rp_composer *composer = pass->composer;
    const rp_decoded *file = path && *path ? rp_decoded_at(pass, &decoder, path) : NULL;
    if (file && !file->broken)
        return file->content;
    if (!composer->font && (composer->font = rp_composer_allocate(composer, sizeof(rp_font))))
        open_font(composer->font, rp_built_in_font, 0);
    return composer->font;
}

// Moves the font's x and y to room for a glyph, and gives its page. Null if there is none.
static rp_image *find_room(rp_composer *composer, rp_font *font, int width, int height) {
    if (font->x + width > PAGE_SIDE) {
        font->y += font->shelf_height;
        font->x = font->shelf_height = 0;
    }
    if (font->page_count && font->y + height <= PAGE_SIDE)
        return &font->pages[font->page_count - 1];
    size_t size_bytes = (size_t)4 * PAGE_SIDE * PAGE_SIDE;
    uint8_t *pixels =
        font->page_count < MOST_PAGES ? rp_composer_allocate(composer, size_bytes) : NULL;
    if (!pixels)
        return NULL;
    for (size_t i = 0; i < size_bytes; i += 4)
        memset(pixels + i, 255, 3);
    font->x = font->y = font->shelf_height = 0;
    font->pages[font->page_count] =
        (rp_image){0, PAGE_SIDE, PAGE_SIDE, pixels, .distance_field = true};
    return &font->pages[font->page_count++];
}

static rp_glyph make_glyph(rp_composer *composer, rp_font *font, int index) {
    int left, top, right, bottom, width, height;
    stbtt_GetGlyphBitmapBox(&font->info, index, font->scale, font->scale, &left, &top, &right,
                            &bottom);
    if (right <= left || bottom <= top || right - left + bottom - top > PAGE_SIDE - 2 * PADDING)
        return (rp_glyph){0};
    uint8_t *field = stbtt_GetGlyphSDF(&font->info, font->scale, index, PADDING, 128,
                                       128.0f / PADDING, &width, &height, &left, &top);
    rp_image *page = field ? find_room(composer, font, width, height) : NULL;
    rp_glyph glyph = {.image = page};
    if (page) {
        uint8_t *alphas = (uint8_t *)page->pixels + 3;
        for (int i = 0; i < width * height; i++)
            alphas[(size_t)4 * (size_t)((font->y + i / width) * PAGE_SIDE + font->x + i % width)] =
                field[i];
        page->number = rp_new_content_number();
        glyph.uv = (rp_vec4){(float)font->x / PAGE_SIDE, (float)font->y / PAGE_SIDE,
                             (float)width / PAGE_SIDE, (float)height / PAGE_SIDE};
        glyph.size = (rp_vec2){(float)width / LINE_PIXELS, (float)height / LINE_PIXELS};
        glyph.middle = (rp_vec2){(float)left / LINE_PIXELS + glyph.size.x / 2,
                                 (float)-top / LINE_PIXELS - glyph.size.y / 2};
        font->x += width + 1;
        font->shelf_height = height >= font->shelf_height ? height + 1 : font->shelf_height;
    }
    stbtt_FreeSDF(field, NULL);
    return glyph;
}

static letter letter_of(rp_composer *composer, rp_font *font, uint32_t character) {
    const rp_map_entry *known = rp_map_find(&font->numbers, character + 1);
    if (known)
        return RP_ITEMS(font->letters, letter)[known->number - 1];
    int advance;
    letter made = {.index = stbtt_FindGlyphIndex(&font->info, (int)character)};
    // All that the font lacks share one glyph.
    if (!made.index && character != REPLACEMENT)
        return letter_of(composer, font, REPLACEMENT);
    stbtt_GetGlyphHMetrics(&font->info, made.index, &advance, NULL);
    made.advance = (float)advance * font->scale / LINE_PIXELS;
    made.glyph = make_glyph(composer, font, made.index);
    if (rp_map_reserve(&rp_heap, &font->numbers, 1) &&
        rp_buffer_append(&rp_heap, &font->letters, &made, sizeof made))
        rp_map_insert(&rp_heap, &font->numbers, character + 1)->number =
            RP_ITEM_COUNT(font->letters, letter);
    return made;
}

static uint32_t next_character(const char **text) {
    uint32_t character = (unsigned char)*(*text)++;
    if (character < 0x80)
        return character;
    if (character < 0xc2 || character > 0xf4)
        return REPLACEMENT;
    int more = character < 0xe0 ? 1 : character < 0xf0 ? 2 : 3;
    for (character &= 0x3fu >> more; more--; ++*text) {
        if (((unsigned char)**text & 0xc0) != 0x80)
            return REPLACEMENT;
        character = character << 6 | ((unsigned char)**text & 0x3f);
    }
    return character;
}

static void shift_glyphs(rp_composer *composer, size_t first, rp_vec2 by) {
    rp_glyph *glyphs = RP_ITEMS(composer->glyphs, rp_glyph);
    for (size_t i = first; i < RP_ITEM_COUNT(composer->glyphs, rp_glyph); i++)
        glyphs[i].middle = rp_vec2_add(glyphs[i].middle, by);
}

// Sets up to the end of the line, from the origin, and returns the width.
static float set_line(rp_composer *composer, rp_font *font, const char **text, int *room) {
    float pen = 0;
    for (int previous = 0; **text && **text != '\n' && *room > 0; --*room) {
        uint32_t character = next_character(text);
        if (character == '\t')
            pen = (floorf(pen / 2) + 1) * 2;
        if (character < ' ')
            continue;
        letter own = letter_of(composer, font, character);
        if (previous)
            pen += (float)stbtt_GetGlyphKernAdvance(&font->info, previous, own.index) *
                   font->scale / LINE_PIXELS;
        rp_glyph *glyph = own.glyph.image ? RP_PUSH(composer, composer->glyphs, rp_glyph) : NULL;
        if (glyph) {
            *glyph = own.glyph;
            glyph->middle.x += pen;
        }
        pen += own.advance;
        previous = own.index;
    }
    return pen;
}

void rp_set_text(rp_composer *composer, rp_font *font, const char *text, rp_vec2 anchor) {
    float lines = 0;
    int room = MOST_CHARACTERS;
    composer->glyphs.size = 0;
    do {
        size_t first = RP_ITEM_COUNT(composer->glyphs, rp_glyph);
        float width = set_line(composer, font, &text, &room);
        shift_glyphs(composer, first, (rp_vec2){-width * anchor.x, -lines - font->ascent});
        lines++;
    } while (*text++ == '\n' && room-- > 0);
    shift_glyphs(composer, 0, (rp_vec2){0, lines * anchor.y});
}
