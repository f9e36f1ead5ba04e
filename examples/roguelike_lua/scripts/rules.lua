-- The three systems of a turn. They change units only by queued commands, which commit after the
-- third, so all of them see the arena as it was when the turn began.
local squares = require "squares"

---@param value integer
---@return integer
local function sign(value)
    return value > 0 and 1 or value < 0 and -1 or 0
end

local seek = System { name = "seek", reads = { "arena", "square", "fighter" } }

function seek.run()
    local arena = Resources.arena
    if not arena.hero.alive then
        return
    end
    local goal, held = arena.hero.square, {}
    for _, square in Actors.each("square") do
        squares.claim(held, square)
    end

    -- The hero is at no distance from the goal, and so stays put.
    for unit, square, fighter in Actors.each("square", "fighter") do
        if fighter.hp > 0 and squares.distance(square, goal) > 1 then
            local wanted = {
                x = square.x + sign(goal.x - square.x),
                y = square.y + sign(goal.y - square.y),
            }
            if arena.ignore_held_squares or squares.claim(held, wanted) then
                Actors.put(unit, "square", wanted)
            end
        end
    end
end

local melee = System { name = "melee", reads = { "square", "fighter" }, writes = { "record" } }

function melee.run()
    local record = Resources.record.state
    for unit, square, fighter in Actors.each("square", "fighter") do
        local loss = 0
        for _, place, rival in Actors.each("square", "fighter") do
            if rival.team ~= fighter.team and rival.hp > 0 and squares.distance(square, place) == 1 then
                loss = loss + rival.attack
            end
        end
        if fighter.hp > 0 and loss > 0 then
            Actors.set(unit, "fighter", { hp = fighter.hp - loss })
            record.damaged_events = record.damaged_events + 1
        end
    end
end

local death = System { name = "death", reads = { "fighter" }, writes = { "record" } }

function death.row(unit)
    if unit.fighter.hp <= 0 then
        local record = Resources.record.state
        record.slain_events = record.slain_events + 1
        Actors.despawn(unit)
    end
end
