// The watched actor: its header, a section for each component, and the means to add one.

import { attempt } from "../dialog.js";
import { element, setAttributes } from "../dom.js";
import { icon } from "../icons.js";
import { choose } from "../popup.js";
import { editing, state } from "../state.js";
import { headerView } from "./header.js";
import { Note } from "./note.js";
import { sectionView } from "./section.js";
import { change } from "./subject.js";

/** @import { Schema, WatchedActor } from "../types.js" */

/**
 * @param {Schema} schema
 * @param {WatchedActor} actor
 */
function addable(schema, actor) {
  const present = new Set(actor.components.map(({ name }) => name));
  return schema.components
    .filter((type) => type.storage === "attachable" && !type.runtime_only && !present.has(type.name))
    .map(({ name, required = [] }) => {
      const lacking = required.filter((other) => !present.has(other));
      return { label: name, detail: lacking.length ? `needs ${lacking.join(", ")}` : null, value: name };
    })
    .sort((one, other) => one.label.localeCompare(other.label));
}

/**
 * @param {Schema} schema
 * @param {WatchedActor} first
 */
export function actorView(schema, first) {
  let actor = first;
  const types = new Map(schema.components.map((type) => [type.name, type]));
  /** @type {Map<string, ReturnType<typeof sectionView>>} */
  const sections = new Map();
  const header = headerView(actor);
  const list = element("div");
  const note = new Note();
  const add = element("button", { type: "button", class: "add", "aria-haspopup": "listbox", onclick: addComponent }, icon("add"), "Add component");
  const preview = element("button", { type: "button", title: "Show this actor's environment in the viewport", onclick: togglePreview }, "Preview");
  header.title.append(preview);

  async function addComponent() {
    const component = await choose(add, "Search components", addable(schema, actor));
    if (!component) return;
    note.clear();
    await change("edit", { change: "add_component", actor: actor.id, component }, note.refuse);
    sections.get(component)?.node.scrollIntoView({ block: "nearest" });
  }

  function isPreviewed() {
    return state.session?.document?.preview === actor.id;
  }

  function togglePreview() {
    attempt("preview", { actor: isPreviewed() ? null : actor.id });
  }

  /** Moves only the sections that are out of place, since moving one takes its focus away. */
  function updateSections() {
    for (const [name, section] of sections) {
      if (actor.components.some((component) => component.name === name)) continue;
      section.node.remove();
      sections.delete(name);
    }
    let index = 0;
    for (const component of actor.components) {
      const type = types.get(component.name);
      if (!type || type.runtime_only) continue;
      const section = sections.get(type.name) ?? sectionView(type, { actor: actor.id, component: type.name });
      sections.set(type.name, section);
      if (list.children[index] !== section.node) list.insertBefore(section.node, list.children[index] ?? null);
      section.update(component, Boolean(actor.prefab || actor.inner));
      index++;
    }
  }

  /** @param {WatchedActor} latest */
  function update(latest) {
    actor = latest;
    header.update(actor);
    updateSections();
    add.hidden = !editing();
    const previews = actor.components.some(({ name }) => types.get(name)?.previews);
    setAttributes(preview, { hidden: !(editing() && previews), "aria-pressed": isPreviewed() });
  }

  return { node: element("div", {}, header.node, list, note.node, add), update };
}
