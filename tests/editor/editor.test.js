// One sitting at the editor, in one browser. The tests run in order, and each goes on from the last.
// test_editor.sh starts it.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Editor } from "./editor.js";
import { testGuards } from "./guards.js";
import { testPlaying } from "./playing.js";
import { testScene, testViewport } from "./scene.js";
import { copyGame, startTool } from "./tool.js";
import { testTree } from "./tree.js";
import { testWidgets } from "./widgets.js";

const editor = new Editor();

before(async () => {
  copyGame();
  const [tool] = await Promise.all([startTool("edit", "game", "--record", "play.replay"), editor.launch()]);
  await editor.open(tool);
});

after(async () => {
  await editor.browser?.close();
  await editor.tool?.stop();
});

for (const group of [testViewport, testWidgets, testTree, testScene, testGuards, testPlaying]) group(editor);

test("state, hidden and transient fields are in no message", () => {
  assert.ok(editor.received.some((text) => text.includes('"stride"')));
  // The compiler quotes the source, where the names are.
  const messages = editor.received.map((text) => JSON.stringify({ ...JSON.parse(text), build: undefined }));
  assert.deepEqual(messages.filter((text) => /secret|\b424242\b/.test(text)), []);
});

test("the page has logged no error", () => {
  assert.deepEqual(editor.errors, []);
});
