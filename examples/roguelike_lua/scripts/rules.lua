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
    local hero = arena.hero
    if not hero or not hero.alive then
        return
    end
    local goal, held = hero.square, {}
    for unit, square in Actors.each("square") do
        squares.claim(held, square, unit)
    end

    -- The hero is at no distance from the goal, and so stays put.
    for unit, square, fighter in Actors.each("square", "fighter") do
        if fighter.hp > 0 and squares.distance(square, goal) > 1 then
            local wanted = {
                x = square.x + sign(goal.x - square.x),
                y = square.y + sign(goal.y - square.y),
            }
            if arena.ignore_held_squares or not squares.claim(held, wanted, unit) then
                Actors.put(unit, "square", wanted)
                Events.note(unit, "moved", wanted)
            end
        end
    end
end

local melee = System { name = "melee", reads = { "square", "fighter" } }

function melee.run()
    for unit, square, fighter in Actors.each("square", "fighter") do
        local loss = 0
        for other, place, rival in Actors.each("square", "fighter") do
            local fights = fighter.hp > 0 and rival.hp > 0 and rival.team ~= fighter.team
            if fights and squares.distance(square, place) == 1 then
                loss = loss + rival.attack
                Events.note(unit, "struck", { by = other, attack = rival.attack })
                Events.because(other, "moved")
            end
        end
        if loss > 0 then
            Actors.set(unit, "fighter", { hp = fighter.hp - loss })
            Events.note(unit, "damaged", { loss = loss, hp = fighter.hp - loss })
            Events.because(unit, "struck")
            Events.because(unit, "damaged")
        end
    end
end

local death = System { name = "death", reads = { "fighter" } }

function death.row(unit)
    if unit.fighter.hp <= 0 then
        Actors.despawn(unit)
        Events.note(unit, "slain")
        Events.because(unit, "damaged")
    end
end
