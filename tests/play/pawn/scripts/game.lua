-- A game that prints what reaches it, for the tests of `reprise play`.
Input { name = "controls", fields = { move = vec2(0, 0), fire = false, turn = 0.0, lure = 0 } }

local Pawn = Component {
    name = "pawn",
    fields = { word = "" },
    state = { first = 0.0, second = 0.0, firing = false, shots = 0, turned = 0.0, lure = 0, over = false },
}

function Pawn:update()
    local state, one, two = self.state, Players.input(0), Players.input(1)
    if one.move.x ~= state.first or two.move.x ~= state.second then
        state.first, state.second = one.move.x, two.move.x
        print(("move %g %g"):format(state.first, state.second))
    end
    if one.fire and not state.firing then
        state.shots = state.shots + 1
        print(("%s shot %d"):format(self.word, state.shots))
    end
    state.firing = one.fire
    state.turned = state.turned + one.turn
    if one.lure ~= 0 then
        state.lure = one.lure
        print(("lure %d, turned %.0f"):format(state.lure, state.turned))
    end
end

local function pawn()
    return Actors.find("pawn").pawn
end

Command {
    name = "say",
    fields = { word = "" },
    run = function(arguments, player)
        if arguments.word == "never" then return false, "unspeakable" end
        print(("player %d says %s"):format(player, arguments.word))
        pawn().state.over = arguments.word == "end"
        assert(arguments.word ~= "fault", "as asked")
    end,
}

Game {
    players = 2,
    finished = function() return pawn().state.over end,
    bot = function(player)
        Players.give_input(player, { move = vec2(0.5, 0) })
        if Tick.number == 2 then Players.issue(player, "say", { word = "beep" }) end
    end,
    frame = function(frame)
        frame.sprite { position = { 0, 0 }, size = { 120, 120 }, color = { 0, 0, 1, 1 } }
        for key, word in pairs { h = "hello", e = "end", f = "fault", n = "never" } do
            if frame.pressed(key) then frame.issue("say", { word = word }) end
        end
        for _, result in ipairs(frame.results) do
            print(("%s of player %d: %s"):format(result.command, result.player, result.reason or "done"))
        end
        if frame.pressed("mouse.right") then frame.input(0).lure = math.floor(frame.pointer.x) end
        if frame.pressed("f5") then frame.save("quick") end
        if frame.pressed("f9") then
            frame.load("quick")
            frame.issue("say", { word = "back from " .. Tick.number })
        end
        if frame.pressed("i") then print("error: " .. tostring(frame.error)) end
        if frame.pressed("z") then print(("size %.0f"):format(frame.size.x)) end
        if frame.held("c") then
            frame.capture_pointer()
            if frame.pointer.x == frame.size.x / 2 and not frame.state.centred then
                frame.state.centred = true
                print(("pointer %.0f"):format(frame.pointer.x))
            end
        end
        assert(not frame.held("b"), "broken HUD")
        if frame.pressed("q") then
            frame.issue("say", { word = "goodbye" })
            frame.quit()
        end
    end,
}
