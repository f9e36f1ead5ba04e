// A field's row, and the rows of what it holds. Rows are built once and then patched in place.

import { element, fill, setAttributes, setText } from "../dom.js";
import { icon, iconButton } from "../icons.js";
import { editing, state } from "../state.js";
import { checkbox, controlFor } from "./controls.js";
import { Note } from "./note.js";
import { change } from "./subject.js";
import { blank, elementOf, givable, summary, titleOf } from "./values.js";

/** @import { Field } from "../types.js" */
/** @import { Port } from "./inputs.js" */
/** @import { Subject } from "./subject.js" */

/**
 * @typedef {object} Place
 * @property {Subject} subject
 * @property {Field} field
 * @property {string} path
 * @property {string} label
 * @property {string} name the labels from the top field down, for assistive technology
 * @property {number} depth
 * @property {boolean} locked
 * @property {boolean} [item] inside an array or a list, which a file gives as a whole
 * @property {() => void} [remove] takes it out of its list
 */

/** @typedef {{node: HTMLElement, update: (value: any) => void}} View */

const ITEMS_AT_A_TIME = 32;
const MOST_ITEMS_UNFOLDED = 8;

/** What the user has folded or unfolded, which outlasts the selection. */
const folds = /** @type {Map<string, boolean>} */ (new Map());

/**
 * A button that shows and hides `body`.
 * @param {{key: string, label: string, body: HTMLElement, open: boolean, redraw: () => void}} options
 */
export function foldButton({ key, label, body, open, redraw }) {
  const button = element("button", { type: "button", class: "fold", onclick: toggle }, icon("chevron"), element("span", { class: "clip" }, label));

  /** @param {boolean} unfolded */
  function apply(unfolded) {
    body.hidden = !unfolded;
    setAttributes(button, { "aria-expanded": unfolded });
  }

  function toggle() {
    folds.set(key, body.hidden === true);
    apply(body.hidden === true);
    redraw();
  }

  apply(folds.get(key) ?? open);
  return button;
}

/**
 * @param {Place} place
 * @param {Note} note
 * @returns {Port}
 */
function portOf(place, note) {
  const { subject, field, path, name } = place;
  return {
    field,
    name,
    shown: (actual) => subject.shown(path, actual),
    set(value, gesture) {
      note.clear();
      subject.set(path, { value, gesture, refuse: note.refuse });
    },
    part: (part) => portOf({ ...place, field: { name: part, type: "float", range: field.range }, path: `${path}.${part}`, name: `${name} ${part}` }, note),
  };
}

/** @param {Place} place */
function isWritable({ subject, locked }) {
  return subject.writable && !locked;
}

/**
 * @param {Place} place
 * @param {Note} note
 * @param {HTMLElement} label
 * @param {(HTMLElement | undefined)[]} controls
 */
function row(place, note, label, controls) {
  const { subject, field, path, name } = place;
  const address = { ...subject.address, field: path };
  const revert = iconButton("undo", `Revert ${name}`, () => change("edit", { change: "revert", ...address }, note.refuse));
  const why = iconButton("help", `Why did ${name} change?`, () => note.explain(address));
  const remove = place.remove && iconButton("close", `Remove ${name}`, place.remove);
  const pending = element("span", { class: "pill warning", title: "The next tick sets this." }, "pending");
  const range = field.range && `${field.range[0]} to ${field.range[1]}`;
  label.title = [field.tooltip, [`${path}: ${field.type}`, range, place.locked && "read-only"].filter(Boolean).join(", ")].filter(Boolean).join("\n");
  const node = element(
    "div",
    { class: "field", "data-path": path },
    element("div", { class: "name" }, label, pending),
    element("div", { class: "control" }, controls, remove),
    element("div", { class: "actions" }, revert, why),
  );
  node.style.setProperty("--depth", String(place.depth));
  for (const input of node.querySelectorAll(".control :is(input, select, textarea)")) setAttributes(input, { "aria-description": field.tooltip ?? field.unit });

  function update() {
    const authored = !place.item && subject.isAuthored(path);
    node.classList.toggle("authored", authored);
    node.classList.toggle("override", authored && subject.overrides);
    node.classList.toggle("locked", !isWritable(place));
    setAttributes(revert, { hidden: !authored || !editing(), title: subject.overrides ? "Revert to the prefab" : "Reset to the default" });
    why.hidden = state.session?.mode !== "play";
    pending.hidden = !subject.isPending(path);
    if (remove) remove.hidden = !isWritable(place);
  }

  return { node, update };
}

/**
 * The rows of a component's, a resource's or a struct's fields.
 * @param {Field[]} fields
 * @param {Pick<Place, "subject" | "path" | "name" | "depth" | "locked" | "item">} outer
 * @returns {View}
 */
export function fieldRows(fields, { subject, path, name, depth, locked, item }) {
  const views = fields.map((field) => {
    const label = field.label ?? titleOf(field.name);
    return fieldView({
      subject, field, label, depth, item,
      path: path ? `${path}.${field.name}` : field.name,
      name: `${name} ${label}`.trim(),
      locked: locked || Boolean(field.read_only),
    });
  });
  return {
    node: element("div", {}, views.map((view) => view.node)),
    // A new item is `{}` until the tool has filled it in.
    update: (value) => fields.forEach((field, index) => field.name in value && views[index].update(value[field.name])),
  };
}

/**
 * The items of an array or a list. A long one is shown a part at a time.
 * @param {Place} place
 * @param {(index: number) => void} [remove]
 * @returns {View}
 */
function itemRows(place, remove) {
  /** @type {View[]} */
  const views = [];
  let most = ITEMS_AT_A_TIME;
  const rows = element("div");
  const more = element("button", { type: "button", class: "more quiet muted", onclick: showMore });

  function showMore() {
    most += ITEMS_AT_A_TIME;
    place.subject.redraw();
  }

  /** @param {number} index */
  function addRow(index) {
    const path = `${place.path}${remove ? ".items" : ""}[${index}]`;
    const inner = { field: elementOf(place.field), path, label: `Item ${index}`, name: `${place.name} ${index}`, depth: place.depth + 1 };
    views.push(fieldView({ ...place, ...inner, item: true, remove: remove && (() => remove(index)) }));
    rows.append(views[index].node);
  }

  return {
    node: element("div", {}, rows, more),
    update(items) {
      const count = Math.min(items.length, most);
      for (const view of views.splice(count)) view.node.remove();
      while (views.length < count) addRow(views.length);
      views.forEach((view, index) => view.update(items[index]));
      more.hidden = count === items.length;
      setText(more, `Show more (${items.length - count} left)`);
    },
  };
}

/**
 * A struct, an array or a list: a row that folds those of its content.
 * @param {Place} place
 * @returns {View}
 */
function groupView(place) {
  const { subject, field, path, name } = place;
  const note = new Note();
  const port = portOf(place, note);
  const isList = field.type === "list";
  /** @type {any} */
  let latest;
  /** @param {unknown[]} items */
  const setItems = (items) => port.set(givable(field, items));
  const remove = (/** @type {number} */ index) => setItems(latest.filter((/** @type {unknown} */ _, /** @type {number} */ at) => at !== index));
  const body = field.fields ? fieldRows(field.fields, { ...place, depth: place.depth + 1 }) : itemRows(place, isList ? remove : undefined);
  const open = isList || (field.capacity ?? 0) <= MOST_ITEMS_UNFOLDED;
  const key = `${subject.address.component ?? subject.address.resource}.${path}`;
  const fold = foldButton({ key, label: place.label, body: body.node, open, redraw: subject.redraw });
  const digest = element("span", { class: "digest muted clip" });
  const add = iconButton("add", `Add to ${name}`, () => {
    if (body.node.hidden) fold.click();
    setItems([...latest, blank(elementOf(field))]);
  });
  const head = row(place, note, fold, [digest, isList ? add : undefined]);
  return {
    node: element("div", { role: "group", "aria-label": name }, head.node, note.node, body.node),
    update(value) {
      latest = port.shown(value);
      head.update();
      setText(digest, isList ? `${latest.length} of ${field.capacity}` : body.node.hidden ? summary(latest).slice(0, 120) : "");
      setAttributes(add, { hidden: !isWritable(place), disabled: latest.length >= (field.capacity ?? 0) });
      if (!body.node.hidden) body.update(latest);
    },
  };
}

/**
 * An optional: a switch, and beside or under it the value while there is one.
 * @param {Place} place
 * @returns {View}
 */
function optionalView(place) {
  const note = new Note();
  const port = portOf(place, note);
  const inner = { ...place, field: elementOf(place.field), path: `${place.path}.value`, remove: undefined };
  const innerPort = { ...portOf(inner, note), set: port.set };
  const control = controlFor(inner.field)?.(innerPort);
  const body = control ? null : inner.field.fields
    ? fieldRows(inner.field.fields, { ...inner, depth: place.depth + 1, item: true })
    : fieldView({ ...inner, label: "Value", name: `${place.name} value`, depth: place.depth + 1, item: true });
  const present = checkbox({ name: `${place.name} is set`, set: (on) => port.set(on ? blank(inner.field) : null) });
  const none = element("span", { class: "muted" }, "None");
  const label = element("span", { class: "label clip" }, place.label);
  // A null handle and no handle are written alike, so the picker's "None" is the switch.
  const switched = inner.field.type !== "actor";
  const head = row(place, note, label, [switched ? present.node : undefined, none, control?.node]);
  return {
    node: element("div", {}, head.node, note.node, body?.node),
    update(actual) {
      const value = port.shown(actual);
      const shown = value !== null || !switched;
      head.update();
      present.show(shown, isWritable(place));
      none.hidden = shown;
      for (const part of [control, body]) if (part) part.node.hidden = !shown;
      if (shown) control?.show(value, isWritable(place));
      if (shown) body?.update(value);
    },
  };
}

/**
 * @param {Place} place
 * @returns {View}
 */
function fieldView(place) {
  const create = controlFor(place.field);
  if (!create) return place.field.type === "optional" ? optionalView(place) : groupView(place);
  const note = new Note();
  const port = portOf(place, note);
  const control = create(port);
  const label = element("span", { class: "label clip" }, place.label);
  const unit = place.field.type.startsWith("vec") && place.field.unit;
  if (unit) fill(label, place.label, element("span", { class: "unit" }, ` (${unit})`));
  control.scrubWith?.(label);
  const head = row(place, note, label, [control.node]);
  return {
    node: element("div", {}, head.node, note.node),
    update(value) {
      head.update();
      control.show(port.shown(value), isWritable(place));
    },
  };
}
