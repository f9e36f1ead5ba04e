// Inverting and splitting transforms, computed in double and rounded once.
// Products of three floats neither overflow nor vanish in double, so scale needs no special care.
#include <reprise/math.h>

#include "angles.h"

#include <math.h>

typedef struct vector {
    double at[3];
} vector;

static vector widen(rp_vec3 v) {
    return (vector){{v.x, v.y, v.z}};
}

static double dot(vector a, vector b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static vector cross(vector a, vector b) {
    return (vector){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                     a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static vector scaled(vector v, double factor) {
    return (vector){{v.at[0] * factor, v.at[1] * factor, v.at[2] * factor}};
}

static vector combine(vector a, double a_factor, vector b, double b_factor) {
    for (int i = 0; i < 3; i++) {
        a.at[i] = a.at[i] * a_factor + b.at[i] * b_factor;
    }
    return a;
}

// The sum of the sizes of the determinant's six terms, which bounds what rounding does to it.
static double determinant_terms(const vector columns[3]) {
    double sum = 0.0;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        sum += absolute(columns[0].at[i]) * (absolute(columns[1].at[j] * columns[2].at[k]) +
                                             absolute(columns[1].at[k] * columns[2].at[j]));
    }
    return sum;
}

bool rp_affine_inverse(rp_affine m, rp_affine *out) {
    vector columns[3] = {widen(m.x), widen(m.y), widen(m.z)};
    double determinant = dot(columns[0], cross(columns[1], columns[2]));
    if (!(absolute(determinant) > 0x1p-21 * determinant_terms(columns))) {
        return false;
    }
    float rows[3][4];
    for (int i = 0; i < 3; i++) {
        vector row = cross(columns[(i + 1) % 3], columns[(i + 2) % 3]);
        for (int j = 0; j < 4; j++) {
            double value = (j < 3 ? row.at[j] : -dot(row, widen(m.origin))) / determinant;
            if (!(absolute(value) <= FLT_MAX)) {
                return false;
            }
            rows[i][j] = (float)value + 0.0f;
        }
    }
    *out = (rp_affine){{rows[0][0], rows[1][0], rows[2][0]},
                       {rows[0][1], rows[1][1], rows[2][1]},
                       {rows[0][2], rows[1][2], rows[2][2]},
                       {rows[0][3], rows[1][3], rows[2][3]}};
    return true;
}

static vector unit_axis(int index) {
    vector axis = {{0.0, 0.0, 0.0}};
    axis.at[index] = 1.0;
    return axis;
}

// A right-handed frame that follows the longest column, then the next. Where the columns leave a
// choice, it stays near the world's axes.
static void start_frame(const vector columns[3], vector axes[3]) {
    double norms[3];
    int first = 0;
    for (int i = 0; i < 3; i++) {
        norms[i] = dot(columns[i], columns[i]);
        first = norms[i] > norms[first] ? i : first;
    }
    int second = (first + 1) % 3, third = (first + 2) % 3;
    if (norms[third] > norms[second]) {
        second = third;
        third = (first + 1) % 3;
    }
    axes[first] =
        norms[first] > 0.0 ? scaled(columns[first], 1.0 / sqrt(norms[first])) : unit_axis(first);
    vector candidates[3] = {columns[second], unit_axis(second), unit_axis(third)};
    for (int i = 0; i < 3; i++) {
        vector across = combine(candidates[i], 1.0, axes[first], -dot(candidates[i], axes[first]));
        double norm = dot(across, across);
        if (i == 2 || norm > 1e-12 * dot(candidates[i], candidates[i])) {
            axes[second] = scaled(across, 1.0 / sqrt(norm));
            break;
        }
    }
    axes[third] = cross(axes[(third + 1) % 3], axes[(third + 2) % 3]);
}

// The best scale for an axis is its column's projection on it, so the nearest rotation is the one
// with the largest sum of squared projections. This turns axes `i` and `j` in their plane to the
// angle that is best for the two, and returns whether they moved.
static bool improve_pair(const vector columns[3], vector axes[3], int i, int j) {
    double a = dot(columns[i], axes[i]), b = dot(columns[i], axes[j]);
    double c = dot(columns[j], axes[j]), d = -dot(columns[j], axes[i]);
    // Twice the best angle is the angle of (x, y).
    double x = (a * a - b * b) + (c * c - d * d), y = 2.0 * (a * b + c * d);
    double radius = sqrt(x * x + y * y);
    if (radius <= 1e-12 * (a * a + c * c) || (x > 0.0 && absolute(y) <= 1e-9 * x)) {
        return false;
    }
    double cosine = x > 0.0 ? radius + x : y, sine = x > 0.0 ? y : radius - x;
    double length = sqrt(cosine * cosine + sine * sine);
    vector turned = combine(axes[i], cosine / length, axes[j], sine / length);
    axes[j] = combine(axes[j], cosine / length, axes[i], -sine / length);
    axes[i] = turned;
    return true;
}

// Points each axis along its column. If that mirrors the frame, one axis is turned back: one whose
// scale is zero if there is any, and among equals the one that leaves the smallest rotation.
static void choose_signs(const vector columns[3], vector axes[3]) {
    int chosen = 0;
    double lowest = DBL_MAX;
    for (int i = 0; i < 3; i++) {
        double projection = dot(columns[i], axes[i]);
        if (projection < 0.0 || (projection == 0.0 && axes[i].at[i] < 0.0)) {
            axes[i] = scaled(axes[i], -1.0);
        }
        double cost = axes[i].at[i] + (projection == 0.0 ? 0.0 : 4.0);
        if (cost < lowest) {
            lowest = cost;
            chosen = i;
        }
    }
    if (dot(axes[0], cross(axes[1], axes[2])) < 0.0) {
        axes[chosen] = scaled(axes[chosen], -1.0);
    }
}

static rp_quat rotation_of(const vector axes[3]) {
    const double *x = axes[0].at, *y = axes[1].at, *z = axes[2].at;
    // Each row is the quaternion times four times one of its components, so the row with the
    // largest diagonal is the accurate one.
    double rows[4][4] = {
        {1.0 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]},
        {x[1] + y[0], 1.0 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
        {x[2] + z[0], y[2] + z[1], 1.0 - x[0] - y[1] + z[2], x[1] - y[0]},
        {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1.0 + x[0] + y[1] + z[2]},
    };
    int best = 3;
    for (int i = 0; i < 3; i++) {
        best = rows[i][i] > rows[best][best] ? i : best;
    }
    const double *row = rows[best];
    double scale = (row[3] < 0.0 ? -0.5 : 0.5) / sqrt(row[best]);
    return rp_quat_normalize((rp_quat){(float)(row[0] * scale), (float)(row[1] * scale),
                                       (float)(row[2] * scale), (float)(row[3] * scale)});
}

void rp_affine_to_trs(rp_affine m, rp_vec3 *position, rp_quat *rotation, rp_vec3 *scale) {
    vector columns[3] = {widen(m.x), widen(m.y), widen(m.z)}, axes[3];
    if (!is_finite(dot(columns[0], columns[0]) + dot(columns[1], columns[1]) +
                   dot(columns[2], columns[2]))) {
        for (int i = 0; i < 3; i++) {
            columns[i] = unit_axis(i);
        }
    }
    start_frame(columns, axes);
    bool moved = true;
    for (int sweep = 0; moved && sweep < 32; sweep++) {
        moved = false;
        for (int i = 0; i < 3; i++) {
            moved |= improve_pair(columns, axes, i, (i + 1) % 3);
        }
    }
    choose_signs(columns, axes);
    if (position) {
        *position = m.origin;
    }
    if (rotation) {
        *rotation = rotation_of(axes);
    }
    if (scale) {
        *scale = (rp_vec3){(float)dot(columns[0], axes[0]) + 0.0f,
                           (float)dot(columns[1], axes[1]) + 0.0f,
                           (float)dot(columns[2], axes[2]) + 0.0f};
    }
}
