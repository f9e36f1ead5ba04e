-- The game of the kept transcript. It must never change.
Component {
    name = "purse",
    fields = { coins = Field.int64, wage = Field.int32 { default = 1, range = { 0, 9 }, unit = "coins" } },
    state = { days = Field.int32 },
    update = function(self)
        self.coins = self.coins + self.wage + Players.input(0).bonus
        self.state.days = self.state.days + 1
        if self.wage == 9 then
            error("too generous")
        end
    end,
}

Resource { name = "town", fields = { mayor = Field.actor, motto = Field.string } }
Input { name = "pad", fields = { bonus = Field.int32 } }
Cue { name = "bell", fields = { strokes = Field.int32 } }
ActorType { name = "citizen", components = { "purse" } }

Command {
    name = "banish",
    fields = { who = Field.actor },
    run = function(arguments)
        if arguments.who == Resources.town.mayor then
            return false, "is_mayor"
        end
        print("banished")
        Cues.emit("bell", { strokes = 2 })
        Actors.despawn(arguments.who)
    end,
}

Game {
    finished = function()
        return Actors.count("purse") == 1
    end,
}
