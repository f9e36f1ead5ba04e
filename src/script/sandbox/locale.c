// The C library as Lua sees it: always in the "C" locale, whichever the host has chosen, and with
// one spelling of NaN, whose sign depends on the processor.
#define _XOPEN_SOURCE 700
#include <locale.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// glibc and musl both hand out a static object for this one, so it cannot fail and is not freed.
static locale_t plain_locale(void) {
    return newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

// Lua formats one number at a time.
static int print_number(char *text, size_t size_bytes, const char *format, va_list arguments) {
    locale_t before = uselocale(plain_locale());
    int length;
    if (strchr("aAeEfFgG", format[strlen(format) - 1])) {
        double number = va_arg(arguments, double);
        length = snprintf(text, size_bytes, format, number == number ? number : __builtin_nan(""));
    } else {
        length = vsnprintf(text, size_bytes, format, arguments);
    }
    uselocale(before);
    return length;
}

int rp_diverted_snprintf(char *text, size_t size_bytes, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = print_number(text, size_bytes, format, arguments);
    va_end(arguments);
    return length;
}

int rp_diverted_snprintf_chk(char *text, size_t size_bytes, int checks, size_t room_bytes,
                             const char *format, ...) {
    (void)checks;
    va_list arguments;
    va_start(arguments, format);
    int length =
        print_number(text, size_bytes < room_bytes ? size_bytes : room_bytes, format, arguments);
    va_end(arguments);
    return length;
}

double rp_diverted_strtod(const char *text, char **end) {
    locale_t before = uselocale(plain_locale());
    double number = strtod(text, end);
    uselocale(before);
    return number;
}

const struct lconv *rp_diverted_localeconv(void) {
    static const struct lconv conventions = {.decimal_point = "."};
    return &conventions;
}

// glibc's isalpha, toupper and so on are macros that read these tables.
#ifdef __GLIBC__
const unsigned short **rp_diverted_ctype_b_loc(void) {
    return &plain_locale()->__ctype_b;
}

const int32_t **rp_diverted_ctype_tolower_loc(void) {
    return &plain_locale()->__ctype_tolower;
}

const int32_t **rp_diverted_ctype_toupper_loc(void) {
    return &plain_locale()->__ctype_toupper;
}
#endif
