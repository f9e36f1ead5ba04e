// What the setters of a rotation ask of a quaternion.
#ifndef REPRISE_MATH_ROTATION_H
#define REPRISE_MATH_ROTATION_H

#include <reprise/math.h>

#include <float.h>

// False where rp_quat_normalize would give the identity for want of an answer.
static inline bool rp_can_normalize(rp_quat q) {
    double norm = (double)q.x * q.x + (double)q.y * q.y + (double)q.z * q.z + (double)q.w * q.w;
    return norm > 0 && norm <= DBL_MAX;
}

#endif
