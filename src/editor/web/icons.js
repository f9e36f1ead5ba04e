// Line icons on a 16 by 16 grid, in the colour of the text around them.

import { element, setAttributes } from "./dom.js";

const PATHS = {
  actor: "M8 5a3 3 0 1 0 0 6a3 3 0 0 0 0-6",
  add: "M8 3v10M3 8h10",
  back: "M12 3.5v9L6 8zM3.5 3.5v9",
  build: "M13 8a5 5 0 1 1-1.6-3.7M12 1.8v3H9",
  camera: "M2 4.5h8v7H2zM10 7l4-2v6l-4-2",
  chevron: "M6 4l4 4-4 4",
  close: "M4 4l8 8M12 4l-8 8",
  down: "M4 6l4 4 4-4",
  eye: "M1.5 8S4 3.8 8 3.8 14.5 8 14.5 8 12 12.2 8 12.2 1.5 8 1.5 8M8 6.5a1.5 1.5 0 1 0 0 3a1.5 1.5 0 0 0 0-3",
  frame: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10M8 7.9v.2",
  help: "M5.5 5.8a2.5 2.5 0 1 1 3.8 2.1C8.4 8.5 8 9 8 10M8 12.9v.2",
  more: "M3.5 7.7v.6M8 7.7v.6M12.5 7.7v.6",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  play: "M4.5 3v10L13 8z",
  prefab: "M8 2l5.5 3v6L8 14l-5.5-3V5zM2.5 5L8 8l5.5-3M8 8v6",
  redo: "M10.5 3l3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9",
  remove: "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9",
  resource: "M3 3h10v10H3zM6 6.5h4M6 9.5h4",
  save: "M3 3h8l2 2v8H3zM5.5 13V9h5v4M5.5 3v2.5h3",
  step: "M4 3.5v9L10 8zM12.5 3.5v9",
  stop: "M4 4h8v8H4z",
  swarm: "M4 4h1v1H4zM11 3h1v1h-1zM7.5 7.5h1v1h-1zM3 11h1v1H3zM11 11h1v1h-1z",
  theme: "M8 2.5a5.5 5.5 0 1 0 0 11a5.5 5.5 0 0 0 0-11v11M10 4v8",
  up: "M8 14V3M4.5 6.5L8 3l3.5 3.5",
  undo: "M5.5 3l-3 3 3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  warning: "M8 2.5l6 11H2zM8 6.8v3M8 11.7v.1",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const picture = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  setAttributes(picture, { class: "icon", viewBox: "0 0 16 16", "aria-hidden": true });
  path.setAttribute("d", PATHS[name]);
  picture.append(path);
  return picture;
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 */
export function iconButton(name, label, onclick) {
  return element("button", { type: "button", class: "quiet", "aria-label": label, title: label, onclick }, icon(name));
}
