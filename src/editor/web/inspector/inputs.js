// Boxes for text and numbers. What the tool reports never replaces what is being typed.

import { element, setAttributes } from "../dom.js";
import { clamp } from "../format.js";
import { newGesture } from "../state.js";
import { isInteger, nudge, numberToSend, placesOf } from "./values.js";

/** @import { Field } from "../types.js" */

/**
 * What a control edits.
 * @typedef {object} Port
 * @property {Field} field
 * @property {string} name for assistive technology
 * @property {(value: unknown, gesture?: string) => void} set
 * @property {(part: string) => Port} part
 * @property {(actual: any) => any} shown gives what was last asked for, until the tool has it
 */

/**
 * @typedef {object} Control
 * @property {HTMLElement} node
 * @property {(value: any, writable: boolean) => void} show
 * @property {(handle: HTMLElement) => void} [scrubWith]
 */

const DRAG_THRESHOLD_PIXELS = 3;
const PIXELS_PER_INTEGER = 3;
const WIDEST_SLIDER = 1e6;
/** A full turn in degrees is still even. */
const WIDEST_EVEN_SLIDER = 360;
const SLIDER_STEPS = 1000;

/**
 * Enter or leaving the box commits, and Escape gives up. In several lines it is Ctrl+Enter.
 * @param {string} name
 * @param {(text: string) => void} commit
 * @param {{multiline?: boolean, shorten?: (text: string) => string}} [options] `shorten` gives what shows without the focus
 */
export function textBox(name, commit, { multiline = false, shorten = String } = {}) {
  const node = element(multiline ? "textarea" : "input", { "aria-label": name, spellcheck: "false", autocomplete: "off" });
  let latest = "";
  let typing = false;

  function restore() {
    const focused = document.activeElement === node;
    const text = focused ? latest : shorten(latest);
    if (typing || node.value === text) return;
    const { selectionStart: start, selectionEnd: end } = node;
    const whole = start === 0 && end === node.value.length;
    node.value = text;
    if (focused) node.setSelectionRange(start, whole ? text.length : end);
  }

  function finish() {
    if (!typing) return;
    typing = false;
    commit(node.value);
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const command = event.ctrlKey || event.metaKey;
    if (event.key === "Escape" && typing) {
      typing = false;
      restore();
      event.stopPropagation();
    } else if (event.key === "Enter" && !event.isComposing && (command || !multiline)) {
      finish();
      node.select();
    } else if (event.key === "s" && command) {
      finish();
    }
  }

  const onblur = () => (typing ? finish() : restore());
  setAttributes(node, { onkeydown, oninput: () => (typing = true), onfocus: restore, onblur });
  return {
    node,
    /** Gives the box's text in full, and forgets that it was typed. */
    take() {
      const text = typing ? node.value : latest;
      typing = false;
      return text;
    },
    /**
     * @param {unknown} value
     * @param {boolean} writable
     */
    show(value, writable) {
      latest = String(value ?? "");
      node.readOnly = !writable;
      typing &&= writable;
      restore();
    },
  };
}

/**
 * Lets a label be dragged sideways. Shift goes ten times as fast.
 * @param {HTMLElement} handle
 * @param {() => ((pixels: number) => void) | null} begin
 */
function dragSideways(handle, begin) {
  handle.classList.add("scrub");
  handle.addEventListener("pointerdown", (down) => {
    const move = down.button === 0 && begin();
    if (!move) return;
    const drag = new AbortController();
    let last = down.clientX;
    let travelled = 0;
    let moving = false;
    handle.setPointerCapture(down.pointerId);
    handle.addEventListener("lostpointercapture", () => drag.abort(), drag);
    handle.addEventListener(
      "pointermove",
      (event) => {
        moving ||= Math.abs(event.clientX - down.clientX) >= DRAG_THRESHOLD_PIXELS;
        if (!moving) return;
        travelled += (event.clientX - last) * (event.shiftKey ? 10 : 1);
        last = event.clientX;
        move(travelled);
      },
      drag,
    );
  });
}

/**
 * A number that is typed, stepped with the arrow keys, or dragged by its label.
 * @param {Port} port
 * @param {(text: string) => string} [shorten]
 * @returns {Control}
 */
export function numberBox({ field, name, set }, shorten) {
  const box = textBox(name, (text) => set(numberToSend(text.trim())), { shorten });
  const unit = field.unit && element("span", { class: "unit" }, field.unit);
  let gesture = newGesture();

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const direction = Number(event.key === "ArrowUp") - Number(event.key === "ArrowDown");
    if (!direction || box.node.readOnly) return;
    if (!event.repeat) gesture = newGesture();
    event.preventDefault();
    const steps = direction * (event.shiftKey ? 10 : 1) * (placesOf(field) === 0 || field.range ? 1 : 10);
    set(numberToSend(nudge(box.take().trim(), steps, field)), gesture);
  }

  function beginDrag() {
    if (box.node.readOnly) return null;
    const start = box.take().trim();
    const drag = newGesture();
    const pixelsPerStep = isInteger(field) ? PIXELS_PER_INTEGER : 1;
    return (/** @type {number} */ pixels) => set(numberToSend(nudge(start, Math.round(pixels / pixelsPerStep), field)), drag);
  }

  setAttributes(box.node, { onkeydown });
  if (field.unit) box.node.style.setProperty("--unit-length", String(field.unit.length));
  return {
    node: element("span", { class: "number" }, box.node, unit),
    show: box.show,
    scrubWith(handle) {
      dragSideways(handle, beginDrag);
      handle.addEventListener("click", () => box.node.select());
    },
  };
}

/**
 * Sends each value of a slider or a colour well, with one gesture until it is let go.
 * @param {HTMLInputElement} input
 * @param {(text: string, gesture: string) => void} set
 */
export function onSlide(input, set) {
  let gesture = newGesture();
  setAttributes(input, { oninput: () => set(input.value, gesture), onchange: () => (gesture = newGesture()) });
  return input;
}

/**
 * How a slider's positions stand for values. A wide range of magnitudes is logarithmic, or all of
 * its usual values would lie in the first few pixels.
 * @param {Field} field
 * @param {number} min
 * @param {number} max
 * @returns {{ends: Record<string, number | string>, toValue: (position: string) => string, toPosition: (value: number) => number}}
 */
function sliderScale(field, min, max) {
  if (min < 0 || max - min <= WIDEST_EVEN_SLIDER) {
    const step = (10 ** -placesOf(field)).toFixed(placesOf(field));
    return { ends: { min, max, step }, toValue: String, toPosition: Number };
  }
  const rate = Math.log1p(max - min) / SLIDER_STEPS;
  return {
    ends: { min: 0, max: SLIDER_STEPS, step: 1 },
    toValue(position) {
      const value = Number((min + Math.expm1(rate * Number(position))).toPrecision(3));
      return String(Number(position) === SLIDER_STEPS ? max : clamp(isInteger(field) ? Math.round(value) : value, min, max));
    },
    toPosition: (value) => Math.log1p(Math.max(0, value - min)) / rate,
  };
}

/**
 * A number, with a slider if its range suits one.
 * @param {Port} port
 * @returns {Control}
 */
export function numberControl(port) {
  const box = numberBox(port);
  const [min, max] = (port.field.range ?? [0, Infinity]).map(Number);
  if (!(max - min <= WIDEST_SLIDER)) return box;
  const { ends, toValue, toPosition } = sliderScale(port.field, min, max);
  const slider = element("input", { type: "range", ...ends, tabindex: -1, "aria-label": `${port.name} slider` });
  onSlide(slider, (text, gesture) => port.set(numberToSend(toValue(text)), gesture));
  return {
    node: element("span", { class: "ranged" }, slider, box.node),
    scrubWith: box.scrubWith,
    show(value, writable) {
      box.show(value, writable);
      slider.disabled = !writable;
      slider.value = String(toPosition(Number(value)));
    },
  };
}
