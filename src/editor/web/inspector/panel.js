// The inspector: shows and changes whatever is selected. A view is built when the selection or the
// schema changes, and is otherwise patched in place.

import { element, fill, setText } from "../dom.js";
import { isWatched, rewatch, state, subscribe, tweaking } from "../state.js";
import { actorView } from "./actor.js";
import { sectionView } from "./section.js";
import { swarmView } from "./swarm.js";

/** @import { Schema, Watched } from "../types.js" */

/** @typedef {{node: HTMLElement, update: (watched: any) => void}} View */

/** @param {string} text */
function remark(text) {
  return { key: text, create: () => ({ node: element("p", { class: "empty" }, text), update() {} }) };
}

/**
 * Names the view that suits what is watched, and says how to make it.
 * @param {Schema | null} schema
 * @param {Watched | null} watched
 * @returns {{key: string, create: () => View}}
 */
function plan(schema, watched) {
  if (!schema || !watched) return remark("Select an actor, a resource or a swarm to inspect it.");
  const { actor } = watched;
  const resource = schema.resources.find(({ name }) => name === watched.resource?.name);
  const swarm = schema.swarms.find(({ name }) => name === watched.swarm?.name);
  if (actor) return { key: `actor ${actor.id}`, create: () => actorView(schema, actor) };
  if (resource) return { key: `resource ${resource.name}`, create: () => sectionView(resource, { resource: resource.name }) };
  if (swarm) return { key: `swarm ${swarm.name}`, create: () => swarmView(swarm) };
  return remark("What was selected is not in the world now.");
}

/**
 * Gives the keyboard to a control of the selection, which may have yet to arrive.
 * @param {string} selector
 */
async function focusOn(selector) {
  if (!isWatched()) await rewatch();
  const control = [...document.querySelectorAll(`#inspector ${selector}`)].find((node) => node.checkVisibility());
  if (control instanceof HTMLElement) control.focus();
  if (control instanceof HTMLInputElement) control.select();
}

export function focusInspector() {
  return focusOn(":is(.control, .swarm) :is(input, select, textarea, button):enabled:not([tabindex='-1'])");
}

export function focusName() {
  return focusOn('[aria-label="Actor name"]');
}

/** @param {HTMLElement} root */
export function mountInspector(root) {
  // Escape first gives up what is being typed, and then the pane, so that shortcuts work again.
  root.addEventListener("keydown", ({ key }) => {
    const list = document.querySelector('#outline .types:has([aria-selected="true"])') ?? document.querySelector("#outline .tree");
    if (key === "Escape" && list instanceof HTMLElement) list.focus();
  });
  const mode = element("p", { class: "mode" });
  /** @type {{key: string, view: View} | null} */
  let shown = null;
  let schemaText = "";
  let schemaCount = 0;

  // A rebuild that changes no declaration must not take away what is being typed.
  subscribe(["schema"], () => {
    const text = JSON.stringify([state.schema?.components, state.schema?.resources, state.schema?.swarms]);
    if (text !== schemaText) schemaCount++;
    schemaText = text;
  });

  subscribe(["connected", "session", "schema", "watched"], () => {
    const { schema, watched, session } = state;
    const { key, create } = plan(schema, watched);
    const fullKey = `${schemaCount} ${session?.mode} ${key}`;
    if (shown?.key !== fullKey) {
      shown = { key: fullKey, view: create() };
      fill(root, mode, shown.view.node);
    }
    shown.view.update(watched?.actor ?? watched?.resource ?? watched?.swarm);
    mode.hidden = session?.mode !== "play" || !(watched?.actor || watched?.resource);
    mode.classList.toggle("tweaking", tweaking());
    setText(mode, tweaking() ? "Changes last for this run only." : "Read-only. Turn on play-only edits to change a field.");
  });
}
