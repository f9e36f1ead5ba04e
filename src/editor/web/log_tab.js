// The game's log. It keeps the latest lines, and follows the end unless the user has scrolled away.

import { onNotice } from "./connection.js";
import { element, fill } from "./dom.js";
import { formatCount } from "./format.js";
import { iconButton } from "./icons.js";

/** @typedef {{level: string, tick: number | null, text: string}} Line */

const MOST_LINES = 1000;
const LEVELS = ["info", "warning", "error"];

/** @param {Line} line */
function drawLine({ level, tick, text }) {
  return element("div", { class: `line ${level}` },
    element("span", { class: "muted tick" }, tick), element("span", {}, level === "info" ? "" : `${level}: `, text));
}

/** @type {import("./drawer.js").Tab} */
export function logTab({ panel, tools, badge }) {
  const list = element("div", { class: "mono", role: "log", "aria-live": "off" });
  const empty = element("p", { class: "empty" });
  const filter = element("input", { type: "search", "aria-label": "Filter the log", placeholder: "Filter", oninput: redraw });
  const least = element("select", { "aria-label": "Least level", onchange: redraw },
    ["Everything", "Warnings", "Errors"].map((label) => element("option", {}, label)));
  /** @type {Line[]} */
  let lines = [];
  let shown = false;

  /** @param {Line[]} added */
  function append(added) {
    const problems = lines.filter(({ level }) => level !== "info");
    badge(problems.length ? formatCount(problems.length) : "", problems.some(({ level }) => level === "error") ? "danger" : "warning");
    if (!shown) return;
    const following = panel.scrollTop + panel.clientHeight >= panel.scrollHeight - 4;
    const wanted = filter.value.toLowerCase();
    list.append(...added.filter(({ level, text }) => LEVELS.indexOf(level) >= least.selectedIndex && text.toLowerCase().includes(wanted)).map(drawLine));
    while (list.childElementCount > MOST_LINES) list.firstElementChild?.remove();
    empty.hidden = list.childElementCount > 0;
    empty.textContent = lines.length ? "No line matches." : "Nothing has been logged.";
    if (following) panel.scrollTop = panel.scrollHeight;
  }

  function redraw() {
    list.replaceChildren();
    append(lines);
  }

  function clear() {
    lines = [];
    redraw();
  }

  fill(panel, list, empty);
  fill(tools, filter, least, iconButton("remove", "Clear the log", clear));
  // A new connection is sent the recent lines again.
  onNotice("connected", clear);
  onNotice("log", (/** @type {{lines: Line[], dropped: number}} */ notice) => {
    const gap = notice.dropped ? [{ level: "info", tick: null, text: `… ${formatCount(notice.dropped)} ${notice.dropped === 1 ? "line was" : "lines were"} dropped` }] : [];
    const added = [...gap, ...notice.lines].slice(-MOST_LINES);
    lines = [...lines, ...added].slice(-MOST_LINES);
    append(added);
  });
  return (now) => {
    shown = now;
    redraw();
  };
}
