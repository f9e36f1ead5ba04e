// Where a tick's time goes. The tool measures only while this tab shows.

import { onNotice, request } from "./connection.js";
import { element, fill, setText, table } from "./dom.js";
import { formatDuration } from "./format.js";
import { state, subscribe } from "./state.js";

/** @typedef {{category: string, name: string, mean: number, most: number}} Span */

/** Notices are summed for this long, or the rows would swap places too fast to read. */
const REDRAW_MS = 1000;

/**
 * @param {Span} span
 * @param {number} longest
 */
function cells({ category, name, mean, most }, longest) {
  const bar = element("div", { class: "share" });
  bar.style.width = `${(100 * mean) / (longest || 1)}%`;
  return [name, element("span", { class: "muted" }, category), formatDuration(mean), formatDuration(most), bar];
}

/** @type {import("./drawer.js").Tab} */
export function timingsTab({ panel, tools }) {
  const budget = element("span", { class: "muted" });
  /** @type {Map<string, Span & {total: number}>} */
  const sums = new Map();
  let ticks = 0;
  let shown = false;
  let measuring = false;
  let redrawing = 0;

  function draw() {
    const sorted = [...sums.values()].map((sum) => ({ ...sum, mean: sum.total / ticks })).sort((one, other) => other.mean - one.mean);
    sums.clear();
    ticks = redrawing = 0;
    if (sorted.length === 0) fill(panel, element("p", { class: "empty" }, "Timings appear while ticks run."));
    else fill(panel, table("Timings", ["Name", "Kind", "Mean", "Most", ""], sorted.map((span) => cells(span, sorted[0].mean))));
  }

  function measure() {
    const on = shown && state.connected && state.session?.mode === "play" && !document.hidden;
    if (on === measuring) return;
    measuring = on;
    // The tool stops measuring for a page that it has lost.
    request("timings", { on }).catch(() => {});
  }

  onNotice("timings", (/** @type {{ticks: number, spans: Span[]}} */ notice) => {
    if (notice.ticks === 0) return;
    ticks += notice.ticks;
    for (const span of notice.spans) {
      const key = `${span.category} ${span.name}`;
      const { total, most } = sums.get(key) ?? { total: 0, most: 0 };
      sums.set(key, { ...span, total: total + span.mean * notice.ticks, most: Math.max(most, span.most) });
    }
    redrawing ||= setTimeout(draw, panel.querySelector("table") ? REDRAW_MS : 0);
  });
  document.addEventListener("visibilitychange", measure);
  subscribe(["session", "connected"], measure);
  subscribe(["schema"], () => setText(budget, state.schema ? `A tick may take ${formatDuration(1e9 / state.schema.tick_rate)}` : ""));
  fill(tools, budget);
  draw();
  return (now) => {
    shown = now;
    measure();
  };
}
