// Play mode: live values, time travel, tweaks and rebuilding. The game's `count` rises by `stride`
// each tick, so it equals the tick until that is tweaked.

import assert from "node:assert/strict";
import { resolve } from "node:path";
import { test } from "./sitting.js";
import { becomes, read, runTool, startTool, write } from "./tool.js";

function testWatching(editor) {
  test("play shows what a hook assigns, read-only, and marks a component that it adds", async () => {
    await editor.select("clock");
    assert.equal(await editor.section("Glow").count(), 0);
    await editor.press("Play");
    await editor.inMode("Playing");
    await editor.page.getByRole("button", { name: "Game camera", pressed: true }).waitFor();
    await editor.page.getByRole("switch", { name: "History" }).check();
    await editor.rises("Count");
    assert.equal(await editor.box("Stride").isEditable(), false);
    await editor.section("Glow").getByText("Runtime").waitFor();
    assert.equal(await editor.section("Counter").getByText("Runtime").isVisible(), false);
  });

  test("an idle selection sends nothing while the game runs", async () => {
    await editor.select("crate");
    await editor.settle();
    const [start, tick] = [editor.received.length, await editor.tick()];
    await becomes(async () => (await editor.tick()) > tick + 20, true);
    assert.deepEqual(editor.received.slice(start).filter((text) => text.includes('"components"')), []);
  });

  test("timings name the hooks that run", async () => {
    await editor.page.getByRole("tab", { name: "Timings" }).click();
    await editor.page.getByRole("table", { name: "Timings" }).getByText("counter").first().waitFor();
    await editor.page.getByRole("tab", { name: "Log" }).click();
  });

  test("a swarm's rows are shown a page at a time", async () => {
    const cell = (name) => editor.panel.getByRole("cell", { name, exact: true });
    await editor.page.getByRole("option", { name: "spark" }).click();
    await cell("1000").waitFor();
    assert.equal(await cell("1119").count(), 0);
    while (await editor.button("Next page").isEnabled()) {
      await editor.press("Next page");
      await editor.settle();
    }
    await cell("1119").waitFor();
    await editor.select("clock");
  });

  test("live values leave the focus, and what is being typed, alone", async () => {
    await editor.page.getByRole("switch", { name: "Play-only edits" }).check();
    await editor.box("Count").fill("-7");
    const tick = await editor.tick();
    await becomes(async () => (await editor.tick()) > tick + 15, true);
    await editor.page.keyboard.type("7");
    assert.equal(await editor.box("Count").inputValue(), "-77");
    await editor.page.keyboard.press("Escape");
    assert.ok((await editor.number("Count")) > tick);
  });
}

function testTimeTravel(editor) {
  test("a run that was scrubbed back, questioned and tweaked replays to the same hash", async () => {
    const first = Number(await editor.page.getByRole("slider", { name: "Timeline" }).getAttribute("min"));
    await becomes(async () => (await editor.tick()) > first + 110, true);
    const past = (await editor.pause()).tick - 100;
    await editor.page.getByRole("slider", { name: "Timeline" }).fill(String(past));
    await editor.shows("Count", String(past));

    await editor.press("Why did Count change?");
    await becomes(() => editor.section("Counter").getByRole("status").innerText(), new RegExp(`tick ${past}\\b.*counter\\.update`));
    await editor.press("Back one tick");
    await editor.shows("Count", String(past - 1));
    await editor.press(`Go to tick ${past}`);
    await editor.shows("Count", String(past));

    await editor.type("Stride", "1000");
    await editor.row("stride").getByText("pending").waitFor();
    await editor.press("Step");
    await editor.shows("Count", String(past + 1000));
    await editor.row("stride").getByText("pending").waitFor({ state: "hidden" });
    await editor.resume();
    await editor.rises("Count");
    const { tick, hash } = await editor.pause();
    await editor.shows("Count", String(past + 1000 * (tick - past)));

    const { recording } = editor.received.map((text) => JSON.parse(text)).findLast(({ notice }) => notice === "session");
    await editor.page.getByRole("tab", { name: "Tweaks" }).click();
    await editor.press("Apply to scene");
    await editor.press("Stop");
    await editor.inMode("Editing");
    await editor.page.getByRole("button", { name: "Game camera", pressed: false }).waitFor();
    const replayed = runTool("replay", "game", resolve(recording));
    assert.deepEqual([replayed.tick, replayed.hash], [tick, hash]);
  });

  test("a tweak that was applied is all that play leaves in the scene", async () => {
    assert.deepEqual((await editor.savedActor("clock")).components, { counter: { stride: 1000 } });
  });
}

function testRebuilding(editor) {
  test("a broken build is shown while the old code runs, and a mended one brings its new field", async () => {
    const source = read("src/game.c");
    const withField = (type) => source.replace("RP_FIELD(int32_t, stride),", `$& RP_FIELD(${type}, bonus),`);
    await editor.press("Play");
    await editor.inMode("Playing");
    write("src/game.c", withField("no_such_type"));
    await editor.press("Rebuild");
    await becomes(() => editor.page.getByRole("tabpanel", { name: "Build" }).innerText(), /game\.c:\d+:\d+: error: .*no_such_type/);
    await editor.rises("Count");

    const count = await editor.number("Count");
    write("src/game.c", withField("int32_t"));
    await editor.press("Rebuild");
    await editor.shows("Bonus", "0");
    assert.ok((await editor.number("Count")) >= count, "the world is kept");
    await editor.rises("Count");
  });
}

function testAttaching(editor) {
  test("the page says when the tool has gone", async () => {
    assert.deepEqual(editor.errors, []);
    await editor.tool.stop();
    await editor.page.getByRole("alert", { name: "Not connected" }).waitFor();
    assert.ok(await editor.button("Save").isDisabled());
    await editor.close();
    editor.errors = editor.errors.filter((text) => !text.startsWith("WebSocket connection"));
  });

  test("the page attaches to a run with no OpenGL, and a tweak made there is in its recording", async () => {
    process.env.__EGL_VENDOR_LIBRARY_FILENAMES = resolve("no-driver.json");
    await editor.open(await startTool("run", "game", "--inspect", "--watch", "--record", "run.replay", "--json"));
    await editor.page.getByText("No viewport").waitFor();
    await editor.select("clock");
    await editor.page.getByRole("switch", { name: "Play-only edits" }).check();
    await editor.type("Stride", "-5000");
    await becomes(async () => (await editor.number("Count")) < 0, true);
    const ended = JSON.parse(/^\{"tick".*/m.exec(await editor.close())[0]);
    assert.equal(runTool("replay", "game", "run.replay").hash, ended.hash);
  });
}

export function testPlaying(editor) {
  for (const group of [testWatching, testTimeTravel, testRebuilding, testAttaching]) group(editor);
}
