-- The arena of examples/roguelike, in Lua alone: its types, its start, and its specs.
local board = require "board"
local squares = require "squares"
local xxh64 = require "xxh64"

Component { name = "square", embedded = true, fields = { x = Field.int32, y = Field.int32 } }

Component {
    name = "fighter",
    embedded = true,
    fields = {
        number = Field.int32 { tooltip = "The place in the order of spawning" },
        team = Field.int32 { default = 1 },
        hp = Field.int32 { default = 10 },
        attack = Field.int32 { default = 3 },
    },
}

ActorType { name = "unit", components = { "square", "fighter" } }

Resource {
    name = "arena",
    fields = {
        hero = Field.actor,
        ignore_held_squares = Field.bool { tooltip = "A planted bug, for tools to find" },
    },
}

Event { name = "moved", fields = { x = Field.int32, y = Field.int32 } }
Event { name = "struck", fields = { by = Field.actor, attack = Field.int32 } }
Event { name = "damaged", fields = { loss = Field.int32, hp = Field.int32 } }
Event { name = "slain" }

local no_stacking = Invariant { name = "no_stacking" }

function no_stacking.holds()
    local occupied = {}
    for unit, square in Actors.each("square") do
        local first = squares.claim(occupied, square, unit)
        if first then
            return false, ("both stand on (%d, %d)"):format(square.x, square.y), first, unit
        end
    end
    return true
end

---@return integer? hp Nil once the hero has been removed.
local function hero_hp()
    local hero = Resources.arena.hero
    return hero and hero.alive and hero.fighter.hp or nil
end

-- A fallen hero is removed only in the next turn.
Metric {
    name = "turns_survived",
    first_tick = function()
        return (hero_hp() or 1) <= 0
    end,
}

---The remainder of a number whose top bit is no sign.
---@param value integer
---@param divisor integer
---@return integer
local function unsigned_remainder(value, divisor)
    return ((value >> 1) % divisor * 2 + (value & 1)) % divisor
end

local game = Game { update = { "seek", "melee", "death" }, integer_only = true, frame = board }

-- The scene has placed the hero. The monsters start on the top and bottom rows.
function game.setup()
    local taken, placed, attempt = {}, 0, 0
    while placed < 3 + unsigned_remainder(Tick.seed, 3) do
        local hash = xxh64(attempt, Tick.seed)
        local square = { x = unsigned_remainder(hash, 13) - 6, y = hash >> 32 & 1 == 1 and 6 or -6 }
        if not squares.claim(taken, square, true) then
            placed = placed + 1
            Actors.spawn("unit", { square = square, fighter = { number = placed } })
        end
        attempt = attempt + 1
    end
end

function game.report()
    local hp = hero_hp()
    print(hp and hp > 0 and ("The hero stands with %d hp."):format(hp) or "The hero has fallen.")
    print(("Monsters left: %d."):format(Actors.count("fighter") - (hp and 1 or 0)))
end
