// The chart of a run: a bar for each peer's cost over Reprise's, on a logarithmic axis.
// It paints its own background, so it can be read on a page of either colour scheme.
import { times } from "./text.mjs";

/**
 * @typedef {import("./run.mjs").Row} Row
 * @typedef {{side: "flecs" | "entt", ratio: number, label: string}} Bar
 */

const WIDTH = 820;
const AXIS = { left: 270, right: 770, top: 84, ticks: [1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8, 16, 32] };
const BAR_HEIGHT = 11;
const ROW_PADDING = 3;
const PEERS = /** @type {const} */ (["flecs", "entt"]);

/** flecs can only do these through JSON, which is no comparison. */
const THROUGH_JSON = ["snapshot", "restore"];

const STYLE = `
svg { --paper: #fff; --band: #f3f5f7; --ink: #1f2328; --rule: #d1d9e0; --flecs: #0969da; --entt: #d4690a; }
@media (prefers-color-scheme: dark) {
  svg { --paper: #0d1117; --band: #171d26; --ink: #e6edf3; --rule: #353c45; --flecs: #58a6ff; --entt: #f0a04b; }
}
text { font: 12px system-ui, sans-serif; fill: var(--ink); }
.title { font-size: 15px; font-weight: 600; }
.value { font-size: 10px; }
.paper { fill: var(--paper); }
.band { fill: var(--band); }
.rule { fill: var(--rule); }
.level { fill: var(--ink); }
.flecs { fill: var(--flecs); }
.entt { fill: var(--entt); }
`;

/**
 * A ratio beyond the axis ends at its edge, and its label has the figure.
 * @param {number} ratio
 */
function xOf(ratio) {
  const [least, most] = [Math.min(...AXIS.ticks), Math.max(...AXIS.ticks)];
  const share = Math.log(Math.min(Math.max(ratio, least), most) / least) / Math.log(most / least);
  return Math.round(AXIS.left + share * (AXIS.right - AXIS.left));
}

/** @type {(x: number, y: number, width: number, height: number, style: string) => string} */
const box = (x, y, width, height, style) =>
  `<rect class="${style}" x="${x}" y="${y}" width="${width}" height="${height}"/>`;

/** @type {(x: number, y: number, anchor: string, words: string, style?: string) => string} */
const text = (x, y, anchor, words, style) =>
  `<text${style ? ` class="${style}"` : ""} x="${x}" y="${y}" text-anchor="${anchor}">${words}</text>`;

/**
 * Each peer's fastest set-up, which is named if it is one that the target leaves aside.
 * @param {Row} row
 * @returns {Bar[]}
 */
function barsOf(row) {
  return PEERS.flatMap((side) => {
    const [best] = row.setups.filter((setup) => setup.side === side).sort((a, b) => a.cost - b.cost);
    if (!best || (side === "flecs" && THROUGH_JSON.includes(row.workload))) return [];
    const ratio = best.cost / Number(row.reprise);
    const figure = times(ratio);
    return [{ side, ratio, label: best.aside ? `${figure} (${best.name.replaceAll("_", " ")})` : figure }];
  });
}

/**
 * @param {Bar} bar
 * @param {number} y
 */
function drawBar({ side, ratio, label }, y) {
  const [level, end] = [xOf(1), xOf(ratio)];
  return [
    box(Math.min(level, end), y + 1, Math.max(Math.abs(end - level), 1), BAR_HEIGHT - 2, side),
    text(Math.max(level, end) + 5, y + BAR_HEIGHT - 2, "start", label, "value"),
  ];
}

function drawHeading() {
  return [
    text(16, 26, "start", "Reprise's speed beside the fastest set-ups of flecs and EnTT", "title"),
    box(16, 43, 20, 10, "flecs"),
    text(42, 52, "start", "flecs"),
    box(90, 43, 20, 10, "entt"),
    text(116, 52, "start", "EnTT"),
    text(xOf(1) - 10, 52, "end", "← Reprise is slower"),
    text(xOf(1) + 10, 52, "start", "Reprise is faster →"),
    text(AXIS.left - 24, AXIS.top - 8, "end", "Actors"),
    ...AXIS.ticks.map((tick) =>
      text(xOf(tick), AXIS.top - 8, "middle", tick < 1 ? `1/${1 / tick}` : `${tick}×`),
    ),
  ];
}

/** @param {Row[]} rows */
export function chart(rows) {
  const shown = rows.filter((row) => row.workload !== "memory" && barsOf(row).length);
  const workloads = [...new Set(shown.map((row) => row.workload))];
  const bands = [];
  const marks = [];
  let y = AXIS.top;
  for (const [i, row] of shown.entries()) {
    const bars = barsOf(row);
    const height = bars.length * BAR_HEIGHT + 2 * ROW_PADDING;
    const baseline = y + height / 2 + 4;
    if (workloads.indexOf(row.workload) % 2 === 0) bands.push(box(8, y, WIDTH - 16, height, "band"));
    if (shown[i - 1]?.workload !== row.workload) marks.push(text(16, baseline, "start", row.workload));
    marks.push(text(AXIS.left - 24, baseline, "end", row.n.toLocaleString("en-US")));
    marks.push(...bars.flatMap((bar, k) => drawBar(bar, y + ROW_PADDING + k * BAR_HEIGHT)));
    y += height;
  }
  const height = y + 12;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}">`,
    `<style>${STYLE}</style>`,
    box(0, 0, WIDTH, height, "paper"),
    ...bands,
    ...AXIS.ticks.map((tick) => box(xOf(tick), AXIS.top, 1, y - AXIS.top, tick === 1 ? "level" : "rule")),
    ...drawHeading(),
    ...marks,
    "</svg>\n",
  ].join("\n");
}
