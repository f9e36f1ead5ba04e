// The text of a new project.
#include "cli/new_files.h"

#include <stddef.h>

static const char game[] =
    "// Every .c file under src/ is part of the game.\n"
    "#include <reprise/reprise.h>\n"
    "\n"
    "#include <stdio.h>\n"
    "\n"
    "// reprise.json says which keys and buttons give these.\n"
    "RP_INPUT(Controls, RP_FIELD(float, steer), RP_FIELD(bool, hurry));\n"
    "\n"
    "// Scenes give the fields outside RP_STATE. Those inside belong to the simulation.\n"
    "RP_COMPONENT(Walker,\n"
    "             RP_FIELD(float, speed, .range = {0, 100}, .unit = \"m/s\",\n"
    "                      .tooltip = \"How fast it walks along X.\"),\n"
    "             RP_FIELD(bool, played), RP_STATE(RP_FIELD(float, distance)));\n"
    "\n"
    "static void walk(Walker *self, rp_world *world, rp_actor actor, const rp_tick *tick) {\n"
    "    Controls controls = self->played ? *rp_input(world, 0, Controls) : (Controls){0};\n"
    "    float stride = self->speed * (controls.hurry ? 8 : 1) * tick->dt;\n"
    "    rp_vec3 position = rp_position(world, actor);\n"
    "    position.x += stride;\n"
    "    position.z += controls.steer * 4 * tick->dt;\n"
    "    rp_set_position(world, actor, position);\n"
    "    if (position.x > 8)\n"
    "        rp_teleport(world, actor, (rp_vec3){-8, position.y, position.z});\n"
    "    self->state.distance += stride;\n"
    "}\n"
    "\n"
    "static void report(rp_world *world) {\n"
    "    RP_FOR_EACH (world, actor, RP_READ(Walker, walker)) {\n"
    "        printf(\"%s walked %.1f m\\n\", rp_id(world, actor), walker->state.distance);\n"
    "    }\n"
    "}\n"
    "\n"
    "RP_DEFINE_INPUT(Controls, .name = \"controls\");\n"
    "RP_DEFINE_COMPONENT(Walker, .name = \"walker\", .defaults = {.speed = 1}, .update = walk);\n"
    "RP_DEFINE_ACTOR(Animal, .name = \"animal\", .components = RP_LIST(Walker, rp_render));\n"
    "RP_DEFINE_GAME(.report = report);\n";

static const char script[] =
    "-- Every .lua file under scripts/ is part of the game.\n"
    "\n"
    "-- reprise.json says which keys and buttons give these.\n"
    "Input { name = \"controls\", fields = { steer = 0.0, hurry = false } }\n"
    "\n"
    "-- Scenes give the `fields`. Those in `state` belong to the simulation.\n"
    "---@type declared.walker\n"
    "local Walker = Component {\n"
    "    name = \"walker\",\n"
    "    fields = {\n"
    "        speed = Field.float {\n"
    "            default = 1,\n"
    "            range = { 0, 100 },\n"
    "            unit = \"m/s\",\n"
    "            tooltip = \"How fast it walks along X.\",\n"
    "        },\n"
    "        played = false,\n"
    "    },\n"
    "    state = { distance = 0.0 },\n"
    "}\n"
    "\n"
    "function Walker:update(actor, dt)\n"
    "    local controls = self.played and Players.input(0) or { steer = 0, hurry = false }\n"
    "    local stride = self.speed * (controls.hurry and 8 or 1) * dt\n"
    "    actor.position = actor.position + vec3(stride, 0, controls.steer * 4 * dt)\n"
    "    if actor.position.x > 8 then\n"
    "        Actors.teleport(actor, actor.position - vec3(16, 0, 0))\n"
    "    end\n"
    "    self.state.distance = self.state.distance + stride\n"
    "end\n"
    "\n"
    "ActorType { name = \"animal\", components = { \"walker\", \"render\" } }\n"
    "\n"
    "Game {\n"
    "    report = function()\n"
    "        for actor, walker in Actors.each(\"walker\") do\n"
    "            print((\"%s walked %.1f m\"):format(actor.id, walker.state.distance))\n"
    "        end\n"
    "    end,\n"
    "}\n";

static const char language_server_settings[] =
    "{\n"
    "  \"runtime.version\": \"Lua 5.4\",\n"
    "  \"runtime.path\": [\"scripts/?.lua\"],\n"
    "  \"runtime.pathStrict\": true,\n"
    "  \"runtime.builtin\": {\"coroutine\": \"disable\", \"debug\": \"disable\", \"io\": "
    "\"disable\", \"os\": \"disable\"},\n"
    "  \"workspace.library\": [\".reprise/lua\"],\n"
    "  \"workspace.checkThirdParty\": false,\n"
    "  \"diagnostics.disable\": [\"missing-fields\"],\n"
    "  \"type.weakNilCheck\": true\n"
    "}\n";

static const char luacheck_settings[] =
    "std = \"lua54\"\n"
    "not_globals = {\n"
    "    \"arg\", \"collectgarbage\", \"coroutine\", \"debug\", \"dofile\", \"io\", \"load\", "
    "\"loadfile\", \"os\",\n"
    "    \"package\", \"warn\", \"math.randomseed\", \"string.dump\",\n"
    "}\n"
    "read_globals = {\n"
    "    \"ActorType\", \"Command\", \"Component\", \"Cue\", \"Field\", \"Game\", \"Input\", "
    "\"Message\",\n"
    "    \"Resource\", \"Subsystem\", \"Swarm\", \"System\",\n"
    "    \"Actors\", \"Assets\", \"Cues\", \"Messages\", \"Players\", \"Random\", \"Scenes\", "
    "\"Spatial\",\n"
    "    \"Subsystems\", \"Swarms\", \"Tick\", \"World\",\n"
    "    \"Event\", \"Events\", \"Invariant\", \"Metric\", \"Predicates\",\n"
    "    \"color\", \"copy\", \"quat\", \"quat_from_axis_angle\", \"quat_from_euler\", \"vec2\", "
    "\"vec3\", \"vec4\",\n"
    "    Resources = { other_fields = true, read_only = false },\n"
    "}\n"
    "self = false -- A hook need not use its `self`.\n"
    "exclude_files = { \".reprise\" }\n";

static const char scene[] =
    "{\n"
    "  \"$schema\": \"../.reprise/scene.schema.json\",\n"
    "  \"version\": 1,\n"
    "  \"actors\": [\n"
    "    {\"id\": \"tortoise\", \"type\": \"animal\", \"transform\": {\"position\": [-6, 0.3, "
    "1.5]},\n"
    "     \"components\": {\n"
    "       \"walker\": {\"played\": true},\n"
    "       \"render\": {\"shape\": \"sphere\", \"size\": [1.4, 0.8, 1.1], \"color\": [0.9, 0.55, "
    "0.15, 1]}}},\n"
    "    {\"id\": \"hare\", \"prefab\": \"prefabs/racer.json\", \"transform\": {\"position\": [-6, "
    "0.5, -1.5]},\n"
    "     \"components\": {\"walker\": {\"speed\": 5}}},\n"
    "    {\"id\": \"meadow\",\n"
    "     \"components\": {\"render\": {\"shape\": \"plane\", \"size\": [18, 1, 9], \"color\": "
    "[0.35, 0.55, 0.3, 1]}}},\n"
    "    {\"id\": \"eye\", \"transform\": {\"position\": [0, 7, 10], \"rotation\": [-35, 0, 0]},\n"
    "     \"components\": {\"camera\": {}}}\n"
    "  ]\n"
    "}\n";

static const char prefab[] =
    "{\n"
    "  \"$schema\": \"../.reprise/scene.schema.json\",\n"
    "  \"version\": 1,\n"
    "  \"actors\": [\n"
    "    {\"id\": \"racer\", \"type\": \"animal\", \"components\": {\"walker\": {\"speed\": 3}}},\n"
    "    {\"id\": \"hat\", \"parent\": \"racer\", \"transform\": {\"position\": [0, 0.7, 0]},\n"
    "     \"components\": {\n"
    "       \"render\": {\"shape\": \"cylinder\", \"size\": [0.5, 0.4, 0.5], \"color\": [0.8, 0.2, "
    "0.2, 1]}}}\n"
    "  ]\n"
    "}\n";

const char rp_new_input[] = "[{\n"
                            "    \"steer\": [\"s\", \"down\", \"-w\", \"-up\", \"pad.left_y\"],\n"
                            "    \"hurry\": [\"space\", \"pad.a\"]\n"
                            "  }]";

const rp_new_file rp_new_files[] = {
    {".gitignore", "/.reprise/\n"}, {"scenes", NULL},
    {"scenes/main.json", scene},    {"prefabs", NULL},
    {"prefabs/racer.json", prefab}, {NULL, NULL},
};

const rp_new_file rp_new_c_files[] = {
    {".clangd", "CompileFlags:\n  CompilationDatabase: .reprise\n"},
    {"src", NULL},
    {"src/game.c", game},
    {NULL, NULL},
};

const rp_new_file rp_new_lua_files[] = {
    {".luarc.json", language_server_settings},
    {".luacheckrc", luacheck_settings},
    {"scripts", NULL},
    {"scripts/game.lua", script},
    {NULL, NULL},
};
