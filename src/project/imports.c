// Reads the undefined symbols of an ELF module. Functions whose result IEEE 754 fixes, such as
// sqrt, floor and fmod, are portable, and so are not listed here.
#include "project/imports.h"

#include "base/message.h"

#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef ElfW(Ehdr) elf_header;
typedef ElfW(Shdr) elf_section;
typedef ElfW(Sym) elf_symbol;

// Each list has a space before and after every name. Those of maths also have forms in f and l.
static const struct {
    const char *names;
    bool maths;
    const char *advice;
} families[] = {
    {" sin ", true, "Use rp_sin."},
    {" cos ", true, "Use rp_cos."},
    {" sincos cexp ", true,
     "Use rp_sin and rp_cos. The compiler joins a sine and a cosine into this."},
    {" tan ", true, "Use rp_tan."},
    {" asin ", true, "Use rp_asin."},
    {" acos ", true, "Use rp_acos."},
    {" atan atan2 carg ", true, "Use rp_atan2."},
    {" exp expm1 sinh cosh tanh ", true, "Use rp_exp."},
    {" log log2 log10 log1p asinh acosh atanh ", true, "Use rp_log."},
    {" pow exp2 exp10 cbrt ", true, "Use rp_pow."},
    {" hypot cabs ", true, "Use rp_vec2_length."},
    {" erf erfc tgamma lgamma j0 j1 jn y0 y1 yn cpow clog csqrt csin ccos ctan ", true,
     "Build it from rp_exp, rp_log and the like, or use a table."},
    {" rand rand_r srand random srandom drand48 erand48 lrand48 nrand48 mrand48 jrand48 srand48 "
     "arc4random arc4random_buf arc4random_uniform getrandom getentropy ",
     false, "Use rp_random, rp_random_range or rp_random_float."},
    {" time clock clock_gettime gettimeofday timespec_get ", false,
     "Use the `time` or the `number` of rp_world_tick."}};

static bool is_listed(const char *names, const char *name, size_t length) {
    char word[64];
    return length && length < sizeof word - 2 &&
           snprintf(word, sizeof word, " %.*s ", (int)length, name) > 0 && strstr(names, word);
}

// glibc has other entries for some functions, such as __powf_finite and _ZGVdN8v_sinf.
static const char *advice_for(const char *name) {
    if (strncmp(name, "_ZGV", 4) == 0)
        name = strrchr(name, '_');
    name += strspn(name, "_");
    const char *suffix = strstr(name, "_finite");
    size_t length = suffix ? (size_t)(suffix - name) : strlen(name);
    bool sized = length && (name[length - 1] == 'f' || name[length - 1] == 'l');
    for (size_t i = 0; i < sizeof families / sizeof *families; i++)
        if (is_listed(families[i].names, name, length) ||
            (families[i].maths && sized && is_listed(families[i].names, name, length - 1)))
            return families[i].advice;
    return NULL;
}

// The bytes with a terminator, or null.
static void *read_span(rp_arena *arena, FILE *file, uint64_t offset, uint64_t size_bytes) {
    if (fseeko(file, 0, SEEK_END) != 0 || size_bytes > (uint64_t)ftello(file) ||
        fseeko(file, (off_t)offset, SEEK_SET) != 0)
        return NULL;
    void *bytes = rp_take(arena, (size_t)size_bytes + 1);
    return fread(bytes, 1, (size_t)size_bytes, file) == size_bytes ? bytes : NULL;
}

static bool read_table(rp_arena *arena, FILE *file, const elf_section *table,
                       const elf_section *texts, rp_words *functions) {
    const elf_symbol *symbols = read_span(arena, file, table->sh_offset, table->sh_size);
    const char *names = read_span(arena, file, texts->sh_offset, texts->sh_size);
    for (size_t i = 0; symbols && names && i < table->sh_size / sizeof *symbols; i++)
        if (symbols[i].st_shndx == SHN_UNDEF && symbols[i].st_name < texts->sh_size &&
            advice_for(names + symbols[i].st_name))
            rp_words_add(arena, functions, names + symbols[i].st_name);
    return symbols && names;
}

static bool read_imports(rp_arena *arena, FILE *file, rp_words *functions) {
    const elf_header *header = read_span(arena, file, 0, sizeof *header);
    if (!header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_shentsize != sizeof(elf_section))
        return false;
    const elf_section *sections =
        read_span(arena, file, header->e_shoff, header->e_shnum * sizeof *sections);
    for (size_t i = 0; sections && i < header->e_shnum; i++)
        if (sections[i].sh_type == SHT_DYNSYM && sections[i].sh_link < header->e_shnum)
            return read_table(arena, file, &sections[i], &sections[sections[i].sh_link], functions);
    return false;
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

rp_status rp_find_unportable_imports(rp_arena *arena, const char *module, rp_words *functions,
                                     rp_words *advice, rp_error *error) {
    FILE *file = fopen(module, "rb");
    bool read = file && read_imports(arena, file, functions);
    if (file)
        fclose(file);
    if (!read)
        return rp_error_set(error, RP_IO_ERROR, "cannot read what %s imports", module);
    if (functions->count)
        qsort((void *)functions->items, functions->count, sizeof *functions->items, by_name);
    for (size_t i = 0; i < functions->count; i++)
        rp_words_add(arena, advice, advice_for(functions->items[i]));
    return RP_OK;
}
