// Quaternions and Euler angles, computed in double and rounded once. No result holds a -0.
#include <reprise/math.h>

#include "angles.h"

#include <math.h>

#define DEGREES_PER_RADIAN (180 / PI)
#define SQRT_HALF 0.70710678118654752440

// Rounding a quaternion to float turns it by at most 6.9e-6 degrees, which is less than half of
// this step. So an angle that is a multiple of the step is read back exactly.
#define STEP_DEGREES 0x1p-16

static const rp_quat identity = {0.0f, 0.0f, 0.0f, 1.0f};

typedef struct sine_cosine {
    double sin, cos;
} sine_cosine;

// Takes whole turns off a finite angle without rounding.
static double within_one_turn(double degrees) {
    int doublings = 0;
    for (; absolute(degrees) >= 0x1p62; doublings++) {
        degrees *= 0.5;
    }
    int64_t whole = (int64_t)degrees;
    double fraction = degrees - (double)whole;
    for (whole %= 360; doublings > 0; doublings--) {
        whole = whole * 2 % 360;
    }
    return (double)whole + fraction;
}

// Exact at multiples of 90 degrees, and equal in size halfway between, so that products cancel.
static sine_cosine sine_cosine_of(double degrees) {
    degrees = is_finite(degrees) ? within_one_turn(degrees) : 0.0;
    double quarters = nearest_whole(degrees / 90.0);
    double rest = degrees - quarters * 90.0;
    double s = small_sine(rest * (PI / 180)), c = small_cosine(rest * (PI / 180));
    if (absolute(rest) == 45.0) {
        s = rest < 0.0 ? -SQRT_HALF : SQRT_HALF;
        c = SQRT_HALF;
    }
    double sines[5] = {s, c, -s, -c, s};
    uint32_t quadrant = (uint32_t)(int32_t)quarters % 4;
    return (sine_cosine){sines[quadrant], sines[quadrant + 1]};
}

// Adding zero turns -0 into 0.
static rp_quat round_quat(double x, double y, double z, double w) {
    return (rp_quat){(float)x + 0.0f, (float)y + 0.0f, (float)z + 0.0f, (float)w + 0.0f};
}

static double dot(rp_quat a, rp_quat b) {
    return ((double)a.x * b.x + (double)a.y * b.y) + ((double)a.z * b.z + (double)a.w * b.w);
}

rp_quat rp_quat_normalize(rp_quat q) {
    double norm = dot(q, q);
    // Rescaling what is already as near as floats get would only stir the last bits, and an
    // Euler angle that passed through here would no longer be read back exactly.
    if (absolute(norm - 1.0) <= 0x1p-22) {
        return round_quat(q.x, q.y, q.z, q.w);
    }
    if (norm == 0.0 || !is_finite(norm)) {
        return identity;
    }
    double scale = 1.0 / sqrt(norm);
    return round_quat(q.x * scale, q.y * scale, q.z * scale, q.w * scale);
}

rp_quat rp_quat_from_axis_angle(rp_vec3 axis, float radians) {
    double norm = (double)axis.x * axis.x + (double)axis.y * axis.y + (double)axis.z * axis.z;
    if (norm == 0.0 || !is_finite(norm)) {
        return identity;
    }
    sine_cosine half = sine_cosine_of(radians * (DEGREES_PER_RADIAN / 2));
    double scale = half.sin / sqrt(norm);
    return round_quat(axis.x * scale, axis.y * scale, axis.z * scale, half.cos);
}

rp_quat rp_quat_slerp(rp_quat a, rp_quat b, float t) {
    a = rp_quat_normalize(a);
    b = rp_quat_normalize(b);
    if (t == 0.0f || !is_finite(t)) {
        return a;
    }
    if (t == 1.0f) {
        return b;
    }
    // The part of `b` at right angles to `a` gives the direction of travel. Unlike an arc cosine
    // of the dot product, it stays accurate when the two are close.
    double along = dot(a, b) / dot(a, a);
    double x = b.x - along * a.x, y = b.y - along * a.y;
    double z = b.z - along * a.z, w = b.w - along * a.w;
    double across = sqrt((x * x + y * y) + (z * z + w * w));
    if (across == 0.0) {
        return a;
    }
    double whole_way = first_quadrant_angle(across, absolute(along)) * DEGREES_PER_RADIAN;
    sine_cosine turn = sine_cosine_of(whole_way * t);
    double scale = (along < 0.0 ? -turn.sin : turn.sin) / across;
    return round_quat(a.x * turn.cos + x * scale, a.y * turn.cos + y * scale,
                      a.z * turn.cos + z * scale, a.w * turn.cos + w * scale);
}

rp_quat rp_quat_from_euler(rp_vec3 degrees) {
    sine_cosine pitch = sine_cosine_of(degrees.x * 0.5);
    sine_cosine yaw = sine_cosine_of(degrees.y * 0.5);
    sine_cosine roll = sine_cosine_of(degrees.z * 0.5);
    double x = yaw.cos * pitch.sin, y = yaw.sin * pitch.cos;
    double z = -yaw.sin * pitch.sin, w = yaw.cos * pitch.cos;
    return round_quat(x * roll.cos + y * roll.sin, y * roll.cos - x * roll.sin,
                      z * roll.cos + w * roll.sin, w * roll.cos - z * roll.sin);
}

// Rounds an angle to a multiple of `step`, then to whole thousandths if one is less than a step
// away, so that 33.3 is read back as written. The result is in (-180, 180], and any angle less than
// half a step from it gives the same result again.
static float snap(double degrees, double step) {
    degrees -= 360.0 * nearest_whole(degrees / 360.0);
    double multiple = nearest_whole(degrees / step) * step;
    float decimal = (float)(nearest_whole(multiple * 1000.0) / 1000.0);
    float snapped =
        step < 0.00025 && absolute(decimal - multiple) < step ? decimal : (float)multiple;
    return snapped == -180.0f ? 180.0f : snapped + 0.0f;
}

// Toward the poles, the error in roll grows as 1 / cos(pitch), and the step must stay above twice
// that error. Every step divides 90, so right angles stay exact.
static double roll_step(double cos_pitch) {
    double step = STEP_DEGREES;
    while (step * cos_pitch < 0.9 * STEP_DEGREES && step < 90.0) {
        step *= step < 2.0 ? 2.0 : step == 2.0 ? 5.0 : 3.0;
    }
    return step;
}

rp_vec3 rp_quat_to_euler(rp_quat q) {
    if (dot(q, q) == 0.0 || !is_finite(dot(q, q))) {
        q = identity;
    }
    // Sums and differences of the components form two plane vectors. "Up" vanishes at pitch -90 and
    // has the angle (yaw - roll) / 2; "down" vanishes at pitch 90 and has (yaw + roll) / 2.
    double up_x = (double)q.w + q.x, up_y = (double)q.y - q.z;
    double down_x = (double)q.w - q.x, down_y = (double)q.y + q.z;
    double up = sqrt(up_x * up_x + up_y * up_y), down = sqrt(down_x * down_x + down_y * down_y);
    double half_difference = angle_of(up_y, up_x) * DEGREES_PER_RADIAN;
    double half_sum = angle_of(down_y, down_x) * DEGREES_PER_RADIAN;

    rp_vec3 angles;
    angles.x = snap(first_quadrant_angle(up, down) * (2 * DEGREES_PER_RADIAN) - 90.0, STEP_DEGREES);
    sine_cosine pitch = sine_cosine_of(angles.x);
    double roll = half_sum - half_difference;
    angles.z = pitch.cos == 0.0 ? 0.0f : snap(roll, roll_step(pitch.cos));

    // The roll axis leans onto the yaw axis by sin(pitch), so yaw makes up for the rounding of
    // roll.
    double rounding = angles.z - roll;
    rounding -= 360.0 * nearest_whole(rounding / 360.0);
    angles.y = snap(half_sum + half_difference + pitch.sin * rounding, STEP_DEGREES);
    return angles;
}
