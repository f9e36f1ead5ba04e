-- What `reprise play` shows. Squares are not transforms, so the board is drawn on the screen.
local REACH, SQUARE_SIZE, MIDDLE = 6, 48, vec2(0.5, 0.5)
local FLOOR = color(0.2, 0.22, 0.28, 1)
local HERO, MONSTER = color(0.2, 0.5, 0.9, 1), color(0.8, 0.27, 0.22, 1)

---@param frame rp.Frame
return function(frame)
    local function fill(x, y, size, tint)
        local middle = vec2(frame.size.x / 2 + x * SQUARE_SIZE, 380 + y * SQUARE_SIZE)
        frame.sprite { position = middle, anchor = MIDDLE, size = { size, size }, color = tint }
        return middle
    end

    for y = -REACH, REACH do
        for x = -REACH, REACH do
            fill(x, y, SQUARE_SIZE - 2, FLOOR)
        end
    end
    for _, square, fighter in Actors.each("square", "fighter") do
        local middle = fill(square.x, square.y, SQUARE_SIZE - 8, fighter.team == 0 and HERO or MONSTER)
        frame.text(fighter.hp, { position = middle, anchor = MIDDLE })
    end
    frame.text("Turn " .. Tick.number, { position = { 24, 20 }, height = 32 })
end
