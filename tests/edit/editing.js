// `reprise edit` but for its viewport: the two modes, reloads, and what becomes of unsaved edits.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { change, copyYard, edit } from "./editor.js";

const SCENE = "scenes/main.json";

function keptText({ project, said }) {
  const kept = readdirSync(`${project}/scenes`).filter((name) => name !== "main.json");
  assert.equal(kept.length, 1);
  assert.ok(said.includes(kept[0]), said);
  return readFileSync(`${project}/scenes/${kept[0]}`, "utf8");
}

test("gameplay runs only in a play, which begins from the unsaved text", async (t) => {
  const editor = await edit(t);
  assert.equal(await editor.get("crate", "walker", "woken"), false);
  await editor.set("crate", "walker", "speed", 7);
  await editor.ask("play");
  assert.deepEqual(await editor.get("crate", "walker"), { speed: 7, woken: true });
  await editor.until(() => editor.notices.clock?.tick > 1);
  assert.match(await editor.refused("open", { scene: SCENE }), /stop it first/);
  await editor.set("crate", "walker", "speed", 8);
  assert.equal(await editor.get("crate", "walker", "speed"), 7);
  await editor.ask("stop");
  assert.deepEqual(await editor.get("crate", "walker"), { speed: 8, woken: false });
  assert.deepEqual(await editor.get("crate", "transform", "position"), [0, 0, 0]);
  assert.match(readFileSync(`${editor.project}/${SCENE}`, "utf8"), /"speed": 2/);
});

test("each play is a recording of its own, and matches a run", async (t) => {
  const project = copyYard();
  const editor = await edit(t, { project, options: ["--seed", "5", "--record", `${project}/play.replay`] });
  const tool = (...words) => JSON.parse(execFileSync(process.env.REPRISE, [...words, "--json"], { stdio: "pipe" }).toString().trim().split("\n").at(-1));
  const playTo = async (least) => {
    await editor.ask("play");
    await editor.until(() => editor.notices.clock?.tick >= least);
    await editor.ask("pause", { on: true });
    return editor.ask("status");
  };
  const first = await playTo(2);
  assert.equal(tool("run", project, "--seed", "5", "--ticks", `${first.tick}`).hash, first.hash);
  await editor.set("crate", "walker", "speed", 3);
  await editor.ask("save");
  await editor.ask("stop");
  assert.equal(tool("replay", project, `${project}/play.replay`).hash, first.hash);
  const second = await playTo(first.tick + 1);
  assert.equal(await editor.end("SIGINT"), "SIGINT");
  assert.equal(tool("replay", project, `${project}/play.2.replay`).hash, second.hash);
});

test("a watched actor tells what the file gives", async (t) => {
  const editor = await edit(t);
  const component = ({ components }, wanted) => components.find(({ name }) => name === wanted);
  const { actor: crate } = await editor.ask("watch", { actor: "crate" });
  assert.ok(component(crate, "walker").authored.includes("speed"));
  assert.equal(component(crate, "walker").removable, true);
  assert.equal((await editor.ask("watch", { actor: "cart" })).actor.prefab, "prefabs/cart.json");
  assert.equal((await editor.ask("watch", { actor: "cart/load" })).actor.inner, true);
});

test("a preview runs the hook in a copy", async (t) => {
  const editor = await edit(t);
  await editor.ask("preview", { actor: "sky" });
  await editor.session(({ document }) => document.preview === "sky");
  assert.equal(await editor.get("sky", "weather", "previews"), 0);
  assert.equal(editor.notices.session.document.dirty, false);
  assert.match(await editor.refused("preview", { actor: "sea" }), /not_found/);
  await editor.end("SIGTERM");
  assert.match(editor.said, /previewing sky/);
});

test("saved code and prefabs reload in both modes, and a mistake leaves the old code", async (t) => {
  const editor = await edit(t);
  const save = async (file, before, after) => {
    const { generation } = editor.notices.session;
    change(editor.project, file, before, after);
    await editor.session((session) => session.generation > generation && session.build.state === "ok");
  };
  await editor.set("crate", "walker", "speed", 7);
  change(editor.project, "scripts/game.lua", "woken = false", "woken = = false");
  await editor.session(({ build }) => build.state === "failed");
  assert.match(editor.notices.session.build.log, /game\.lua:3/);
  await save("scripts/game.lua", "woken = = false", "stamina = 4, woken = false");
  assert.deepEqual(await editor.get("crate", "walker"), { speed: 7, stamina: 4, woken: false });
  await editor.ask("watch", { actor: "cart" });
  const stamina = () => editor.notices.selection?.actor?.components.find(({ name }) => name === "walker").value.stamina;
  change(editor.project, "prefabs/cart.json", '"speed": 0', '"speed": 0, "stamina": 5');
  await editor.until(() => stamina() === 5);

  await editor.ask("play");
  await editor.session(({ mode }) => mode === "play");
  await save("scripts/game.lua", "stamina = 4", "stamina = 4, mood = 1");
  change(editor.project, "prefabs/cart.json", '"stamina": 5', '"stamina": 6');
  await editor.until(() => stamina() === 6);
  assert.deepEqual(await editor.get("crate", "walker"), { mood: 1, speed: 7, stamina: 4, woken: true });
  await editor.ask("stop");
  assert.deepEqual(await editor.get("cart", "walker"), { mood: 1, speed: 0, stamina: 6, woken: false });
});

test("a scene that does not load opens with its errors, until the file is mended", async (t) => {
  const project = copyYard();
  change(project, SCENE, '"speed"', '"sped"');
  const editor = await edit(t, { project });
  assert.match(editor.notices.session.document.errors, /main\.json:3.*sped/);
  assert.match(await editor.refused("play"), /sped/);
  change(project, SCENE, '"sped"', '"speed"');
  await editor.session(({ document }) => !document.errors);
  await editor.set("crate", "walker", "speed", 7);
  change(project, SCENE, '"speed": 2', '"speed": 33');
  await editor.session(({ document }) => document.conflict);
});

test("a play that cannot start says why, and leaves edit mode working", async (t) => {
  const project = copyYard();
  change(project, "scripts/game.lua", 'print("set up")', 'return false, "no luck"');
  const editor = await edit(t, { project });
  assert.match(await editor.refused("play"), /no luck/);
  await editor.set("crate", "walker", "speed", 7);
  assert.deepEqual(await editor.get("crate", "walker"), { speed: 7, woken: false });
});

test("another scene opens only from the project, and not over unsaved edits", async (t) => {
  const editor = await edit(t);
  writeFileSync("outside.json", "{}");
  assert.match(await editor.refused("open", { scene: "../outside.json" }), /not_found/);
  await editor.set("crate", "walker", "speed", 7);
  assert.match(await editor.refused("open", { scene: "prefabs/cart.json" }), /"unsaved"/);
  await editor.ask("open", { scene: "prefabs/cart.json", discard: true });
  await editor.session(({ scene }) => scene === "prefabs/cart.json");
  assert.equal(await editor.get("load", "render", "visible"), true);
  await editor.ask("edit", { change: "add_actor", name: "Lid" });
  assert.equal((await editor.ask("watch", { actor: "lid" })).actor.parent, "cart");
});

test("a save asks before it loses a comment or a version", async (t) => {
  const project = copyYard();
  const text = (path) => readFileSync(resolve(project, path), "utf8");
  change(project, SCENE, '"ghost",', '"ghost", /* Boo */');
  const editor = await edit(t, { project });
  await editor.ask("edit", { change: "remove_actor", actor: "ghost" });
  assert.match(await editor.refused("save"), /would_lose_comments.*main\.json:5/);
  change(project, SCENE, '"speed": 2', '"speed": 3');
  assert.match(await editor.refused("save", { drop_comments: true }), /changed_on_disk/);
  assert.match(await editor.refused("resolve", { keep: "both" }), /bad_value/);
  const { kept } = await editor.ask("resolve", { keep: "theirs" });
  assert.doesNotMatch(text(kept), /ghost/);
  assert.match(text(SCENE), /Boo/);
  assert.equal(await editor.get("crate", "walker", "speed"), 3);
});

test("it does not start on bad input", () => {
  const project = copyYard();
  const refusal = (...words) => {
    const { status, stderr } = spawnSync(process.env.REPRISE, ["edit", ...words], { encoding: "utf8", timeout: 60_000 });
    assert.equal(status, 2);
    return stderr;
  };
  assert.match(refusal("nowhere"), /cannot open the project "nowhere"/);
  assert.match(refusal(project, "--record", `${project}/${SCENE}`), /would overwrite the scene/);
  change(project, "scripts/game.lua", "woken = false", "woken = = false");
  assert.match(refusal(project), /game\.lua:3/);
});

test("a signal leaves unsaved edits beside the scene", async (t) => {
  const editor = await edit(t);
  await editor.set("crate", "walker", "speed", 7);
  assert.equal(await editor.end("SIGTERM"), "SIGTERM");
  assert.match(keptText(editor), /"speed": 7/);
});

test("so does a crash of the game", async (t) => {
  const project = copyYard();
  mkdirSync(`${project}/src`);
  writeFileSync(`${project}/src/game.c`, `#include <reprise/reprise.h>
#include <stdlib.h>
static rp_status crash(rp_world *world) { abort(); }
RP_DEFINE_GAME(.setup = crash);
`);
  const editor = await edit(t, { project });
  await editor.set("crate", "walker", "speed", 7);
  editor.tell("play");
  assert.equal((await editor.ended)[0], 1);
  assert.match(editor.said, /the game crashed in its setup/);
  assert.match(keptText(editor), /"speed": 7/);
});

test("without OpenGL only the viewport is lacking", async (t) => {
  const editor = await edit(t, { env: { __EGL_VENDOR_LIBRARY_FILENAMES: "none" } });
  assert.match(await editor.refused("view", { width: 64, height: 64 }), /OpenGL|no player/);
  await editor.session(({ can }) => !can.viewport);
  assert.match(await editor.refused("pick", { x: 0, y: 0 }), /no_viewport/);
  await editor.ask("play");
});
