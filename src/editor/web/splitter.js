// The bars between panes, which resize them by pointer or by keyboard.

import { element, setAttributes } from "./dom.js";
import { clamp } from "./format.js";
import { recall, remember } from "./preferences.js";

const KEY_STEP = 16;
const LEAST_SHARE_OF_WINDOW = 0.04;
const MOST_SHARE_OF_WINDOW = 0.7;
/** @type {Record<string, number>} */
const KEY_DIRECTIONS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/**
 * Puts a bar on one edge of `pane`. A double click gives back the style sheet's size.
 * @param {HTMLElement} pane
 * @param {"left" | "right" | "top"} edge
 */
export function makeResizable(pane, edge) {
  const across = edge !== "top";
  const growth = edge === "right" ? 1 : -1;
  const bar = element("div", {
    class: "splitter", role: "separator", tabindex: 0, "aria-label": `Size of ${pane.ariaLabel}`,
    "aria-orientation": across ? "vertical" : "horizontal",
  });
  const size = () => (across ? pane.offsetWidth : pane.offsetHeight);
  const room = () => (across ? innerWidth : innerHeight);
  const along = (/** @type {PointerEvent} */ event) => (across ? event.clientX : event.clientY);

  /** @param {number} pixels 0 for the default */
  function resize(pixels) {
    pane.style.flexBasis = pixels ? `${clamp(pixels, room() * LEAST_SHARE_OF_WINDOW, room() * MOST_SHARE_OF_WINDOW)}px` : "";
    remember(`size.${pane.id}`, String(pixels));
    setAttributes(bar, { "aria-valuenow": Math.round((100 * size()) / room()) });
  }

  let start = { size: 0, pointer: 0 };
  bar.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    bar.setPointerCapture(event.pointerId);
    start = { size: size(), pointer: along(event) };
  });
  bar.addEventListener("pointermove", (event) => {
    if (bar.hasPointerCapture(event.pointerId)) resize(Math.max(1, start.size + growth * (along(event) - start.pointer)));
  });
  bar.addEventListener("dblclick", () => resize(0));
  bar.addEventListener("keydown", ({ key }) => {
    if (key in KEY_DIRECTIONS) resize(size() + growth * KEY_DIRECTIONS[key] * KEY_STEP);
  });
  pane.insertAdjacentElement(edge === "right" ? "afterend" : "beforebegin", bar);
  resize(Number(recall(`size.${pane.id}`)));
}
