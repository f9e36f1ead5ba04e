-- Counts what each player pushes, for the tests of sessions. The bot's input changes every tick,
-- so each prediction of it is wrong.
Input { name = "pad", fields = { push = 0, beat = 0 } }

local Tally = Component {
    name = "tally",
    fields = { limit = 0, fault_at = 0, finish_at = 0 },
    state = { first = 0, second = 0, third = 0, stale = false },
}

function Tally:update()
    local state = self.state
    state.stale = false
    for player, key in ipairs { "first", "second", "third" } do
        local input = Players.input(player - 1)
        if input.push > 0 and state[key] == 0 then World.log(key .. " has pushed") end
        state[key] = state[key] + input.push
        state.stale = state.stale or (input.beat > 0 and input.beat ~= Tick.number)
    end
    if Tick.number % 50 == 0 then World.log("mark " .. Tick.number) end
    assert(Tick.number ~= self.fault_at, "as asked")
end

local function tally()
    return Actors.find("board").tally
end

Invariant {
    name = "within_limit",
    holds = function() return tally().limit == 0 or Tick.number <= tally().limit end,
}

-- With `finish_at` and no input delay, this is broken in every predicted tick and in no confirmed one.
Invariant {
    name = "never_stale",
    holds = function() return not (tally().finish_at > 0 and tally().state.stale) end,
}

Command {
    name = "say",
    fields = { word = "" },
    run = function(arguments, player)
        if arguments.word == "no" then return false, "rude" end
        World.log(("player %d says %s"):format(player, arguments.word))
    end,
}

Command { name = "player_joined", run = function(_, player) World.log("hello " .. player) end }
Command { name = "player_left", run = function(_, player) World.log("goodbye " .. player) end }

local function describe(frame)
    local session = frame.session
    if not session then return "alone: " .. tostring(frame.session_error) end
    return ("%s as %s with %s"):format(session.stage, frame.players == 1 and frame.player or "nobody",
        table.concat(session.present, ","))
end

Game {
    players = 3,
    load_data = function() Assets.load_data("assets/words.txt") end,
    finished = function() return tally().finish_at > 0 and Tick.number >= tally().finish_at end,
    report = function()
        local state = tally().state
        print(("pushes %d %d %d"):format(state.first, state.second, state.third))
    end,
    bot = function(player) Players.give_input(player, { push = 1, beat = Tick.number + 1 }) end,
    frame = function(frame)
        local state = frame.state
        if frame.pressed("h") then frame.host { address = ":0" } end
        if frame.pressed("j") then frame.join { address = "ADDRESS" } end
        if frame.pressed("w") then frame.join { address = "ADDRESS", spectate = true } end
        if frame.pressed("l") then frame.leave() end
        if frame.pressed("y") then frame.issue("say", { word = "yes" }) end
        if frame.pressed("n") then frame.issue("say", { word = "no" }) end
        if frame.pressed("f5") then frame.save("quick") end
        if frame.pressed("f9") then frame.load("quick") end
        if frame.pressed("q") then frame.quit() end
        for _, result in ipairs(frame.results) do
            print(("result of %s: %s"):format(result.command, result.reason or "done"))
        end
        if state.shown ~= describe(frame) then
            state.shown = describe(frame)
            print("frame: " .. state.shown)
        end
    end,
}
