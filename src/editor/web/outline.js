// The left pane: the search, the actor tree, and the lists of resources and swarms.

import { addActor, chooseParent, removeActor } from "./actor_edits.js";
import { commandButton, defineCommand } from "./commands.js";
import { element, fill, setAttributes, setText } from "./dom.js";
import { formatCount } from "./format.js";
import { icon } from "./icons.js";
import { focusInspector, focusName } from "./inspector/panel.js";
import { editing, select, state, subscribe } from "./state.js";
import { Tree } from "./tree.js";

/** @import { Session } from "./types.js" */

const SWARM_PAGE = 50;

/**
 * @param {"resource" | "swarm"} kind
 * @param {string} title
 */
function typeList(kind, title) {
  const list = element("div", { class: "types", role: "listbox", "aria-label": title, tabindex: 0 });
  const count = element("span", { class: "muted" });
  const section = element("details", { open: true }, element("summary", {}, icon("chevron"), title, count), list);
  const names = () => (state.schema?.[`${kind}s`] ?? []).map(({ name }) => name);
  const choose = (/** @type {string} */ name) => select(kind === "swarm" ? { swarm: name, offset: 0, limit: SWARM_PAGE } : { resource: name });
  const selected = () => names().indexOf(state.selection?.[kind] ?? "");

  subscribe(["schema"], () => {
    section.hidden = names().length === 0;
    setText(count, formatCount(names().length));
    fill(list, names().map((name, index) => element("div", { id: `${kind}-${index}`, class: "item", role: "option", onclick: () => choose(name) },
      icon(kind), element("span", { class: "clip" }, name))));
  });
  subscribe(["schema", "selection"], () => {
    const index = selected();
    [...list.children].forEach((option, at) => setAttributes(option, { "aria-selected": at === index }));
    setAttributes(list, { "aria-activedescendant": list.children[index]?.id });
    list.children[index]?.scrollIntoView({ block: "nearest" });
  });
  list.addEventListener("keydown", (event) => {
    /** @type {Record<string, number>} */
    const moves = { ArrowDown: selected() + 1, ArrowUp: selected() - 1, Home: 0, End: names().length - 1 };
    const name = names()[moves[event.key]];
    if (event.key in moves) event.preventDefault();
    if (name) choose(name);
  });
  return section;
}

/** @param {Tree} tree */
function editButtons(tree) {
  const offered = (/** @type {Session} */ session) => session.can.edit;
  const enabled = () => editing() && state.selection?.actor;
  const actor = () => state.selection?.actor ?? "";
  // A key pressed among the inspector's controls is meant for one of them.
  const yields = (/** @type {Event} */ { target }) => target instanceof Element && target.closest("#inspector") !== null;
  /** @type {HTMLButtonElement} */
  const add = commandButton(defineCommand({
    label: "Add actor", keys: ["A"], offered, enabled: editing, yields, run: () => addActor(add),
  }), "add");
  defineCommand({ label: "Change the parent", keys: ["M"], offered, enabled, yields, run: () => chooseParent(tree.anchor, actor()) });
  defineCommand({ label: "Rename actor", keys: ["F2"], offered, enabled, run: focusName });
  const remove = defineCommand({ label: "Remove actor", keys: ["Delete"], offered, enabled, yields, run: () => removeActor(actor()) });
  return [add, commandButton(remove, "remove")];
}

/** @param {HTMLElement} root */
export function mountOutline(root) {
  const search = element("input", {
    type: "search", "aria-label": "Search actors", placeholder: "Search", spellcheck: "false", autocomplete: "off",
    title: "Finds ids, names, types, tags and components (/)",
  });
  const total = element("span", { class: "muted", "aria-label": "Number of actors" });
  const tree = new Tree(showTotal);
  let searched = Promise.resolve();

  function showTotal() {
    const actors = formatCount(state.clock?.actors ?? 0);
    setText(total, tree.rows.search ? `${formatCount(tree.rows.count)} of ${actors}` : actors);
  }

  function stopSearching() {
    if (search.value) searched = tree.search((search.value = ""));
  }

  search.addEventListener("input", () => (searched = tree.search(search.value.trim())));
  search.addEventListener("keydown", (event) => {
    if (!["ArrowDown", "Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    tree.node.focus();
    if (event.key === "Escape") stopSearching();
    else searched.then(() => tree.moveTo(0));
  });
  root.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.target instanceof Element && event.target.matches(".tree, .types"))) return;
    event.preventDefault();
    focusInspector();
  });
  defineCommand({ label: "Search actors", keys: ["/", "Ctrl+F"], run: () => search.select() });

  fill(
    root,
    element("div", { class: "bar" }, element("h2", {}, "Actors"), total, element("span", { class: "spacer" }), editButtons(tree)),
    element("div", { class: "search" }, search),
    tree.empty,
    tree.node,
    typeList("resource", "Resources"),
    typeList("swarm", "Swarms"),
  );
  subscribe(["clock"], showTotal);
  subscribe(["selection"], () => {
    // An actor chosen elsewhere may be one that the search leaves out.
    if (state.selection?.actor && !tree.selecting && tree.rows.indexOf(state.selection.actor) < 0) stopSearching();
    tree.showSelection();
  });
}
