// Numbers to and from decimal text: exact, and the same in every locale.
#ifndef REPRISE_CONTENT_NUMBER_H
#define REPRISE_CONTENT_NUMBER_H

#include <reprise/fixed.h>

// No more digits than this can affect how a double rounds, if one stands in for all the rest.
enum { RP_DECIMAL_DIGITS = 780 };

// The number digits * 10^exponent, with no zero at either end of `digits`.
typedef struct rp_decimal {
    enum { RP_DECIMAL_FINITE, RP_DECIMAL_INFINITE, RP_DECIMAL_NAN } form;
    bool negative;
    int count;
    int exponent;
    char digits[RP_DECIMAL_DIGITS];
} rp_decimal;

// Accepts JSON's numbers, and also `+1`, `.5`, `5.`, `007`, `NaN`, `Infinity` and blanks around.
bool rp_decimal_parse(const char *text, size_t size_bytes, rp_decimal *decimal);

static inline bool rp_decimal_is_whole(const rp_decimal *decimal) {
    return decimal->form == RP_DECIMAL_FINITE && decimal->exponent >= 0;
}

// Each rounds once, to nearest, and returns false if the number is too large for the type.
// The integer forms also refuse a fraction.
bool rp_decimal_to_signed(const rp_decimal *decimal, int64_t *value);
bool rp_decimal_to_unsigned(const rp_decimal *decimal, uint64_t *value);
bool rp_decimal_to_float(const rp_decimal *decimal, float *value);
bool rp_decimal_to_double(const rp_decimal *decimal, double *value);
bool rp_decimal_to_fixed(const rp_decimal *decimal, rp_fixed *value);

typedef struct rp_number_text {
    char text[40];
} rp_number_text;

// The shortest text that reads back as the same value: a JSON number, `NaN`, `Infinity` or
// `-Infinity`.
rp_number_text rp_format_signed(int64_t value);
rp_number_text rp_format_unsigned(uint64_t value);
rp_number_text rp_format_float(float value);
rp_number_text rp_format_double(double value);
rp_number_text rp_format_fixed(rp_fixed value);

#endif
