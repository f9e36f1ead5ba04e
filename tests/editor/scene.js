// The scene as a whole in edit mode: the viewport, resources, and a file that changes on disk.

import assert from "node:assert/strict";
import { test } from "./sitting.js";
import { becomes, read, write } from "./tool.js";

export function testViewport(editor) {
  test("a click in the viewport selects, and a drag moves as one edit", async () => {
    const stage = editor.page.getByRole("application", { name: "Scene view" });
    await editor.inMode("Editing");
    await becomes(() => editor.received.some((text) => JSON.parse(text).notice === "picture"), true);
    await stage.click();
    await editor.shows("Actor id", "crate");
    await editor.drag(stage, 40);
    await becomes(async () => (await editor.number("Position x")) !== 0, true);
    await editor.settle();
    await editor.shows("Position y", "0");
    await editor.press("Undo");
    await editor.shows("Position x", "0");
    // Without a graphics card, pictures would take most of the other tests' time.
    await editor.press("Show the viewport");
  });
}

export function testScene(editor) {
  test("a resource is edited like a component", async () => {
    await editor.page.getByRole("option", { name: "round" }).click();
    await editor.type("Goal", "4");
    assert.deepEqual(JSON.parse(await editor.save()).resources, { round: { goal: 4 } });
  });

  test("a save that would lose a comment asks first", async () => {
    const plain = read("scenes/main.json");
    const commented = plain.replace('"actors": [', '$&\n    {"id": "note", /* Mind this. */ "name": "Note"},');
    write("scenes/main.json", commented);
    await editor.select("note");
    await editor.press("Remove actor");
    await editor.press("Save");
    await editor.press("Cancel", editor.page.getByRole("dialog", { name: "Saving would lose comments" }));
    assert.equal(read("scenes/main.json"), commented);
    await editor.press("Save");
    await editor.press("Save without them");
    await becomes(() => read("scenes/main.json"), plain);
    await editor.page.getByRole("option", { name: "round" }).click();
  });

  test("a file that changes under unsaved edits loses neither version", async () => {
    await editor.type("Goal", "5");
    await editor.settle();
    const theirs = read("scenes/main.json").replace('"goal": 4', '"goal": 6');
    write("scenes/main.json", theirs);
    await editor.page.getByRole("alert", { name: "Changed on disk" }).waitFor();
    await editor.press("Save");
    await editor.button("Keep mine and save").waitFor();
    assert.equal(read("scenes/main.json"), theirs);
    await editor.press("Keep mine and save");
    await becomes(() => read("scenes/main.json"), /"goal": 5/);
    const banner = await editor.page.getByRole("alert", { name: "Both versions are safe" }).innerText();
    assert.equal(read(/(scenes\/\S+)\.\s*$/.exec(banner)[1]), theirs);
  });
}
