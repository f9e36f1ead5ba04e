-- The arena of examples/roguelike, in Lua alone: its types, its start, and the referee who watches
-- each turn without taking part.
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

-- What has happened so far. The rules never read it.
Resource {
    name = "record",
    state = {
        damaged_events = Field.uint32,
        slain_events = Field.uint32,
        turns_survived = Field.optional { of = Field.uint64 },
    },
}

-- Runs in the late phase, when the turn's commands have committed.
local referee = System { name = "referee", reads = { "arena", "square", "fighter" }, writes = { "record" } }

function referee.run()
    local occupied = {}
    for _, square in Actors.each("square") do
        if not squares.claim(occupied, square) then
            error(("no_stacking: two units stand on (%d, %d)"):format(square.x, square.y))
        end
    end

    -- A fallen hero is removed in the next turn, so this holds at most once.
    local hero = Resources.arena.hero
    if hero.alive and hero.fighter.hp <= 0 then
        Resources.record.state.turns_survived = Tick.number
    end
end

---The remainder of a number whose top bit is no sign.
---@param value integer
---@param divisor integer
---@return integer
local function unsigned_remainder(value, divisor)
    return ((value >> 1) % divisor * 2 + (value & 1)) % divisor
end

local game = Game { update = { "seek", "melee", "death" }, late_update = { "referee" }, integer_only = true }

-- The scene has placed the hero. The monsters start on the top and bottom rows.
function game.setup()
    local taken, placed, attempt = {}, 0, 0
    while placed < 3 + unsigned_remainder(Tick.seed, 3) do
        local hash = xxh64(attempt, Tick.seed)
        local square = { x = unsigned_remainder(hash, 13) - 6, y = hash >> 32 & 1 == 1 and 6 or -6 }
        if squares.claim(taken, square) then
            placed = placed + 1
            Actors.spawn("unit", { square = square, fighter = { number = placed } })
        end
        attempt = attempt + 1
    end
end

function game.report()
    local record, hero = Resources.record.state, Resources.arena.hero
    if record.turns_survived then
        print(("The hero fell in turn %d."):format(record.turns_survived))
    elseif hero.alive then
        print(("The hero stands with %d hp."):format(hero.fighter.hp))
    end
    local monsters = Actors.count("fighter") - (hero.alive and 1 or 0)
    print(("Monsters left: %d. Damaged events: %d. Slain events: %d."):format(
        monsters, record.damaged_events, record.slain_events))
end
