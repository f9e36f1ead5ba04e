// A page changes only what it may edit, in both modes, and no edit makes a file that cannot load.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { copyYard, edit } from "./editor.js";

// `worths` shows the hidden values, a digit for each item.
const CHEST = `local item = Field.struct { fields = {
    count = 0,
    serial = Field.int32 { read_only = true },
    gauge = Field.int32 { read_only = true, transient = true },
    worth = Field.int32 { hidden = true },
} }
Component {
    name = "chest",
    fields = {
        lid = item,
        items = Field.list { of = item, capacity = 4 },
        worths = 0,
        hinges = Field.list { of = Field.int32 { range = { 1, 3 } }, capacity = 2 },
        reach = Field.vec3 { range = { 0, 5 } },
        lock = Field.enum { cases = { "none", "brass" } },
    },
    update = function(self)
        self.worths = self.lid.worth
        for i = 1, #self.items do
            self.worths = self.worths * 10 + self.items[i].worth
        end
    end,
}`;
const ADDRESS = { actor: "chest", component: "chest" };
const item = (serial) => ({ count: 1, serial });

function openChest(t) {
  const project = copyYard();
  const put = (file, json) => writeFileSync(`${project}/${file}`, JSON.stringify(json));
  const chest = { lid: { serial: 9, worth: 9 }, hinges: [1], items: [1, 2, 3].map((serial) => ({ ...item(serial), worth: serial })) };
  writeFileSync(`${project}/scripts/chest.lua`, CHEST);
  put("prefabs/chest.json", { actors: [{ id: "box", components: { chest } }] });
  put("scenes/main.json", { actors: [{ id: "chest", prefab: "prefabs/chest.json" }] });
  return edit(t, { project });
}

async function assertRefusals(editor, request, members) {
  const cases = [
    ["lid.serial", 1, /read-only/],
    ["lid", { serial: 1 }, /serial.*read-only/],
    ["items", [item(1), item(7), item(3)], /serial.*read-only/],
    ["items", [item(1), item(2), item(3), item(4)], /serial.*read-only/],
    ["items", [{ count: 2 }], /cannot lose some items/],
    ["lid.worth", 1, /has no field/],
    ["lid", { worth: 1 }, /has no field/],
    ["lid.worh", 1, /^(?!.*worth).*has no field/],
    ["hinges.items[0]", 4, /out of range/],
    ["reach.y", 6, /out of range/],
    ["lock", "iron", /cannot be/],
    ["lock", 7, /must be a name/],
  ];
  for (const [field, value, reason] of cases) assert.match(await editor.refused(request, { ...members, ...ADDRESS, field, value }), reason);
  assert.match(await editor.refused(request, { ...members, ...ADDRESS, component: "transform", field: "rotation.w", value: 0 }), /rotation/);
}

async function savedItems(editor) {
  await editor.ask("save");
  return JSON.parse(readFileSync(`${editor.project}/scenes/main.json`, "utf8")).actors[0].components.chest.items;
}

test("an edit keeps what the page cannot edit", async (t) => {
  const editor = await openChest(t);
  await assertRefusals(editor, "edit", { change: "set" });
  await editor.set("chest", "chest", "items", [item(1), item(3)]);
  assert.deepEqual(await savedItems(editor), [{ ...item(1), worth: 1 }, { ...item(3), worth: 3 }]);
  await editor.set("chest", "chest", "items", [{ count: 5 }, item(3), {}]);
  assert.deepEqual(await savedItems(editor), [{ count: 5, serial: 1, worth: 1 }, { ...item(3), worth: 3 }, {}]);
});

test("so do tweaks, which build on those that wait and can be applied to the scene", async (t) => {
  const editor = await openChest(t);
  const tweak = (field, value) => editor.ask("tweak", { ...ADDRESS, field, value });
  await editor.ask("play");
  await editor.ask("pause", { on: true });
  await editor.ask("tweaks", { on: true });
  await assertRefusals(editor, "tweak");
  await tweak("items", [item(2), item(3)]);
  await tweak("items", [item(2), item(3), {}]);
  await tweak("items.items[2].count", 8);
  await tweak("lid", { count: 4, serial: 9 });
  const { tick } = await editor.ask("status");
  await editor.ask("step");
  await editor.until(() => editor.notices.clock?.tick > tick);
  assert.equal(await editor.get("chest", "chest", "worths"), 9230);
  assert.equal(await editor.get("chest", "chest", "items.items[2].count"), 8);
  for (const { field, value } of (await editor.ask("tweaked")).tweaks) await editor.set("chest", "chest", field, value);
  assert.deepEqual((await savedItems(editor)).map(({ count }) => count), [1, 1, 8]);
});

test("a file cannot come to contain itself through another", async (t) => {
  const project = copyYard();
  writeFileSync(`${project}/prefabs/train.json`, '{"actors": [{"id": "first", "prefab": "prefabs/cart.json"}]}');
  const editor = await edit(t, { project, options: ["--scene", "prefabs/cart.json"] });
  for (const prefab of ["prefabs/train.json", "./prefabs/cart.json"])
    assert.match(await editor.refused("edit", { change: "add_actor", prefab }), /would contain itself/);
  await editor.ask("open", { scene: "prefabs/train.json" });
  await editor.ask("edit", { change: "add_actor", prefab: "prefabs/cart.json" });
});
