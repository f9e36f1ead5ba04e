-- XXH64 of one 64-bit number, which is all that the arena needs of that hash. Lua's integers wrap
-- around as the hash requires.
local PRIME_1 <const> = 0x9E3779B185EBCA87
local PRIME_2 <const> = 0xC2B2AE3D27D4EB4F
local PRIME_3 <const> = 0x165667B19E3779F9
local PRIME_4 <const> = 0x85EBCA77C2B2AE63
local PRIME_5 <const> = 0x27D4EB2F165667C5

---@param value integer
---@param bits integer
---@return integer
local function rotate_left(value, bits)
    return value << bits | value >> (64 - bits)
end

---The hash of the 8 little-endian bytes of `value`.
---@param value integer
---@param seed integer
---@return integer
return function(value, seed)
    local hash = (seed + PRIME_5 + 8) ~ rotate_left(value * PRIME_2, 31) * PRIME_1
    hash = rotate_left(hash, 27) * PRIME_1 + PRIME_4
    hash = (hash ~ hash >> 33) * PRIME_2
    hash = (hash ~ hash >> 29) * PRIME_3
    return hash ~ hash >> 32
end
