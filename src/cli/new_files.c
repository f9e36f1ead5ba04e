// The text of a new project.
#include "cli/new_files.h"

#include <stddef.h>

static const char game[] =
    "// Every .c file under src/ is part of the game.\n"
    "#include <reprise/reprise.h>\n"
    "\n"
    "#include <stdio.h>\n"
    "\n"
    "// Scenes give the fields outside RP_STATE. Those inside belong to the simulation.\n"
    "RP_COMPONENT(Walker,\n"
    "             RP_FIELD(float, speed, .range = {0, 100}, .unit = \"m/s\",\n"
    "                      .tooltip = \"How fast it walks along X.\"),\n"
    "             RP_STATE(RP_FIELD(float, distance)));\n"
    "\n"
    "static void walk(Walker *self, rp_world *world, rp_actor actor, const rp_tick *tick) {\n"
    "    float stride = self->speed * tick->dt;\n"
    "    rp_vec3 position = rp_position(world, actor);\n"
    "    position.x += stride;\n"
    "    rp_set_position(world, actor, position);\n"
    "    self->state.distance += stride;\n"
    "}\n"
    "\n"
    "static void report(rp_world *world) {\n"
    "    RP_FOR_EACH (world, actor, RP_READ(Walker, walker)) {\n"
    "        printf(\"%s walked %.1f m\\n\", rp_id(world, actor), walker->state.distance);\n"
    "    }\n"
    "}\n"
    "\n"
    "RP_DEFINE_COMPONENT(Walker, .name = \"walker\", .defaults = {.speed = 1}, .update = walk);\n"
    "RP_DEFINE_ACTOR(Animal, .name = \"animal\", .components = RP_LIST(Walker));\n"
    "RP_DEFINE_GAME(.report = report);\n";

static const char scene[] = "{\n"
                            "  \"$schema\": \"../.reprise/scene.schema.json\",\n"
                            "  \"version\": 1,\n"
                            "  \"actors\": [\n"
                            "    {\"id\": \"tortoise\", \"type\": \"animal\"},\n"
                            "    {\"id\": \"hare\", \"prefab\": \"prefabs/racer.json\", "
                            "\"components\": {\"walker\": {\"speed\": 5}}}\n"
                            "  ]\n"
                            "}\n";

static const char prefab[] =
    "{\n"
    "  \"$schema\": \"../.reprise/scene.schema.json\",\n"
    "  \"version\": 1,\n"
    "  \"actors\": [\n"
    "    {\"id\": \"racer\", \"type\": \"animal\", \"components\": {\"walker\": {\"speed\": 3}}},\n"
    "    {\"id\": \"hat\", \"parent\": \"racer\", \"transform\": {\"position\": [0, 1, 0]}}\n"
    "  ]\n"
    "}\n";

const rp_new_file rp_new_files[] = {
    {".gitignore", "/.reprise/\n"},
    {".clangd", "CompileFlags:\n  CompilationDatabase: .reprise\n"},
    {"src", NULL},
    {"src/game.c", game},
    {"scenes", NULL},
    {"scenes/main.json", scene},
    {"prefabs", NULL},
    {"prefabs/racer.json", prefab},
    {NULL, NULL},
};
