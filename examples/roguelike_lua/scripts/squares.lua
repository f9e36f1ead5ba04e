-- The squares of the arena.
local squares = {}

---@alias Square { x: integer, y: integer }

---@param a Square
---@param b Square
---@return integer
function squares.distance(a, b)
    return math.max(math.abs(a.x - b.x), math.abs(a.y - b.y))
end

---Gives a square to `claimant`, unless another has it. Returns that other.
---@generic T
---@param claims table<integer, T>
---@param square Square
---@param claimant T
---@return T?
function squares.claim(claims, square, claimant)
    local key = (square.x << 32) + square.y
    local other = claims[key]
    claims[key] = other or claimant
    return other
end

return squares
