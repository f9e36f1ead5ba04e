// The actor tree, by keyboard and by dragging.

import assert from "node:assert/strict";
import { test } from "./sitting.js";
import { becomes, read, write } from "./tool.js";

const CROWD = 100000;

export function testTree(editor) {
  const item = (id) => editor.page.locator(`[role=treeitem][data-id="${id}"]`);
  const listed = () => editor.page.getByRole("treeitem").evaluateAll((items) => items.map(({ dataset }) => dataset.id));

  test("an actor is added, named, given a parent and removed without the mouse", async () => {
    const { keyboard } = editor.page;
    const before = read("scenes/main.json");
    await editor.select("crate");
    await keyboard.press("a");
    await editor.page.getByRole("option", { name: "Empty actor" }).waitFor();
    await keyboard.press("Enter");
    await becomes(async () => (await editor.box("Actor id").inputValue()) === "crate", false);
    const id = await editor.box("Actor id").inputValue();
    await keyboard.press("F2");
    await keyboard.type("Lid\n");
    await keyboard.press("Escape");
    await keyboard.press("m");
    await editor.page.getByRole("option", { name: "No parent" }).waitFor();
    await keyboard.type("crate\n");
    await becomes(() => item(id).getAttribute("aria-level"), "2");
    const { name, parent } = await editor.savedActor(id);
    assert.deepEqual([name, parent], ["Lid", "crate"]);
    await item(id).press("Delete");
    await item(id).waitFor({ state: "detached" });
    assert.equal(await editor.save(), before);
  });

  test("an actor that is dragged onto another becomes its child", async () => {
    await item("clock").dragTo(item("crate"));
    await becomes(() => item("clock").getAttribute("aria-level"), "2");
    await editor.page.keyboard.press("Control+z");
    await becomes(() => item("clock").getAttribute("aria-level"), "1");
  });

  test("a search finds by component, and Enter selects the first", async () => {
    await editor.page.keyboard.press("/");
    await editor.page.keyboard.type("sampler\n");
    await editor.shows("Actor id", "hero");
    assert.deepEqual(await listed(), ["hero"]);
    await editor.page.getByRole("searchbox", { name: "Search actors" }).press("Escape");
    await item("crate").waitFor();
  });

  test("a tree of 100,000 actors is walked and searched a screenful at a time", async () => {
    const actors = Array.from({ length: CROWD }, (_, index) => `{"id":"a${index}"}`);
    write("scenes/crowd.json", `{"actors":[${actors.join(",\n")}]}`);
    const start = editor.received.length;
    await editor.openScene("scenes/crowd.json");
    await editor.select("a1");
    await editor.page.keyboard.press("End");
    await editor.shows("Actor id", `a${CROWD - 1}`);
    assert.ok((await listed()).length < 100);
    await editor.page.getByRole("searchbox", { name: "Search actors" }).fill("a54321");
    await becomes(listed, ["a54321"]);
    await editor.page.keyboard.press("Escape");
    assert.ok(editor.received.slice(start).join("").length < CROWD * 2, "the page is never sent the whole tree");
    await editor.openScene("scenes/main.json");
    await editor.select("hero");
  });
}
