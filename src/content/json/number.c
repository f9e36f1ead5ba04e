// Decimal conversion. The hard cases go to the C library, but never with a decimal point: it reads
// only `123e-2`, and only the digits of what it prints are used. So no locale has any effect.
#include "content/json/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXACT_POWERS = 22, HUGE_EXPONENT = 1000000000, FIXED_BITS = 24 };

static const double powers_of_ten[EXACT_POWERS + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

static bool spells(const char *at, const char *end, const char *word) {
    for (; at < end && *word; at++, word++)
        if ((*at | 0x20) != *word)
            return false;
    return at == end && !*word;
}

static bool parse_exponent(const char *at, const char *end, int *exponent) {
    bool negative = at < end && *at == '-';
    at += at < end && (*at == '-' || *at == '+');
    int64_t value = 0;
    if (at == end)
        return false;
    for (; at < end && is_digit(*at); at++) {
        value = value * 10 + (*at - '0');
        value = value < HUGE_EXPONENT ? value : HUGE_EXPONENT;
    }
    *exponent += (int)(negative ? -value : value);
    return at == end;
}

// Returns where the digits and their point end, or null if there is no digit.
static const char *parse_digits(const char *at, const char *end, rp_decimal *decimal) {
    bool point = false, any = false;
    for (; at < end && (is_digit(*at) || (*at == '.' && !point)); at++) {
        if (*at == '.') {
            point = true;
            continue;
        }
        any = true;
        decimal->exponent -= point;
        if (decimal->count == RP_DECIMAL_DIGITS) {
            decimal->exponent++;
            if (*at != '0')
                decimal->digits[RP_DECIMAL_DIGITS - 1] = '1';
        } else if (decimal->count || *at != '0') {
            decimal->digits[decimal->count++] = *at;
        }
    }
    return any ? at : NULL;
}

bool rp_decimal_parse(const char *text, size_t size_bytes, rp_decimal *decimal) {
    const char *at = text, *end = text + size_bytes;
    while (at < end && (*at == ' ' || *at == '\t'))
        at++;
    while (at < end && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    decimal->negative = at < end && *at == '-';
    at += at < end && (*at == '-' || *at == '+');
    decimal->form = RP_DECIMAL_FINITE;
    decimal->count = decimal->exponent = 0;
    const char *rest = parse_digits(at, end, decimal);
    if (!rest) {
        decimal->form = spells(at, end, "nan") ? RP_DECIMAL_NAN : RP_DECIMAL_INFINITE;
        return decimal->form == RP_DECIMAL_NAN || spells(at, end, "infinity") ||
               spells(at, end, "inf");
    }
    if (rest < end && ((*rest | 0x20) != 'e' || !parse_exponent(rest + 1, end, &decimal->exponent)))
        return false;
    for (; decimal->count && decimal->digits[decimal->count - 1] == '0'; decimal->count--)
        decimal->exponent++;
    if (!decimal->count)
        decimal->exponent = 0;
    return true;
}

// Digit 0 is the first; those outside `digits` are zero.
static unsigned digit_at(const rp_decimal *decimal, int index) {
    return index >= 0 && index < decimal->count ? (unsigned)(decimal->digits[index] - '0') : 0;
}

static bool leading_digits(const rp_decimal *decimal, int count, uint64_t *value) {
    *value = 0;
    for (int i = 0; i < count; i++)
        if (__builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, digit_at(decimal, i), value))
            return false;
    return true;
}

static bool apply_sign(bool negative, uint64_t magnitude, int64_t *value) {
    if (magnitude > (uint64_t)INT64_MAX + negative)
        return false;
    *value = (int64_t)(negative ? 0 - magnitude : magnitude);
    return true;
}

bool rp_decimal_to_signed(const rp_decimal *decimal, int64_t *value) {
    uint64_t magnitude;
    return rp_decimal_is_whole(decimal) &&
           leading_digits(decimal, decimal->count + decimal->exponent, &magnitude) &&
           apply_sign(decimal->negative, magnitude, value);
}

bool rp_decimal_to_unsigned(const rp_decimal *decimal, uint64_t *value) {
    return rp_decimal_is_whole(decimal) && !(decimal->negative && decimal->count) &&
           leading_digits(decimal, decimal->count + decimal->exponent, value);
}

bool rp_decimal_to_fixed(const rp_decimal *decimal, rp_fixed *value) {
    int point = decimal->count + decimal->exponent;
    uint64_t whole, half_steps = 0;
    if (decimal->form != RP_DECIMAL_FINITE || !leading_digits(decimal, point, &whole) ||
        whole > UINT64_C(1) << (63 - FIXED_BITS))
        return false;
    // A half step has 25 decimal places, so later ones cannot change how many fit.
    for (int i = point + FIXED_BITS; i >= point; i--)
        half_steps = (((uint64_t)digit_at(decimal, i) << (FIXED_BITS + 1)) + half_steps) / 10;
    return apply_sign(decimal->negative, (whole << FIXED_BITS) + (half_steps + 1) / 2, &value->raw);
}

static double scaled(double value, int exponent) {
    return exponent < 0 ? value / powers_of_ten[-exponent] : value * powers_of_ten[exponent];
}

// One operation on two exact doubles rounds correctly. Rounding that again to a float does too,
// unless the double lies exactly halfway between two floats.
static bool convert_quickly(uint64_t digits, int exponent, bool single, double *value) {
    if (digits > UINT64_C(1) << 53 || abs(exponent) > EXACT_POWERS)
        return false;
    *value = scaled((double)digits, exponent);
    if (!single)
        return true;
    uint64_t bits;
    memcpy(&bits, value, sizeof bits);
    *value = (float)*value;
    return (bits & 0x1fffffff) != 0x10000000;
}

static double convert_slowly(const char *digits, int count, int exponent, bool single) {
    char text[RP_DECIMAL_DIGITS + 16];
    snprintf(text, sizeof text, "%.*se%d", count, digits, exponent);
    return single ? strtof(text, NULL) : strtod(text, NULL);
}

static bool convert(const rp_decimal *decimal, bool single, double *value) {
    uint64_t digits;
    if (decimal->form == RP_DECIMAL_NAN) {
        *value = NAN;
        return true;
    }
    if (decimal->form == RP_DECIMAL_INFINITE)
        *value = INFINITY;
    else if (!leading_digits(decimal, decimal->count, &digits) ||
             !convert_quickly(digits, decimal->exponent, single, value))
        *value = convert_slowly(decimal->digits, decimal->count, decimal->exponent, single);
    if (decimal->negative)
        *value = -*value;
    return decimal->form == RP_DECIMAL_INFINITE || !isinf(*value);
}

bool rp_decimal_to_double(const rp_decimal *decimal, double *value) {
    return convert(decimal, false, value);
}

bool rp_decimal_to_float(const rp_decimal *decimal, float *value) {
    double exact;
    bool fits = convert(decimal, true, &exact);
    *value = (float)exact;
    return fits;
}

// Returns the end of the digits, which get no terminator.
static char *put_digits(char *at, uint64_t value, int least_count) {
    char reversed[20];
    int count = 0;
    for (; value || count < least_count; value /= 10)
        reversed[count++] = (char)('0' + value % 10);
    while (count)
        *at++ = reversed[--count];
    return at;
}

rp_number_text rp_format_unsigned(uint64_t value) {
    rp_number_text result = {""};
    put_digits(result.text, value, 1);
    return result;
}

rp_number_text rp_format_signed(int64_t value) {
    rp_number_text result = {"-"};
    put_digits(result.text + (value < 0), value < 0 ? 0 - (uint64_t)value : (uint64_t)value, 1);
    return result;
}

rp_number_text rp_format_fixed(rp_fixed value) {
    uint64_t magnitude = value.raw < 0 ? 0 - (uint64_t)value.raw : (uint64_t)value.raw;
    uint64_t steps = magnitude % RP_FIXED_SCALE;
    rp_number_text result = {"-"};
    char *at = put_digits(result.text + (value.raw < 0), magnitude >> FIXED_BITS, 1);
    // Eight places are finer than a step, so the search ends by then.
    uint64_t scale = 10;
    for (int places = 1; steps; places++, scale *= 10) {
        uint64_t digits = (steps * scale + RP_FIXED_SCALE / 2) >> FIXED_BITS;
        if (((digits << FIXED_BITS) + scale / 2) / scale == steps) {
            *at = '.';
            put_digits(at + 1, digits, places);
            break;
        }
    }
    return result;
}

typedef struct short_decimal {
    uint64_t digits;
    int exponent;
} short_decimal;

// The decimal of `count` digits that is nearest to the positive `value`.
static short_decimal nearest_decimal(double value, int count) {
    if (count <= DBL_DIG && value >= 1e-7 && value < 1e22) {
        int leading = 0;
        while (value >= scaled(1, leading + 1))
            leading++;
        while (value < scaled(1, leading))
            leading--;
        int exponent = leading + 1 - count;
        return (short_decimal){(uint64_t)(scaled(value, -exponent) + 0.5), exponent};
    }
    char text[64];
    snprintf(text, sizeof text, "%.*e", count - 1, value);
    short_decimal result = {0, 1 - count};
    const char *mark = strrchr(text, 'e');
    parse_exponent(mark + 1, mark + strlen(mark), &result.exponent);
    result.digits = (uint64_t)(text[0] - '0');
    for (const char *at = mark - (count - 1); at < mark; at++)
        result.digits = result.digits * 10 + (uint64_t)(*at - '0');
    return result;
}

static bool reads_back(short_decimal decimal, bool single, double value) {
    double read;
    if (!convert_quickly(decimal.digits, decimal.exponent, single, &read)) {
        char digits[20];
        int count = (int)(put_digits(digits, decimal.digits, 1) - digits);
        read = convert_slowly(digits, count, decimal.exponent, single);
    }
    return read == value;
}

static short_decimal shortest_decimal(double value, bool single) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    // Any shorter form of a normal number shows as zeros at the end of its first *_DIG digits.
    int count = value < (single ? FLT_MIN : DBL_MIN) ? 1 : single ? FLT_DIG : DBL_DIG;
    for (;; count++) {
        short_decimal decimal = nearest_decimal(value, count);
        if (count == DBL_DECIMAL_DIG || reads_back(decimal, single, value))
            return decimal;
        // A power of two is twice as far from its neighbour above as from the one below.
        decimal.digits++;
        if (bits << 12 == 0 && reads_back(decimal, single, value))
            return decimal;
    }
}

static void put_decimal(char *at, short_decimal decimal) {
    for (; decimal.digits % 10 == 0; decimal.digits /= 10)
        decimal.exponent++;
    char digits[20];
    int count = (int)(put_digits(digits, decimal.digits, 1) - digits);
    int point = count + decimal.exponent;
    // Longer whole numbers would look like exact integers to other readers.
    bool plain = point > -6 && point <= 15;
    int before = plain ? point : 1;
    for (int i = before > 0 ? 0 : before - 1; i < count || i < before; i++) {
        if (i == before)
            *at++ = '.';
        *at++ = (char)(i >= 0 && i < count ? digits[i] : '0');
    }
    if (!plain) {
        *at++ = 'e';
        if (point < 1)
            *at++ = '-';
        put_digits(at, (uint64_t)abs(point - 1), 1);
    }
}

static rp_number_text format_real(double value, bool single) {
    if (isnan(value))
        return (rp_number_text){"NaN"};
    if (isinf(value))
        return value < 0 ? (rp_number_text){"-Infinity"} : (rp_number_text){"Infinity"};
    if (value == 0)
        return signbit(value) ? (rp_number_text){"-0.0"} : (rp_number_text){"0"};
    rp_number_text result = {"-"};
    put_decimal(result.text + (value < 0), shortest_decimal(fabs(value), single));
    return result;
}

rp_number_text rp_format_float(float value) {
    return format_real(value, true);
}

rp_number_text rp_format_double(double value) {
    return format_real(value, false);
}
