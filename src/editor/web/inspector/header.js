// What an actor is apart from its components: its name, id, switch, tags, layer, type and prefab.

import { element, setAttributes, setText } from "../dom.js";
import { icon } from "../icons.js";
import { request } from "../connection.js";
import { openScene } from "../scene_file.js";
import { editing, select, state } from "../state.js";
import { checkbox } from "./controls.js";
import { textBox } from "./inputs.js";
import { Note } from "./note.js";
import { change } from "./subject.js";
import { numberToSend } from "./values.js";

/** @import { WatchedActor } from "../types.js" */

/**
 * @param {string} label
 * @param {...HTMLElement} content
 */
function entry(label, ...content) {
  return element("div", { class: "entry" }, element("span", { class: "muted" }, label), content);
}

/** @param {WatchedActor} first */
export function headerView(first) {
  let actor = first;
  const note = new Note();

  /** @param {object} members */
  async function set(members) {
    note.clear();
    if (!(await change("edit", { change: "set_actor", actor: actor.id, ...members }, note.refuse))) update(actor);
  }

  /** @param {string} text */
  async function rename(text) {
    note.clear();
    const { selection } = state;
    const answer = await request("edit", { change: "set_actor", actor: actor.id, new_id: text.trim() }).catch((error) => note.refuse(error.message));
    if (answer && state.selection === selection) select({ actor: answer.actor ?? text.trim() });
    else update(actor);
  }

  const active = checkbox({ name: "Active", set: (on) => set({ active: on }) });
  const name = textBox("Actor name", (text) => set({ name: text }));
  const id = textBox("Actor id", rename);
  const tags = textBox("Tags", (text) => set({ tags: text.split(",").map((tag) => tag.trim()).filter(Boolean) }));
  const layer = textBox("Layer", (text) => set({ layer: numberToSend(text.trim()) }));
  const type = element("span", { class: "fact clip" });
  const prefab = element("span", { class: "clip" });
  const openPrefab = element("button", { class: "fact prefab", onclick: () => actor.prefab && openScene(actor.prefab) }, icon("prefab"), prefab);
  const prefabEntry = entry("Prefab", openPrefab);
  active.node.title = "Active";
  tags.node.placeholder = "None";
  tags.node.title = "Separate tags with commas";

  /** @param {WatchedActor} latest */
  function update(latest) {
    actor = latest;
    active.show(actor.active, editing());
    name.node.placeholder = actor.id;
    name.show(actor.name, editing());
    id.show(actor.id, editing() && !actor.inner);
    tags.show((actor.tags ?? []).join(", "), editing());
    layer.show(actor.layer, editing());
    setText(type, actor.type ?? "None");
    setText(prefab, actor.prefab ?? "Inside an instance");
    setAttributes(openPrefab, { disabled: !actor.prefab || !editing(), title: actor.prefab && "Open the prefab's file" });
    prefabEntry.hidden = !actor.prefab && !actor.inner;
  }

  const title = element("div", { class: "title" }, active.node, name.node);
  const facts = element("div", { class: "facts" }, entry("Id", id.node), entry("Type", type), entry("Tags", tags.node), entry("Layer", layer.node), prefabEntry);
  return { node: element("div", { class: "heading" }, title, facts, note.node), title, update };
}
