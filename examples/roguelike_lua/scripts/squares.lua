-- The squares of the arena.
local squares = {}

---@alias Square { x: integer, y: integer }

---@param a Square
---@param b Square
---@return integer
function squares.distance(a, b)
    return math.max(math.abs(a.x - b.x), math.abs(a.y - b.y))
end

---Adds a square to a set. Returns false if it was there already.
---@param set table<integer, true>
---@param square Square
---@return boolean
function squares.claim(set, square)
    local key = (square.x << 32) + square.y
    local free = not set[key]
    set[key] = true
    return free
end

return squares
