#!/usr/bin/env bash
# The built-in components through the tool, and the data that fields refer to.
# shellcheck source=tests/tool/watching.sh
source "$REPRISE_SOURCE_DIR/tests/tool/watching.sh"

rule_a_script_uses_them_all() {
    write game/scripts/game.lua <<'END'
Component {
    name = "probe",
    start = function(_, actor)
        Actors.put(actor, "light", { intensity = 0 })
        actor.render.color = color(1, 0, 0, 1)
        Subsystems.particle_system.emit(actor, 3)
        Subsystems.audio_system.play_once(actor, "assets/absent.wav")
    end,
    update = function(_, actor)
        print(actor.light.intensity, actor.light.radius, actor.render.shape, actor.camera.player)
    end,
}
END
    write game/scenes/main.json <<<'{"actors": [{"components": {"probe": {}, "render": {"shape": "sphere"},
        "camera": {}, "visual_zone": {}, "decal": {}, "fog_volume": {}, "particle": {}}}]}'
    tool 0 run game --ticks 1
    printed $'0.0\t10.0\tsphere\t-1'
    tool 0 check game --ticks 3
    edit game/scenes/main.json 's/"camera": {}/"camera": {"field_of_view": 200}/'
    tool 2 run game
    said 'scenes/main.json:2:'
    said 'field_of_view'
}

rule_a_game_keeps_a_name_of_its_own() {
    write game/scripts/game.lua <<'END'
Component { name = "light", fields = { watts = 60 }, start = function(self) print(self.watts) end }
END
    write game/scenes/main.json <<<'{"actors": [{"components": {"light": {}, "camera": {}}}]}'
    tool 0 run game --ticks 1
    printed 60
}

rule_data_that_a_field_refers_to_is_loaded_and_reloaded() {
    write_c game/src/game.c <<'END'
RP_COMPONENT(Sign, RP_FIELD(rp_asset, words, .load = rp_data_load_bytes));
static void show(Sign *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    printf("%s", (const char *)rp_data_find(world, rp_string_text(world, self->words.path)).bytes);
}
RP_DEFINE_COMPONENT(Sign, .name = "sign", .update = show);
END
    write game/scenes/main.json <<<'{"actors": [{"id": "post", "components": {"sign": {"words": "assets/a"}}}]}'
    tool 2 run game --ticks 1
    said 'needed by sign.words of'
    tool 2 sweep game --seeds 1..2 --ticks 1
    said 'needed by sign.words of'
    write game/assets/a <<<stop
    write game/assets/b <<<yield
    tool 0 sweep game --seeds 1..2 --ticks 1
    start_watching game
    await stop
    save game/assets/a <<<go
    await go
    edit game/scenes/main.json 's|assets/a|assets/b|'
    await yield
    stop_watching
}

rule_a_clip_may_be_saved_after_the_scene_that_names_it() {
    write game/scripts/game.lua <<'END'
Component {
    name = "probe",
    update = function(_, actor)
        print("it plays", (pcall(Subsystems.animation_system.get_progress, actor)))
    end,
}
END
    write game/scenes/main.json <<<'{"actors": [{"id": "door",
        "components": {"probe": {}, "animation": {"playing": false}}}]}'
    start_watching game --ticks 600
    edit game/scenes/main.json 's|"playing"|"clip": "assets/open.json", &|'
    await 'it plays*false'
    save game/assets/open.json <<<'{"duration": 1}'
    await 'it plays*true'
    stop_watching
}

run_rules
