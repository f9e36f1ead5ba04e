// The check that floats give the same bits here as everywhere else.
#include <reprise/detail/arithmetic.h>

#include "base/message.h"
#include "schema/registry.h"

#include <float.h>

static const struct {
    const char *cause, *cure;
} flaws[] = {
    [RP__ARITHMETIC_FAST] = {"fast-math or a part of it", "-fno-fast-math -ffp-contract=off"},
    [RP__ARITHMETIC_EXCESS_PRECISION] = {"excess precision", "-msse2 -mfpmath=sse"},
    [RP__ARITHMETIC_SHORT_CONSTANTS] = {"single-precision constants",
                                        "-fno-single-precision-constant"},
    [RP__ARITHMETIC_CONTRACTED] = {"fused multiply-add", "-ffp-contract=off"},
    [RP__ARITHMETIC_FUSED_VECTORS] = {"fused multiply-add in vectorised code",
                                      "-mno-fma -mno-fma4 -mno-avx512f"},
};

static bool rounds_to_nearest(void) {
    static const volatile float one = 1, minus_one = -1, most_of_a_step = 0.75f * FLT_EPSILON;
    return one + most_of_a_step == 1 + FLT_EPSILON &&
           minus_one - most_of_a_step == -1 - FLT_EPSILON;
}

// Sums, since some processors are slow to multiply subnormal numbers.
static bool keeps_subnormals(void) {
    static const volatile float least = FLT_MIN, larger = 1.5f * FLT_MIN;
    volatile float subnormal = larger - least;
    return subnormal + least == larger;
}

static rp_status check_thread(rp_error *error) {
    if (!rounds_to_nearest())
        return rp_error_set(error, RP_INEXACT_ARITHMETIC,
                            "this thread's rounding mode has been changed, so its floats would "
                            "differ from other machines'; call fesetround(FE_TONEAREST) first");
    if (!keeps_subnormals())
        return rp_error_set(error, RP_INEXACT_ARITHMETIC,
                            "this thread flushes tiny floats to zero, so they would differ from "
                            "other machines'; link the program and its libraries without "
                            "-ffast-math, -Ofast and -funsafe-math-optimizations, or call "
                            "fesetenv(FE_DFL_ENV) first");
    return RP_OK;
}

static rp_status check_files(const rp__probe *probe, rp_error *error) {
    for (; probe; probe = probe->next) {
        rp__arithmetic found = probe->run();
        if (found != RP__ARITHMETIC_EXACT)
            return rp_error_set(error, RP_INEXACT_ARITHMETIC,
                                "%s: it was compiled with %s, so its floats would differ from "
                                "other machines'; end its flags with %s",
                                probe->file, flaws[found].cause, flaws[found].cure);
    }
    return RP_OK;
}

rp_status rp_game_check_arithmetic(rp_game *game, rp_error *error) {
    // Another rounding mode would make a sound file fail its probe. Flushing would not, and a file
    // that was built with fast-math is the likeliest cause of it, so that is the better report.
    if (!atomic_load(&game->probes_passed) && rounds_to_nearest()) {
        rp_status status = check_files(game->probes, error);
        if (status)
            return status;
        atomic_store(&game->probes_passed, true);
    }
    return check_thread(error);
}
