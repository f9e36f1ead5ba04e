Input { name = "crank", fields = { turns = Field.int8 { range = { -3, 3 } } } }
Resource { name = "till", fields = { price = 2 }, state = { coins = 0, last = "" } }
Message { name = "ride_over", fields = { rider = Field.actor } }
Swarm { name = "confetti", capacity = 64, fields = { at = vec3() }, position = "at" }

Component {
    name = "spin",
    fields = { speed = 1.0, wobble = 0.0, axle = Field.actor },
    update = function(self, actor, dt)
        local turn = (self.speed + Players.input(0).turns) * dt
        actor.rotation_euler = actor.rotation_euler + vec3(self.wobble * math.sin(Tick.time), turn, 0)
    end,
}

Component {
    name = "booth",
    on_message = function(_, _, message)
        Swarms.spawn("confetti", { at = message.rider.position })
        Actors.despawn(message.rider)
    end,
}

Command {
    name = "ride",
    fields = { ticks = Field.uint8 { range = { 5, 40 } } },
    run = function(arguments)
        local till = Resources.till
        local cart = Actors.instantiate("prefabs/cart.json", { position = vec3(math.random(9), 0, 0) })
        till.state.coins = till.state.coins + till.price
        till.state.last = "ride " .. Tick.number
        Messages.send(Actors.find("booth"), "ride_over", { rider = cart }, { after_ticks = arguments.ticks })
    end,
}

Game {
    bot = function(player)
        Players.give_input(player, { turns = Tick.number % 7 - 3 })
        if Tick.number % 10 == 0 then
            Players.issue(player, "ride", { ticks = 25 })
        end
    end,
}
