// The game in Lua, line for line with native.c.
#include "twins.h"

#include <reprise/script.h>

static const char bug[] =
    "local Bug = Component { name = 'bug', state = { age = 0, shocks = 0 }, fields = {\n"
    "  energy = 9, meals = Field.list { of = Field.int32, capacity = 3 }, mood = '',\n"
    "  prey = Field.actor } }\n"
    "function Bug:awake() Resources.census.born = Resources.census.born + 1 end\n"
    "function Bug:on_destroy()\n"
    "  Resources.census.died = Resources.census.died + self.state.age\n"
    "  Swarms.spawn('egg', { ticks = self.state.age % 5 })\n"
    "end\n"
    "function Bug:on_changed(actor)\n"
    "  self.state.shocks = self.state.shocks + 1\n"
    "  if self.energy % 4 == 0 then Actors.add(actor, 'stunned') end\n"
    "end\n"
    "function Bug:on_message(_, bite)\n"
    "  if #self.meals == 3 then table.remove(self.meals, 1) end\n"
    "  self.meals[#self.meals + 1] = bite.depth\n"
    "  self.mood = #self.meals % 2 == 1 and 'sore' or 'numb'\n"
    "end\n"
    "function Bug:update(actor)\n"
    "  self.state.age = self.state.age + 1\n"
    "  self.energy = self.energy + Players.input(0).force - 1\n"
    "  local prey = self.prey ~= actor and Actors.has(self.prey, 'bug') and self.prey.bug\n"
    "  if prey then\n"
    "    prey.energy = prey.energy - Random.range(actor, 0, 0, 2)\n"
    "    Messages.send(self.prey, 'bite', { depth = self.energy },\n"
    "                  { after_ticks = Random.range(actor, 1, 0, 2) })\n"
    "  end\n"
    "  if self.energy <= 0 then Actors.despawn(actor) end\n"
    "end\n";

static const char rules[] =
    "Component { name = 'stunned' }\n"
    "Resource { name = 'census', fields = { born = 0, died = 0, reach = 0.0 } }\n"
    "Message { name = 'bite', fields = { depth = 0 } }\n"
    "Input { name = 'wind', fields = { force = 0 } }\n"
    "Swarm { name = 'egg', capacity = 8, fields = { ticks = 0 } }\n"
    "ActorType { name = 'beetle', components = { 'bug', 'drift' } }\n"
    "Command { name = 'hatch', fields = { energy = 0, prey = Field.actor }, run = function(asked)\n"
    "  Actors.spawn('beetle', { bug = asked })\n"
    "  Resources.census.reach = Resources.census.reach + 0.1\n"
    "  return asked.energy % 3 ~= 0, 'addled'\n"
    "end }\n"
    "System { name = 'recover', writes = { 'bug' }, with = { 'stunned' }, row = function(actor)\n"
    "  actor.bug.energy = actor.bug.energy + 1\n"
    "  if Random.range(actor, 2, 0, 2) == 0 then Actors.remove(actor, 'stunned') end\n"
    "end }\n"
    "System { name = 'brood', writes = { 'egg', 'census' }, reads = { 'transform' },\n"
    "  run = function()\n"
    "  for index, egg in Swarms.each 'egg' do\n"
    "    Swarms.set('egg', index, { ticks = egg.ticks - 1 })\n"
    "    if egg.ticks < 1 then Swarms.retire('egg', index) Actors.spawn 'beetle' end\n"
    "  end\n"
    "  for actor in Actors.each 'bug' do\n"
    "    Resources.census.reach = Resources.census.reach + actor.position:length()\n"
    "  end\n"
    "end }\n"
    "Game { update = { 'recover', 'brood' } }\n";

rp_game *scripted_twin(rp_allocator allocator, rp_error *error) {
    static const rp_system *const systems[] = {&drift_system, NULL};
    static const rp_rules native_rules = {.update = systems};
    const rp_game_options options = {.components =
                                         (const rp_component *[]){RP_COMPONENT_OF(Drift), NULL},
                                     .rules = &native_rules,
                                     .allocator = allocator};
    const rp_script_file files[] = {
        {"scripts/bug.lua", bug, 0}, {"scripts/rules.lua", rules, 0}, {0}};
    return rp_script_game_create(&options, files, error);
}
