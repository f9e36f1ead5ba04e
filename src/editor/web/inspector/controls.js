// The control for each type that fits on one row.

import { request } from "../connection.js";
import { element, setAttributes, setText } from "../dom.js";
import { icon, iconButton } from "../icons.js";
import { choose } from "../popup.js";
import { select } from "../state.js";
import { numberBox, numberControl, onSlide, textBox } from "./inputs.js";
import { PARTS, isNumber, isSameRotation, toDegrees } from "./values.js";

/** @import { Control, Port } from "./inputs.js" */
/** @import { Field, TreeRow } from "../types.js" */

const PART_CHARACTERS = 5;
const MOST_CHOICES = 100;
const MULTILINE_WIDGETS = ["multiline", "textarea"];

/**
 * @param {Pick<Port, "name" | "set">} port
 * @returns {Control}
 */
export function checkbox({ name, set }) {
  const node = element("input", { type: "checkbox", "aria-label": name });
  node.addEventListener("change", () => set(node.checked));
  return { node, show: (value, writable) => Object.assign(node, { checked: value, disabled: !writable }) };
}

/** @type {(port: Port) => Control} */
function enumList({ field, name, set }) {
  const cases = field.cases ?? [];
  const unnamed = element("option", { hidden: true });
  const options = cases.map((value) => element("option", { value }, value));
  const node = element("select", { "aria-label": name }, options, unnamed);
  node.addEventListener("change", () => set(node.value));
  return {
    node,
    show(value, writable) {
      setText(unnamed, cases.includes(value) ? "" : String(value));
      if (node.value !== String(value)) node.value = String(value);
      node.disabled = !writable;
    },
  };
}

/** @type {(port: Port) => Control} */
function text({ field, name, set }) {
  return textBox(name, set, { multiline: MULTILINE_WIDGETS.includes(field.widget ?? "") });
}

/**
 * Rounds a part to what its narrow box has room for. The focus brings every digit back.
 * @param {string} text
 */
function fewDigits(text) {
  const size = Math.abs(Number(text));
  if (text.length <= PART_CHARACTERS || !Number.isFinite(size) || size >= 1e6) return text;
  if (size < 0.001) return Number(text).toExponential(0);
  return String(Number(Number(text).toFixed(Math.max(0, PART_CHARACTERS - 1 - text.indexOf(".")))));
}

/**
 * A box for each part, behind a letter that can be dragged.
 * @param {Port[]} ports
 * @param {string} letters
 * @returns {Control}
 */
function partBoxes(ports, letters) {
  const boxes = ports.map((port) => numberBox(port, fewDigits));
  const parts = boxes.map((box, index) => {
    const letter = element("span", { class: `axis ${letters[index]}`, "aria-hidden": true }, letters[index].toUpperCase());
    box.scrubWith?.(letter);
    return element("span", { class: "part" }, letter, box.node);
  });
  return {
    node: element("span", { class: "parts" }, parts),
    show: (value, writable) => boxes.forEach((box, index) => box.show(ports[index].shown(value[index]), writable)),
  };
}

/** @type {(port: Port) => Control} */
function vector(port) {
  const letters = PARTS[port.field.type];
  return partBoxes(Array.from(letters, port.part), letters);
}

/**
 * The three angles are sent together, since none is a part of the quaternion. Angles that were
 * typed stay as they are while they give the rotation, so that a pitch can be dragged past 90.
 * @type {(port: Port) => Control}
 */
function rotation(port) {
  /** @type {any[]} */
  let degrees = [0, 0, 0];
  /** @type {Port[]} */
  const angles = ["pitch", "yaw", "roll"].map((name, index) => ({
    ...port,
    field: { name, type: "float", unit: "°" },
    name: `${port.name} ${name}`,
    shown: (actual) => actual,
    set: (angle, gesture) => port.set(degrees.map((other, at) => (at === index ? angle : other)), gesture),
  }));
  const { node, show } = partBoxes(angles, PARTS.quat);
  return {
    node,
    show(actual, writable) {
      if (port.shown(null) || !isSameRotation(degrees, toDegrees(actual))) degrees = toDegrees(actual);
      show(degrees, writable);
    },
  };
}

/**
 * The well covers 0 to 1; the boxes under it also take brighter colours.
 * @type {(port: Port) => Control}
 */
function colour(port) {
  const parts = vector(port);
  const alpha = port.part("a");
  let opacity = 1;
  const well = onSlide(element("input", { type: "color", "aria-label": port.name }), (hex, gesture) => {
    const channels = [1, 3, 5].map((at) => Math.round(parseInt(hex.slice(at, at + 2), 16) / 0.255) / 1000);
    port.set([...channels, opacity], gesture);
  });
  const slider = element("input", { type: "range", min: 0, max: 1, step: 0.01, tabindex: -1, title: "Opacity", "aria-label": `${port.name} opacity` });
  onSlide(slider, (value, gesture) => alpha.set(Number(value), gesture));
  return {
    node: element("span", { class: "colour" }, well, slider, parts.node),
    show(/** @type {number[]} */ value, writable) {
      const bytes = value.slice(0, 3).map((channel) => Math.round(255 * Math.min(1, Math.max(0, Number(channel) || 0))));
      const hex = `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
      if (well.value !== hex) well.value = hex;
      opacity = alpha.shown(value[3]);
      slider.value = String(opacity);
      well.disabled = slider.disabled = !writable;
      parts.show(value, writable);
    },
  };
}

/** @param {string} search */
async function findActors(search) {
  const { rows } = await request("tree", { search: search || undefined, limit: MOST_CHOICES });
  /** @type {{label: string, detail?: string | null, value: string | null}[]} */
  const actors = rows.map((/** @type {TreeRow} */ row) => ({ label: row.id, detail: row.name || row.type, value: row.id }));
  return search ? actors : [{ label: "None", value: null }, ...actors];
}

/** @type {(port: Port) => Control} */
function actorPicker({ name, set }) {
  /** @type {string | null} */
  let id = null;
  const label = element("span", { class: "clip" });
  const button = element("button", { type: "button", class: "picker", "aria-label": name, "aria-haspopup": "listbox", onclick: pick }, label, icon("down"));
  const goTo = iconButton("frame", `Go to ${name}`, () => id && select({ actor: id }));

  async function pick() {
    const chosen = await choose(button, "Search actors", findActors);
    if (chosen !== undefined) set(chosen);
  }

  return {
    node: element("span", { class: "reference" }, button, goTo),
    show(value, writable) {
      id = value;
      setText(label, id ?? "None");
      setAttributes(button, { "aria-description": id ?? "None", disabled: !writable });
      label.classList.toggle("muted", !id);
      goTo.disabled = !id;
    },
  };
}

/** @type {(port: Port) => Control} */
function assetPicker({ name, set }) {
  const box = textBox(name, set);
  /** @type {Promise<{assets: string[], prefabs: string[], scenes: string[]}>} */
  let listing;

  /** @param {string} search */
  async function findAssets(search) {
    const { assets, prefabs, scenes } = await listing;
    const paths = [...assets, ...prefabs, ...scenes].filter((path) => path.toLowerCase().includes(search.toLowerCase()));
    const choices = paths.slice(0, MOST_CHOICES).map((path) => ({ label: path, value: path }));
    return search ? choices : [{ label: "None", value: "" }, ...choices];
  }

  const button = iconButton("more", `Choose ${name}`, async () => {
    listing = request("assets");
    const chosen = await choose(box.node, "Search assets", findAssets);
    if (chosen !== undefined) set(chosen);
  });
  box.node.placeholder = "None";
  return {
    node: element("span", { class: "reference" }, box.node, button),
    show(value, writable) {
      box.show(value, writable);
      button.disabled = !writable;
    },
  };
}

/** @type {Record<string, (port: Port) => Control>} */
const CONTROLS = {
  bool: checkbox,
  enum: enumList,
  string: text,
  vec2: vector,
  vec3: vector,
  vec4: vector,
  quat: rotation,
  color: colour,
  actor: actorPicker,
  asset: assetPicker,
};

/**
 * @param {Field} field
 * @returns {((port: Port) => Control) | undefined} nothing for a type that holds other fields
 */
export function controlFor(field) {
  return isNumber(field) ? numberControl : CONTROLS[field.type];
}
