// The inspector's widgets in edit mode. What they did is read from the saved file.

import assert from "node:assert/strict";
import { test } from "./sitting.js";
import { becomes, read } from "./tool.js";

export function testWidgets(editor) {
  test("an edit is undone and redone, and saving changes only that value", async () => {
    const before = read("scenes/main.json");
    await editor.select("hero");
    await editor.type("Hit points", "85");
    await editor.press("Undo");
    await editor.shows("Hit points", "70");
    await editor.press("Redo");
    await editor.shows("Hit points", "85");
    assert.equal(read("scenes/main.json"), before);
    assert.equal(await editor.save(), before.replace('"hp": 70', '"hp": 85'));
  });

  test("64-bit integers and fixed-point numbers keep every digit", async () => {
    const exact = { Debt: "-9223372036854775807", Serial: "18446744073709551614", Gold: "549755813887.0000001" };
    for (const [name, text] of Object.entries(exact)) await editor.type(name, text);
    await editor.box("Serial").press("ArrowUp");
    await editor.box("Serial").press("ArrowUp");
    exact.Serial = "18446744073709551615";
    const scene = await editor.save();
    await editor.select("crate");
    await editor.select("hero");
    for (const [name, text] of Object.entries(exact)) {
      await editor.shows(name, text);
      assert.ok(scene.includes(text), `${text} is not in ${scene}`);
    }
  });

  test("a refused value is explained at its field, and changes nothing", async () => {
    await editor.type("Speed", "11");
    await becomes(() => editor.row("speed").locator("..").getByRole("alert").innerText(), /0 to 10/);
    await editor.shows("Speed", "2");
    assert.equal(await editor.box("Edition").isEditable(), false);
  });

  test("dragging a label is undone in one step", async () => {
    await editor.drag(editor.row("hp").getByText("Hit points"), 60);
    await editor.shows("Hit points", "105");
    await editor.settle();
    await editor.press("Undo");
    await editor.shows("Hit points", "85");
  });

  test("a vector's part is rounded only for show", async () => {
    await editor.type("Reach x", "12.625422");
    await editor.settle();
    await editor.box("Reach y").focus();
    await editor.shows("Reach x", "12.63");
    await editor.box("Reach x").focus();
    await editor.shows("Reach x", "12.625422");
    assert.match(await editor.save(), /12\.625422/);
  });

  test("a slider over a wide range gives its small values room", async () => {
    await editor.box("Mass slider").fill("500");
    await editor.shows("Mass", "99");
    await editor.box("Mass slider").fill("1000");
    await editor.shows("Mass", "9999");
  });

  test("each kind of widget writes its value into the scene", async () => {
    await editor.box("Lit").check();
    await editor.box("Speed slider").fill("7.5");
    await editor.type("Reach y", "-0.25");
    await editor.box("Tint").fill("#0033ff");
    await editor.type("Tint a", "0.5");
    await editor.box("Mood").selectOption("wild");
    await editor.box("Story").fill("one\ntwo");
    await editor.box("Friend").click();
    await editor.choose("cra", "crate");
    await editor.press("Choose Map");
    await editor.choose("cell", "assets/cellar.json");
    await editor.type("Hand Weight", "9");
    await editor.type("Dice 1", "6");
    await editor.box("Limit is set").check();
    await editor.type("Limit", "12");
    await editor.type("Rotation yaw", "90");
    await editor.type("Tags", "brave, tall");
    const hero = await editor.savedActor("hero");
    const { lit, speed, tint, mood, story, friend, map, hand, dice, limit } = hero.components.sampler;
    assert.deepEqual(
      { lit, speed, tint, mood, story, friend, map, hand, dice, limit },
      { lit: true, speed: 7.5, tint: [0, 0.2, 1, 0.5], mood: "wild", story: "one\ntwo", friend: "crate",
        map: "assets/cellar.json", hand: { weight: 9 }, dice: [0, 6], limit: 12 },
    );
    assert.equal(Object.values(hero.components.sampler.reach).at(-1), -0.25);
    assert.deepEqual([hero.transform.rotation, hero.tags], [[0, 90, 0], ["brave", "tall"]]);
  });

  test("a list grows to its capacity and shrinks, and its items keep their hidden fields", async () => {
    await editor.press("Add to Bag");
    await editor.shows("Bag 1 Name", "stone");
    assert.ok(await editor.button("Add to Bag").isDisabled());
    await editor.type("Bag 1 Weight", "5");
    const { bag } = (await editor.savedActor("hero")).components.sampler;
    assert.deepEqual(bag.map((item) => [item.weight, item.secret_worth ?? 0]), [[2, 424242], [5, 0]]);
    await editor.press("Remove Bag 0");
    const rest = (await editor.savedActor("hero")).components.sampler.bag;
    assert.deepEqual(rest.map((item) => [item.weight, item.secret_worth ?? 0]), [[5, 0]]);
  });

  test("only attachable components are offered, and one is added and removed", async () => {
    await editor.press("Add component");
    const offered = () => editor.page.getByRole("listbox", { name: "Search components" }).getByRole("option").allInnerTexts();
    await becomes(async () => (await offered()).includes("glow"), true);
    assert.deepEqual((await offered()).filter((name) => /^(spine|seen|sampler|transform)\b/.test(name)), []);
    await editor.choose("glow");
    await editor.shows("Power", "1");
    await editor.box("Glow is enabled").uncheck();
    assert.deepEqual((await editor.savedActor("hero")).components.glow, { enabled: false });
    await editor.press("Remove Glow");
    await editor.section("Glow").waitFor({ state: "detached" });
  });

  test("markup in a name or a string stays text", async () => {
    const markup = '<img src=x onerror="document.title=1"><b>bold</b>';
    await editor.type("Actor name", markup);
    await editor.type("Motto", markup);
    await editor.page.getByRole("treeitem").getByText(markup).waitFor();
    assert.equal(await editor.page.locator("img[src=x], b:text-is('bold')").count(), 0);
    assert.equal((await editor.savedActor("hero")).name, markup);
    await editor.press("Go to Friend");
    await editor.shows("Actor id", "crate");
  });

  test("an override of a prefab is marked, and can be reverted", async () => {
    const marked = () => editor.row("power").evaluate((row) => row.classList.contains("override"));
    await editor.select("lamp");
    assert.equal(await marked(), false);
    await editor.type("Power", "9");
    await becomes(marked, true);
    assert.deepEqual((await editor.savedActor("lamp")).components, { glow: { power: 9 } });
    await editor.press("Revert Power");
    await editor.shows("Power", "4");
    await becomes(marked, false);
    assert.deepEqual(await editor.savedActor("lamp"), { id: "lamp", prefab: "prefabs/lamp.json" });
  });

  test("an instance leads to its prefab's file", async () => {
    await editor.press("prefabs/lamp.json");
    await editor.select("post");
    await editor.inScene("prefabs/lamp.json");
    await editor.shows("Actor id", "post");
    await editor.openScene("scenes/main.json");
    await editor.select("lamp");
  });

  test("an environment is previewed by its hook", async () => {
    await editor.press("Preview");
    await editor.page.getByRole("log").getByText("previewing lamp at 4").first().waitFor();
    await editor.panel.getByRole("button", { name: "Preview", pressed: true }).click();
    await editor.panel.getByRole("button", { name: "Preview", pressed: false }).waitFor();
    await editor.select("crate");
    assert.equal(await editor.button("Preview").count(), 0);
  });
}
