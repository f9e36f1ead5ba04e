// The viewport of `reprise edit`, in one editor since a graphics driver is slow to start.

import assert from "node:assert/strict";
import { test } from "node:test";
import { edit } from "./editor.js";

// From the front, it shows ten metres across the plane of the actors.
const FRONT = { target: [0, 0, 0], yaw: 0, pitch: 0, distance: 5 / Math.tan((20 * Math.PI) / 180), width: 64, height: 64 };

function assertNear(actual, expected) {
  expected.forEach((number, i) => assert.ok(Math.abs(actual[i] - number) < 0.01, `${actual} is not ${expected}`));
}

test("the viewport", async (t) => {
  const editor = await edit(t);
  const pick = async (x, y) => (await editor.ask("pick", { x, y })).actor;
  const nextPicture = async () => {
    const { length } = editor.pictures;
    await editor.ask("seen");
    await editor.until(() => editor.pictures.length > length);
    return editor.pictures.at(-1);
  };

  await t.test("sends a picture with the marker, and no other until that is seen", async () => {
    await editor.ask("watch", { actor: "sky" });
    await editor.ask("view", FRONT);
    await editor.until(() => editor.pictures.length);
    assert.equal(editor.pictures[0].readUInt16BE(0), 0xffd8);
    assertNear(Object.values(editor.notices.picture.marker), [0.8, 0.5]);
    await editor.set("sky", "transform", "position", [3, 1, 0]);
    await pick(0, 0);
    await editor.ask("status");
    assert.equal(editor.pictures.length, 1);
    await nextPicture();
    assertNear(Object.values(editor.notices.picture.marker), [0.8, 0.4]);
  });

  await t.test("picks what is drawn and what is marked, but not what is inactive", async () => {
    assert.equal(await pick(0.53, 0.53), "crate");
    assert.equal(await pick(0.24, 0.54), "cart/load");
    assert.equal(await pick(0.8, 0.4), "sky");
    assert.equal(await pick(0.5, 0.2), null);
  });

  await t.test("shows the preview's copy", async () => {
    await editor.ask("preview", { actor: "sky" });
    assert.equal(await pick(0.53, 0.53), null);
    await editor.ask("preview");
    assert.equal(await pick(0.53, 0.53), "crate");
  });

  await t.test("locates a drag in the parent's frame", async () => {
    const drag = { actor: "cart/load", from: [0, 0, 0], from_x: 0.2, from_y: 0.5, x: 0.4, y: 0.3 };
    assertNear((await editor.ask("locate", drag)).position, [1, 1, 0]);
    assertNear((await editor.ask("locate", { ...drag, vertical: true })).position, [0, 1, 0]);
    await editor.ask("view", { ...FRONT, pitch: 90 });
    assertNear((await editor.ask("locate", drag)).position, [1, 0, -1]);
    assert.match(await editor.refused("locate", { ...drag, from: [0] }), /three numbers/);
  });

  await t.test("frames an actor, and bounds the size", async () => {
    const view = await editor.ask("view", { frame: "cart", width: 8192, height: 64 });
    assertNear(view.target, [-3, 0, 0]);
    assert.deepEqual([view.width, view.height], [2048, 16]);
    assert.equal(await pick(0.5, 0.6), "cart/load");
  });
});
