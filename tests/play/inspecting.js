// Speaks the editor's protocol to `reprise play --inspect`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { edit } from "../edit/editor.js";

test("a window's game is held, rewound, tweaked and stepped", async (context) => {
  const options = ["--inspect", "--size", "32x24", "--mute", "--record", "run.replay"];
  const page = await edit(context, { command: "play", options });
  await page.ask("history", { on: true });
  const { tick: first } = await page.ask("status");
  await page.until(() => page.notices.clock?.tick > first + 5);

  await page.ask("seek", { tick: first + 2 });
  await page.ask("tweaks", { on: true });
  const [{ id: actor }] = (await page.ask("tree")).rows;
  await page.ask("tweak", { actor, component: "transform", field: "scale.x", value: 3 });
  await page.ask("step");
  await page.until(() => page.notices.clock.tick === first + 3);
  assert.equal(await page.get(actor, "transform", "scale.x"), 3);
  const { tick, hash } = await page.ask("status");
  assert.equal(tick, first + 3);

  await page.end("SIGINT");
  const replayed = execFileSync(process.env.REPRISE, ["replay", page.project, "run.replay", "--json"], { encoding: "utf8" });
  assert.equal(JSON.parse(replayed).hash, hash);
});
