// Walking a macro's arguments. Not API.
// An item is a tuple (KIND, ...), and RP__EACH(m, c, items) gives m_KIND(c, index, ...) for each.
// Lists are padded with (NONE, ) and not counted, which keeps a compiler's error notes shallow.
#ifndef REPRISE_DETAIL_EACH_H
#define REPRISE_DETAIL_EACH_H

#define RP__OPEN(...) __VA_ARGS__
#define RP__FIRST(first, ...) first
#define RP__SECOND(...) RP__SECOND_OF(__VA_ARGS__)
#define RP__SECOND_OF(first, second, ...) second
#define RP__NONE_8 (NONE, ), (NONE, ), (NONE, ), (NONE, ), (NONE, ), (NONE, ), (NONE, ), (NONE, )
#define RP__NONE_64                                                                                \
    RP__NONE_8, RP__NONE_8, RP__NONE_8, RP__NONE_8, RP__NONE_8, RP__NONE_8, RP__NONE_8, RP__NONE_8

#define RP__EACH(m, c, ...) RP__EACH_PADDED(m, c, __VA_ARGS__, RP__NONE_64, RP__NONE_8)
#define RP__EACH_PADDED(...) RP__EACH_64(__VA_ARGS__)
// clang-format off
#define RP__EACH_64(m, c, a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15,    \
                    a16, a17, a18, a19, a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30,     \
                    a31, a32, a33, a34, a35, a36, a37, a38, a39, a40, a41, a42, a43, a44, a45,     \
                    a46, a47, a48, a49, a50, a51, a52, a53, a54, a55, a56, a57, a58, a59, a60,     \
                    a61, a62, a63, extra, ...)                                                     \
    RP__EACH_ONE(m, c, 0, a0) RP__EACH_ONE(m, c, 1, a1) RP__EACH_ONE(m, c, 2, a2)                  \
    RP__EACH_ONE(m, c, 3, a3) RP__EACH_ONE(m, c, 4, a4) RP__EACH_ONE(m, c, 5, a5)                  \
    RP__EACH_ONE(m, c, 6, a6) RP__EACH_ONE(m, c, 7, a7) RP__EACH_ONE(m, c, 8, a8)                  \
    RP__EACH_ONE(m, c, 9, a9) RP__EACH_ONE(m, c, 10, a10) RP__EACH_ONE(m, c, 11, a11)              \
    RP__EACH_ONE(m, c, 12, a12) RP__EACH_ONE(m, c, 13, a13) RP__EACH_ONE(m, c, 14, a14)            \
    RP__EACH_ONE(m, c, 15, a15) RP__EACH_ONE(m, c, 16, a16) RP__EACH_ONE(m, c, 17, a17)            \
    RP__EACH_ONE(m, c, 18, a18) RP__EACH_ONE(m, c, 19, a19) RP__EACH_ONE(m, c, 20, a20)            \
    RP__EACH_ONE(m, c, 21, a21) RP__EACH_ONE(m, c, 22, a22) RP__EACH_ONE(m, c, 23, a23)            \
    RP__EACH_ONE(m, c, 24, a24) RP__EACH_ONE(m, c, 25, a25) RP__EACH_ONE(m, c, 26, a26)            \
    RP__EACH_ONE(m, c, 27, a27) RP__EACH_ONE(m, c, 28, a28) RP__EACH_ONE(m, c, 29, a29)            \
    RP__EACH_ONE(m, c, 30, a30) RP__EACH_ONE(m, c, 31, a31) RP__EACH_ONE(m, c, 32, a32)            \
    RP__EACH_ONE(m, c, 33, a33) RP__EACH_ONE(m, c, 34, a34) RP__EACH_ONE(m, c, 35, a35)            \
    RP__EACH_ONE(m, c, 36, a36) RP__EACH_ONE(m, c, 37, a37) RP__EACH_ONE(m, c, 38, a38)            \
    RP__EACH_ONE(m, c, 39, a39) RP__EACH_ONE(m, c, 40, a40) RP__EACH_ONE(m, c, 41, a41)            \
    RP__EACH_ONE(m, c, 42, a42) RP__EACH_ONE(m, c, 43, a43) RP__EACH_ONE(m, c, 44, a44)            \
    RP__EACH_ONE(m, c, 45, a45) RP__EACH_ONE(m, c, 46, a46) RP__EACH_ONE(m, c, 47, a47)            \
    RP__EACH_ONE(m, c, 48, a48) RP__EACH_ONE(m, c, 49, a49) RP__EACH_ONE(m, c, 50, a50)            \
    RP__EACH_ONE(m, c, 51, a51) RP__EACH_ONE(m, c, 52, a52) RP__EACH_ONE(m, c, 53, a53)            \
    RP__EACH_ONE(m, c, 54, a54) RP__EACH_ONE(m, c, 55, a55) RP__EACH_ONE(m, c, 56, a56)            \
    RP__EACH_ONE(m, c, 57, a57) RP__EACH_ONE(m, c, 58, a58) RP__EACH_ONE(m, c, 59, a59)            \
    RP__EACH_ONE(m, c, 60, a60) RP__EACH_ONE(m, c, 61, a61) RP__EACH_ONE(m, c, 62, a62)            \
    RP__EACH_ONE(m, c, 63, a63)
// clang-format on
#define RP__EACH_ONE(m, c, i, item) RP__EACH_OPENED(m, c, i, RP__OPEN item)
#define RP__EACH_OPENED(...) RP__EACH_CALL(__VA_ARGS__)
#define RP__EACH_CALL(m, c, i, kind, ...) m##_##kind(c, i, __VA_ARGS__)

// A second copy, because a macro cannot expand inside itself.
#define RP__INNER(m, c, ...) RP__INNER_PADDED(m, c, __VA_ARGS__, RP__NONE_64, RP__NONE_8)
#define RP__INNER_PADDED(...) RP__INNER_64(__VA_ARGS__)
// clang-format off
#define RP__INNER_64(m, c, a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15,   \
                     a16, a17, a18, a19, a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30,    \
                     a31, a32, a33, a34, a35, a36, a37, a38, a39, a40, a41, a42, a43, a44, a45,    \
                     a46, a47, a48, a49, a50, a51, a52, a53, a54, a55, a56, a57, a58, a59, a60,    \
                     a61, a62, a63, extra, ...)                                                    \
    RP__INNER_ONE(m, c, 0, a0) RP__INNER_ONE(m, c, 1, a1) RP__INNER_ONE(m, c, 2, a2)               \
    RP__INNER_ONE(m, c, 3, a3) RP__INNER_ONE(m, c, 4, a4) RP__INNER_ONE(m, c, 5, a5)               \
    RP__INNER_ONE(m, c, 6, a6) RP__INNER_ONE(m, c, 7, a7) RP__INNER_ONE(m, c, 8, a8)               \
    RP__INNER_ONE(m, c, 9, a9) RP__INNER_ONE(m, c, 10, a10) RP__INNER_ONE(m, c, 11, a11)           \
    RP__INNER_ONE(m, c, 12, a12) RP__INNER_ONE(m, c, 13, a13) RP__INNER_ONE(m, c, 14, a14)         \
    RP__INNER_ONE(m, c, 15, a15) RP__INNER_ONE(m, c, 16, a16) RP__INNER_ONE(m, c, 17, a17)         \
    RP__INNER_ONE(m, c, 18, a18) RP__INNER_ONE(m, c, 19, a19) RP__INNER_ONE(m, c, 20, a20)         \
    RP__INNER_ONE(m, c, 21, a21) RP__INNER_ONE(m, c, 22, a22) RP__INNER_ONE(m, c, 23, a23)         \
    RP__INNER_ONE(m, c, 24, a24) RP__INNER_ONE(m, c, 25, a25) RP__INNER_ONE(m, c, 26, a26)         \
    RP__INNER_ONE(m, c, 27, a27) RP__INNER_ONE(m, c, 28, a28) RP__INNER_ONE(m, c, 29, a29)         \
    RP__INNER_ONE(m, c, 30, a30) RP__INNER_ONE(m, c, 31, a31) RP__INNER_ONE(m, c, 32, a32)         \
    RP__INNER_ONE(m, c, 33, a33) RP__INNER_ONE(m, c, 34, a34) RP__INNER_ONE(m, c, 35, a35)         \
    RP__INNER_ONE(m, c, 36, a36) RP__INNER_ONE(m, c, 37, a37) RP__INNER_ONE(m, c, 38, a38)         \
    RP__INNER_ONE(m, c, 39, a39) RP__INNER_ONE(m, c, 40, a40) RP__INNER_ONE(m, c, 41, a41)         \
    RP__INNER_ONE(m, c, 42, a42) RP__INNER_ONE(m, c, 43, a43) RP__INNER_ONE(m, c, 44, a44)         \
    RP__INNER_ONE(m, c, 45, a45) RP__INNER_ONE(m, c, 46, a46) RP__INNER_ONE(m, c, 47, a47)         \
    RP__INNER_ONE(m, c, 48, a48) RP__INNER_ONE(m, c, 49, a49) RP__INNER_ONE(m, c, 50, a50)         \
    RP__INNER_ONE(m, c, 51, a51) RP__INNER_ONE(m, c, 52, a52) RP__INNER_ONE(m, c, 53, a53)         \
    RP__INNER_ONE(m, c, 54, a54) RP__INNER_ONE(m, c, 55, a55) RP__INNER_ONE(m, c, 56, a56)         \
    RP__INNER_ONE(m, c, 57, a57) RP__INNER_ONE(m, c, 58, a58) RP__INNER_ONE(m, c, 59, a59)         \
    RP__INNER_ONE(m, c, 60, a60) RP__INNER_ONE(m, c, 61, a61) RP__INNER_ONE(m, c, 62, a62)         \
    RP__INNER_ONE(m, c, 63, a63)
// clang-format on
#define RP__INNER_ONE(m, c, i, item) RP__INNER_OPENED(m, c, i, RP__OPEN item)
#define RP__INNER_OPENED(...) RP__INNER_CALL(__VA_ARGS__)
#define RP__INNER_CALL(m, c, i, kind, ...) m##_##kind(c, i, __VA_ARGS__)

// 1 if there are at most 64 items, else 0.
#define RP__FITS(...) RP__FITS_PADDED(__VA_ARGS__, RP__NONE_64, RP__NONE_8)
#define RP__FITS_PADDED(...) RP__FITS_64(__VA_ARGS__)
#define RP__FITS_64(a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16,     \
                    a17, a18, a19, a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30, a31,     \
                    a32, a33, a34, a35, a36, a37, a38, a39, a40, a41, a42, a43, a44, a45, a46,     \
                    a47, a48, a49, a50, a51, a52, a53, a54, a55, a56, a57, a58, a59, a60, a61,     \
                    a62, a63, extra, ...)                                                          \
    RP__IS_NONE extra
#define RP__IS_NONE(kind, ...) RP__SECOND(RP__IS_NONE_##kind, 0, ~)
#define RP__IS_NONE_NONE ~, 1

// m(name) for each of up to 128 plain names, and m##_TOO_LONG(name) for one more.
#define RP__NAMES(m, ...) RP__NAMES_PADDED(m, __VA_ARGS__, RP__BLANK_48, RP__BLANK_48, RP__BLANK_48)
#define RP__NAMES_PADDED(...) RP__NAMES_1(__VA_ARGS__)
#define RP__BLANK_48                                                                               \
    , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , , ,
// clang-format off
#define RP__NAMES_16(m, a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15)      \
    RP__NAME(m, a0) RP__NAME(m, a1) RP__NAME(m, a2) RP__NAME(m, a3) RP__NAME(m, a4)                \
    RP__NAME(m, a5) RP__NAME(m, a6) RP__NAME(m, a7) RP__NAME(m, a8) RP__NAME(m, a9)                \
    RP__NAME(m, a10) RP__NAME(m, a11) RP__NAME(m, a12) RP__NAME(m, a13) RP__NAME(m, a14)           \
    RP__NAME(m, a15)
// clang-format on
#define RP__NAMES_1(m, a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, ...)  \
    RP__NAMES_16(m, a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15)          \
    RP__NAMES_2(m, __VA_ARGS__)
#define RP__NAMES_2(m, a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, ...)  \
    RP__NAMES_16(m, a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15)          \
    RP__NAMES_3(m, __VA_ARGS__)
#define RP__NAMES_3(m, a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, ...)  \
    RP__NAMES_16(m, a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15)          \
    RP__NAMES_4(m, __VA_ARGS__)
#define RP__NAMES_4(m, a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, ...)  \
    RP__NAMES_16(m, a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15)          \
    RP__NAMES_5(m, __VA_ARGS__)
#define RP__NAMES_5(m, a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, ...)  \
    RP__NAMES_16(m, a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15)          \
    RP__NAMES_6(m, __VA_ARGS__)
#define RP__NAMES_6(m, a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, ...)  \
    RP__NAMES_16(m, a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15)          \
    RP__NAMES_7(m, __VA_ARGS__)
#define RP__NAMES_7(m, a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, ...)  \
    RP__NAMES_16(m, a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15)          \
    RP__NAMES_8(m, __VA_ARGS__)
#define RP__NAMES_8(m, a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, ...)  \
    RP__NAMES_16(m, a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15)          \
    RP__NAME(m##_TOO_LONG, RP__FIRST(__VA_ARGS__))
#define RP__NAME(m, name) RP__NAME_OF(m, name)
#define RP__NAME_OF(m, name) RP__SECOND(RP__IS_BLANK_##name, m, ~)(name)
#define RP__IS_BLANK_ ~, RP__NOTHING
#define RP__NOTHING(...)

#endif
