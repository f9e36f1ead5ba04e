// The parts of `math`, and the operator `^`, that would otherwise come from the C library.
// They give the bits that C gameplay gets from reprise/math.h, and so have a float's precision.
// Numbers beyond a float's range are scaled into it first.
#include "script/sandbox/parts.h"

#include <reprise/math.h>

#include <float.h>
#include <math.h>

#define LN_2 0.69314718055994530942
#define FULL_TURN 6.28318530717958647693

static bool is_beyond_float(double x) {
    return x != 0 && isfinite(x) && (fabs(x) < FLT_MIN || fabs(x) > FLT_MAX);
}

static double scaled_logarithm(double x) {
    int exponent;
    double mantissa = frexp(x, &exponent);
    return rp_log((float)mantissa) + exponent * LN_2;
}

static double logarithm(double x) {
    return is_beyond_float(x) ? scaled_logarithm(x) : rp_log((float)x);
}

static double exponential(double x) {
    if (fabs(x) > 87 && fabs(x) < 800) {
        double doublings = floor(x / LN_2);
        return ldexp(rp_exp((float)(x - doublings * LN_2)), (int)doublings);
    }
    return rp_exp((float)x);
}

// If the result fits a double exactly, so does every product on the way to it.
static double whole_power(double base, uint64_t exponent) {
    double result = 1;
    for (; exponent; exponent >>= 1) {
        if (exponent & 1)
            result *= base;
        base *= base;
    }
    return result;
}

double rp_diverted_pow(double base, double exponent) {
    if (exponent == floor(exponent)) {
        // Anything larger is even, and is past where every power but that of 1 is 0 or infinite.
        uint64_t count = fabs(exponent) < 0x1p63 ? (uint64_t)fabs(exponent) : UINT64_C(1) << 63;
        double power = whole_power(base, count);
        if (exponent >= 0)
            return power;
        return isinf(power) ? whole_power(1 / base, count) : 1 / power;
    }
    if (exponent == 0.5 && base > 0)
        return sqrt(base);
    // As a float, the exponent might become whole.
    if (base < 0 && isfinite(base))
        return NAN;
    if (isnan(exponent) || base == 0 || !isfinite(base))
        return rp_pow((float)fabs(base), isnan(exponent) ? NAN : exponent > 0 ? 1.0f : -1.0f);
    float power = rp_pow((float)base, (float)exponent);
    return isnormal(power) && !is_beyond_float(base) ? power
                                                     : exponential(exponent * logarithm(base));
}

static float angle_argument(lua_State *lua) {
    double radians = luaL_checknumber(lua, 1);
    return (float)(fabs(radians) > FLT_MAX ? fmod(radians, FULL_TURN) : radians);
}

static int give(lua_State *lua, double result) {
    lua_pushnumber(lua, result);
    return 1;
}

static int math_sin(lua_State *lua) {
    return give(lua, rp_sin(angle_argument(lua)));
}

static int math_cos(lua_State *lua) {
    return give(lua, rp_cos(angle_argument(lua)));
}

static int math_tan(lua_State *lua) {
    return give(lua, rp_tan(angle_argument(lua)));
}

static int math_asin(lua_State *lua) {
    return give(lua, rp_asin((float)luaL_checknumber(lua, 1)));
}

static int math_acos(lua_State *lua) {
    return give(lua, rp_acos((float)luaL_checknumber(lua, 1)));
}

static int math_atan(lua_State *lua) {
    double y = luaL_checknumber(lua, 1), x = luaL_optnumber(lua, 2, 1);
    double larger = fabs(y) > fabs(x) ? fabs(y) : fabs(x);
    if (is_beyond_float(larger)) {
        y /= larger;
        x /= larger;
    }
    return give(lua, rp_atan2((float)y, (float)x));
}

static int math_exp(lua_State *lua) {
    return give(lua, exponential(luaL_checknumber(lua, 1)));
}

// Scripts count digits and bits by rounding this down, so it is exact at each whole power, and on
// the right side of it nearby.
static double logarithm_to_base(double x, double base) {
    double result = logarithm(x) / logarithm(base), whole = floor(result + 0.5);
    if (!isfinite(result) || base < 1)
        return result;
    double power = rp_diverted_pow(base, whole);
    if (x == power)
        return whole;
    if (x < power ? result >= whole : result <= whole)
        return nextafter(whole, x < power ? -INFINITY : INFINITY);
    return result;
}

static int math_log(lua_State *lua) {
    double x = luaL_checknumber(lua, 1);
    return give(lua, lua_isnoneornil(lua, 2) ? logarithm(x)
                                             : logarithm_to_base(x, luaL_checknumber(lua, 2)));
}

static uint64_t draw(lua_State *lua) {
    rp_sandbox *sandbox = rp_sandbox_of(lua);
    rp_sandbox_spend(lua, 1);
    if (sandbox->draw)
        return sandbox->draw(sandbox);
    return (uint64_t)luaL_error(lua, "there are no random numbers here");
}

static uint64_t draw_up_to(lua_State *lua, uint64_t greatest) {
    uint64_t bits = draw(lua);
    if (greatest == UINT64_MAX)
        return bits;
    // The last, partial run of values would favour the low ones.
    uint64_t count = greatest + 1;
    while (bits - bits % count > UINT64_MAX - greatest)
        bits = draw(lua);
    return bits % count;
}

static int math_random(lua_State *lua) {
    int arguments = lua_gettop(lua);
    if (arguments == 0)
        return give(lua, (double)(draw(lua) >> 11) * 0x1p-53);
    if (arguments > 2)
        return luaL_error(lua, "math.random takes at most two arguments");
    lua_Integer low = arguments == 2 ? luaL_checkinteger(lua, 1) : 1;
    lua_Integer high = luaL_checkinteger(lua, arguments);
    if (arguments == 1 && high == 0) {
        low = LUA_MININTEGER;
        high = LUA_MAXINTEGER;
    }
    luaL_argcheck(lua, low <= high, arguments, "interval is empty");
    uint64_t chosen = (uint64_t)low + draw_up_to(lua, (uint64_t)high - (uint64_t)low);
    lua_pushinteger(lua, (lua_Integer)chosen);
    return 1;
}

void rp_sandbox_add_maths(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"acos", math_acos}, {"asin", math_asin}, {"atan", math_atan},     {"cos", math_cos},
        {"exp", math_exp},   {"log", math_log},   {"random", math_random}, {"sin", math_sin},
        {"tan", math_tan},   {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
