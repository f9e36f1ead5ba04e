// One row of the actor tree.

import { element, fill, setAttributes } from "./dom.js";
import { formatCount } from "./format.js";
import { icon } from "./icons.js";

/** @import { TreeRow } from "./types.js" */

export const ROW_HEIGHT = 22;
const INDENT = 14;
/** Rows deeper than this are indented no further, so that their names stay in sight. */
const DEEPEST_INDENT = 12;

/** @type {WeakMap<HTMLElement, string>} */
const drawn = new WeakMap();
let items = 0;

/** @param {string} id */
export function createItem(id) {
  return element("div", { id: `tree-item-${++items}`, role: "treeitem", "data-id": id });
}

/**
 * @param {TreeRow} row
 * @param {string} label
 */
function describe({ id, type, prefab, inner, active }, label) {
  return [label !== id && id, type, prefab && `instance of ${prefab}`, inner && "part of a prefab", !active && "inactive"].filter(Boolean).join(", ");
}

/**
 * @param {HTMLElement} item
 * @param {TreeRow} row
 * @param {{index: number, expanded: boolean | null, selected: boolean, movable: boolean}} look
 */
export function updateItem(item, row, { index, expanded, selected, movable }) {
  item.style.top = `${index * ROW_HEIGHT}px`;
  setAttributes(item, { "aria-expanded": expanded, "aria-selected": selected, draggable: movable ? "true" : null });
  const content = JSON.stringify(row);
  if (drawn.get(item) === content) return;
  drawn.set(item, content);

  // Under its instance, a part of a prefab needs only its own part of the id.
  const label = row.name || (row.depth > 0 && row.id.split("/").at(-1)) || row.id;
  const description = describe(row, label);
  item.style.paddingLeft = `${2 + Math.min(row.depth, DEEPEST_INDENT) * INDENT}px`;
  setAttributes(item, {
    class: ["item", row.prefab && "prefab", row.inner && "inner", !row.active && "inactive"].filter(Boolean).join(" "),
    "aria-level": row.depth + 1, "aria-label": label, "aria-description": description,
    title: description ? `${label}: ${description}` : label,
  });
  fill(
    item,
    element("span", { class: "twisty" }, icon("chevron")),
    icon(row.prefab ? "prefab" : "actor"),
    element("span", { class: "clip name" }, label),
    row.children > 0 && element("span", { class: "muted count" }, `(${formatCount(row.children)})`),
    element("span", { class: "muted clip kind" }, row.active ? row.type : "inactive"),
  );
}
