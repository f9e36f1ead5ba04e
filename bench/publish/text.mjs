// The Markdown that is made from a run: the tables of the performance page, and the README's summary.

/**
 * @typedef {import("./run.mjs").Row} Row
 * @typedef {import("./run.mjs").Run} Run
 * @typedef {import("./run.mjs").Side} Side
 */

const SIDE_TITLES = { reprise: "Reprise", floor: "Floor", flecs: "flecs", entt: "EnTT" };

/** @param {number | undefined} value */
function number(value) {
  if (value === undefined) return "";
  return value < 100 ? value.toPrecision(3) : Math.round(value).toLocaleString("en-US");
}

/** @param {number} ratio */
export const times = (ratio) => `${ratio.toFixed(ratio < 1 ? 2 : ratio < 10 ? 1 : 0)}×`;

/** @param {string} text */
const typeset = (text) => text.replace(/(\d)x/, "$1×").replace("entt", "EnTT");

/** @param {string[]} cells */
const tableLine = (cells) => `| ${cells.join(" | ")} |`;

/** @param {Row[]} rows */
const tally = (rows) => `${rows.filter((row) => row.met === "yes").length} of ${rows.length}`;

/**
 * @param {Row} row
 * @param {Side[]} sides
 */
function rowLines(row, sides) {
  const own = [`\`${row.workload}\``, row.n.toLocaleString("en-US"), row.unit];
  const verdict = [typeset(row.ratio), typeset(row.target), row.met === "yes" ? "yes" : "**no**"];
  const asides = row.setups.filter((setup) => setup.aside);
  return [
    tableLine([...own, ...sides.map((side) => number(row[side])), ...verdict]),
    ...asides.map((setup) => {
      const costs = sides.map((side) => (side === setup.side ? `*${number(setup.cost)}*` : ""));
      return tableLine([`*${setup.name.replaceAll("_", " ")}*`, "", "", ...costs, "", "", ""]);
    }),
  ];
}

/** @param {Row[]} rows */
function table(rows) {
  const all = /** @type {Side[]} */ (Object.keys(SIDE_TITLES));
  const sides = all.filter((side) => rows.some((row) => side in row));
  const titles = sides.map((side) => SIDE_TITLES[side]);
  return [
    tableLine(["Workload", "Actors", "Unit", ...titles, "Ratio", "Target", "Met"]),
    `|---|--:|---|${"--:|".repeat(sides.length)}---|---|---|`,
    ...rows.flatMap((row) => rowLines(row, sides)),
  ].join("\n");
}

/** @param {Run} run */
export function results({ main, services, scaling }) {
  return [
    "### Actors and frames",
    `Reprise meets ${tally(main)} targets.`,
    table(main),
    "### Files, physics and pictures",
    `Reprise meets ${tally(services)} targets.`,
    table(services),
    "### Beside Reprise itself",
    "The floor of these is Reprise with one thread, a smaller world or a feature unused, so they show\n" +
      `how a cost scales and not how small it is. It meets ${tally(scaling)} targets.`,
    table(scaling),
  ].join("\n\n");
}

/** @type {[workload: string, title: string][]} */
const HEADLINES = [
  ["frame", "A frame of 100,000 actors that spawn, despawn and change"],
  ["rollback", "Rolling 10,000 of them back 8 ticks"],
  ["spawn", "Spawning one at a time"],
  ["despawn", "Despawning"],
  ["add_remove", "Adding or removing a component"],
  ["iterate", "Plain iteration"],
  ["iterate_scattered", "Iterating over a random half"],
  ["get_random", "Reading by handle, in random order"],
  ["hierarchy", "World transforms of a hierarchy"],
];

/**
 * How many times as fast as the peer's fastest set-up Reprise is, over the sizes of a workload.
 * @param {Row[]} rows
 * @param {Side} peer
 */
function speedUp(rows, peer) {
  const ratios = rows.flatMap((row) => {
    const costs = row.setups.filter((setup) => setup.side === peer).map((setup) => setup.cost);
    return costs.length ? [Math.min(...costs) / Number(row.reprise)] : [];
  });
  const texts = ratios.sort((a, b) => a - b).map(times);
  return [...new Set(texts)].join(" to ");
}

/** @param {Run} run */
export function summary({ main }) {
  const lines = HEADLINES.map(([workload, title]) => {
    const rows = main.filter((row) => row.workload === workload);
    return tableLine([title, speedUp(rows, "flecs"), speedUp(rows, "entt")]);
  });
  return [
    "| Reprise's speed; above 1× it is the faster | Beside flecs | Beside EnTT |",
    "|---|--:|--:|",
    ...lines,
    "",
    `Reprise meets ${tally(main)} targets for actors and frames.`,
  ].join("\n");
}
