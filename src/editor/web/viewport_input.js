// What the pointer and the keys do in the viewport: select, move, orbit, pan and zoom.

import { attempt } from "./dialog.js";
import { clamp } from "./format.js";
import { beginMove, canMove } from "./move.js";
import { panned, turned, zoomed } from "./orbit.js";
import { editing, select, state } from "./state.js";

/** @import { Orbit } from "./orbit.js" */
/** @typedef {(change: (orbit: Orbit) => Orbit) => void} Steer */
/** @typedef {(event: PointerEvent) => unknown} Drag */

const CLICK_SLOP_PIXELS = 4;
const KEY_PIXELS = 24;
const KEY_ZOOM = 1.2;
const ZOOM_PER_WHEEL_PIXEL = 0.0012;
const PIXELS_PER_WHEEL_LINE = 32;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/**
 * @param {HTMLElement} stage
 * @param {PointerEvent} event
 */
function pointIn(stage, { clientX, clientY }) {
  const box = stage.getBoundingClientRect();
  return { x: clamp((clientX - box.left) / box.width, 0, 1), y: clamp((clientY - box.top) / box.height, 0, 1) };
}

/**
 * @param {HTMLElement} stage
 * @param {number} right pixels
 * @param {number} down
 * @param {boolean} pan
 * @returns {(orbit: Orbit) => Orbit}
 */
function slide(stage, right, down, pan) {
  return (orbit) => (pan ? panned(orbit, right / stage.clientHeight, down / stage.clientHeight) : turned(orbit, right, down));
}

/**
 * Whether `picked` is the selected actor, or a part of that instance of a prefab.
 * @param {string | null | undefined} picked
 */
function isSelected(picked) {
  const selected = state.selection?.actor;
  return Boolean(selected && picked && (picked === selected || picked.startsWith(`${selected}/`)));
}

/**
 * In a scene, the first click on an instance of a prefab takes all of it, and the next the part.
 * @param {string | null} picked
 */
async function selectPicked(picked) {
  if (picked === null) return select(null);
  const instance = picked.split("/")[0];
  if (editing() && instance !== picked && state.selection?.actor?.split("/")[0] !== instance) {
    await select({ actor: instance });
    if (state.selection?.actor !== instance || state.watched?.actor?.prefab) return undefined;
  }
  return select({ actor: picked });
}

/**
 * Decides what a drag that began with `press` does.
 * @param {HTMLElement} stage
 * @param {Steer} steer
 * @param {PointerEvent} press
 * @param {string | null | undefined} picked
 * @returns {Drag}
 */
function dragFor(stage, steer, press, picked) {
  const handle = press.target instanceof Element ? press.target.closest(".handle") : null;
  if (press.button === 0 && canMove() && (handle || isSelected(picked))) {
    const move = beginMove(pointIn(stage, press), press.shiftKey || Boolean(handle?.matches(".lift")));
    return (event) => move(pointIn(stage, event));
  }
  let before = press;
  return (event) => {
    steer(slide(stage, event.clientX - before.clientX, event.clientY - before.clientY, press.button === 1 || press.shiftKey));
    before = event;
  };
}

/**
 * Follows one press until its release. What is under the pointer is known only when the tool
 * answers, so each later event waits its turn behind that answer.
 * @param {HTMLElement} stage
 * @param {Steer} steer
 * @param {PointerEvent} press
 */
function follow(stage, steer, press) {
  const picks = press.button === 0 && !(press.target instanceof Element && press.target.closest(".handle"));
  const picking = picks ? attempt("pick", pointIn(stage, press)) : Promise.resolve(null);
  const pressed = new AbortController();
  const options = { signal: pressed.signal };
  /** @type {Promise<Drag> | null} */
  let drag = null;

  stage.setPointerCapture(press.pointerId);
  stage.addEventListener("pointermove", (event) => {
    if (!drag && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < CLICK_SLOP_PIXELS) return;
    drag ??= picking.then((answer) => dragFor(stage, steer, press, answer?.actor));
    drag.then((apply) => apply(event));
  }, options);
  stage.addEventListener("pointercancel", () => pressed.abort(), options);
  stage.addEventListener("pointerup", async () => {
    pressed.abort();
    const answer = drag ? null : await picking;
    if (answer) await selectPicked(answer.actor);
  }, options);
}

/**
 * @param {HTMLElement} stage
 * @param {Steer} steer
 */
export function listenToViewport(stage, steer) {
  stage.addEventListener("contextmenu", (event) => event.preventDefault());
  stage.addEventListener("pointerdown", (event) => event.isPrimary && follow(stage, steer, event));
  stage.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_WHEEL_LINE);
    steer((orbit) => zoomed(orbit, Math.exp(pixels * ZOOM_PER_WHEEL_PIXEL)));
  }, { passive: false });
  stage.addEventListener("keydown", (event) => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in ARROWS) steer(slide(stage, ARROWS[key][0] * KEY_PIXELS, ARROWS[key][1] * KEY_PIXELS, event.shiftKey));
    else if (["+", "=", "-"].includes(key)) steer((orbit) => zoomed(orbit, key === "-" ? KEY_ZOOM : 1 / KEY_ZOOM));
    else if (key === "Escape") select(null);
    else return;
    event.preventDefault();
  });
}
