// One component or resource: a heading that folds its fields.

import { element } from "../dom.js";
import { iconButton } from "../icons.js";
import { editing } from "../state.js";
import { checkbox } from "./controls.js";
import { fieldRows, foldButton } from "./fields.js";
import { Note } from "./note.js";
import { Subject, change } from "./subject.js";
import { titleOf } from "./values.js";

/** @import { Address, DeclaredType, WatchedValue } from "../types.js" */

/**
 * @param {DeclaredType} type
 * @param {Address} address
 */
export function sectionView(type, address) {
  const title = titleOf(type.name);
  const subject = new Subject(address, () => update(subject.watched, subject.overrides));
  const note = new Note();
  const body = fieldRows(type.fields, { subject, path: "", name: "", depth: 0, locked: false });
  const runtime = element("span", { class: "pill play", title: "It was added after the actor was spawned." }, "Runtime");
  const overridden = element("span", { class: "pill", title: "This scene changes what the prefab gives." }, "Override");
  const revert = iconButton("undo", `Revert ${title}`, () => change("edit", { change: "revert", ...address }, note.refuse));
  const remove = iconButton("remove", `Remove ${title}`, () => change("edit", { change: "remove_component", ...address }, note.refuse));
  const fold = foldButton({ key: type.name, label: title, body: body.node, open: true, redraw: subject.redraw });
  const enabled = checkbox({ name: `${title} is enabled`, set: (value) => subject.set("enabled", { value, refuse: note.refuse }) });
  const heading = element("header", {}, element("h3", {}, fold), runtime, overridden, revert, remove, enabled.node);
  enabled.node.title = "Enabled";
  body.node.className = "fields";
  fold.disabled = type.fields.length === 0;

  /**
   * @param {WatchedValue} watched
   * @param {boolean} [overrides]
   */
  function update(watched, overrides = false) {
    subject.overrides = overrides;
    subject.update(watched);
    enabled.node.hidden = watched.enabled === undefined;
    enabled.show(subject.shown("enabled", watched.enabled), editing());
    runtime.hidden = !watched.runtime;
    overridden.hidden = !(overrides && subject.isAuthored(""));
    revert.hidden = overridden.hidden || !editing();
    remove.hidden = !(watched.removable && editing());
    if (!body.node.hidden) body.update(watched.value);
  }

  return { node: element("section", { class: "component", "aria-label": title }, heading, note.node, body.node), update };
}
