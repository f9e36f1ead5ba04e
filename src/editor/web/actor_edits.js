// The edits that change which actors a scene has, and where they hang.

import { request } from "./connection.js";
import { attempt, toast } from "./dialog.js";
import { choose } from "./popup.js";
import { select, state } from "./state.js";

/** @import { Anchor, Choice } from "./popup.js" */
/** @import { TreeRow } from "./types.js" */

const MOST_PARENTS_LISTED = 50;

/**
 * @param {Anchor} anchor
 * @param {string} [parent]
 */
export async function addActor(anchor, parent) {
  /** @type {string[]} */
  const prefabs = (await attempt("assets"))?.prefabs ?? [];
  /** @type {Choice<{type?: string, prefab?: string}>[]} */
  const choices = [
    { label: "Empty actor", value: {} },
    ...(state.schema?.actor_types ?? []).map(({ name }) => ({ label: name, detail: "type", value: { type: name } })),
    ...prefabs.map((prefab) => ({ label: prefab.replace(/^prefabs\//, ""), detail: "prefab", value: { prefab } })),
  ];
  const kind = await choose(anchor, "Find a type or prefab", choices);
  const answer = kind && (await attempt("edit", { change: "add_actor", parent, ...kind }));
  if (answer) await select({ actor: answer.actor });
}

/** @param {string} actor */
export async function removeActor(actor) {
  if (!(await attempt("edit", { change: "remove_actor", actor }))) return;
  toast(`Removed ${actor}.`);
  if (state.selection?.actor === actor) await select(null);
}

/**
 * Moves an actor in the hierarchy, and leaves it where it is in the world.
 * @param {string} actor
 * @param {string | null} parent
 */
export async function reparent(actor, parent) {
  const answer = await attempt("edit", { change: "reparent", actor, parent, keep_world: true });
  if (answer) await select({ actor: answer.actor ?? actor });
}

/**
 * @param {Anchor} anchor
 * @param {string} actor
 */
export async function chooseParent(anchor, actor) {
  /** @type {Choice<string | null>} */
  const root = { label: "No parent", value: null };
  const parent = await choose(anchor, "Find the new parent", async (search) => {
    /** @type {{rows: TreeRow[]}} */
    const { rows } = await request("tree", { search: search || null, limit: MOST_PARENTS_LISTED });
    const others = rows.filter(({ id }) => id !== actor).map(({ id, name, type }) => ({ label: id, detail: name || type, value: id }));
    return search ? others : [root, ...others];
  });
  if (parent !== undefined) await reparent(actor, parent);
}
