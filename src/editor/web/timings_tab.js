// Where a tick's time goes. The tool measures only while this tab shows.

import { onNotice, request } from "./connection.js";
import { element, fill, setText, table } from "./dom.js";
import { formatDuration } from "./format.js";
import { state, subscribe } from "./state.js";

/** @typedef {{category: string, name: string, mean: number, most: number}} Span */

/** The share of each new notice in the running means, which would otherwise flicker and swap places. */
const SMOOTHING = 0.4;
const REDRAW_MS = 500;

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
  /** @type {Map<string, Span>} */
  let spans = new Map();
  let shown = false;
  let measuring = false;
  let redrawing = 0;

  function draw() {
    redrawing = 0;
    const sorted = [...spans.values()].sort((one, other) => other.mean - one.mean);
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

  onNotice("timings", (/** @type {{spans: Span[]}} */ notice) => {
    const first = spans.size === 0;
    spans = new Map(notice.spans.map((span) => {
      const key = `${span.category} ${span.name}`;
      const before = spans.get(key)?.mean ?? span.mean;
      return [key, { ...span, mean: before + SMOOTHING * (span.mean - before) }];
    }));
    if (first) draw();
    else redrawing ||= setTimeout(draw, REDRAW_MS);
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
