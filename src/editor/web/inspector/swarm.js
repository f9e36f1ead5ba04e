// A swarm's rows, as a table that shows a page at a time.

import { element, setText } from "../dom.js";
import { icon, iconButton } from "../icons.js";
import { select, state } from "../state.js";
import { summary, titleOf } from "./values.js";

/** @import { DeclaredType, WatchedSwarm } from "../types.js" */

const ROWS_PER_PAGE = 50;

/** @param {DeclaredType} type */
export function swarmView(type) {
  const count = element("span", { class: "muted" });
  const range = element("span", { role: "status" });
  const previous = iconButton("chevron", "Previous page", () => turnTo(page().offset - page().limit));
  const next = iconButton("chevron", "Next page", () => turnTo(page().offset + page().limit));
  const columns = type.fields.map(({ name, label, unit, tooltip }) =>
    element("th", { scope: "col", title: tooltip }, label ?? titleOf(name), unit && element("span", { class: "unit" }, ` (${unit})`)),
  );
  const body = element("tbody");
  const table = element("table", { "aria-label": titleOf(type.name) }, element("thead", {}, element("tr", {}, element("th", { scope: "col" }, "Row"), columns)), body);
  previous.classList.add("flipped");

  function page() {
    return { offset: state.selection?.offset ?? 0, limit: state.selection?.limit ?? ROWS_PER_PAGE };
  }

  /** @param {number} offset */
  function turnTo(offset) {
    select({ swarm: type.name, offset: Math.max(0, offset), limit: page().limit });
  }

  /** @param {WatchedSwarm} swarm */
  function update(swarm) {
    const { offset, limit } = page();
    const rows = swarm.rows.slice(0, limit);
    while (body.rows.length > rows.length) body.deleteRow(-1);
    rows.forEach(({ index, value }, at) => {
      const row = body.rows[at] ?? body.insertRow();
      const texts = [String(index), ...type.fields.map(({ name }) => summary(value[name]))];
      texts.forEach((text, column) => setText(row.cells[column] ?? row.insertCell(), text));
    });
    setText(count, `${swarm.count.toLocaleString("en")} of ${swarm.capacity.toLocaleString("en")} ${swarm.capacity === 1 ? "row" : "rows"}`);
    setText(range, rows.length ? `${offset + 1} to ${offset + rows.length}` : "No rows");
    previous.disabled = offset === 0;
    next.disabled = offset + limit >= swarm.count;
  }

  const title = element("div", { class: "title" }, icon("swarm"), element("h2", { class: "clip" }, titleOf(type.name)), count, element("span", { class: "spacer" }), previous, range, next);
  return { node: element("div", { class: "swarm" }, element("div", { class: "heading" }, title), element("div", { class: "sheet", tabindex: 0 }, table)), update };
}
