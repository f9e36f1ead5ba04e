// Writes the run that the argument names into the performance page, its chart and the README.
// Nothing is written unless all three can be made.
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { chart } from "./chart.mjs";
import { readRun } from "./run.mjs";
import { results, summary } from "./text.mjs";

const BEGIN = "<!-- From here on, scripts/publish_bench writes this. -->";
const END = "<!-- End of what scripts/publish_bench writes. -->";

/** @param {string} name */
const pathOf = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url));

/**
 * The page with `text` between its markers.
 * @param {string} name
 * @param {string} text
 */
function fill(name, text) {
  const page = readFileSync(pathOf(name), "utf8");
  const begin = page.indexOf(BEGIN);
  const end = page.indexOf(END, begin);
  if (begin < 0 || end < 0) throw new Error(`${name}: expected "${BEGIN}" and then "${END}"`);
  return `${page.slice(0, begin)}${BEGIN}\n\n${text}\n\n${page.slice(end)}`;
}

try {
  const run = readRun(process.argv[2]);
  const files = {
    "docs/performance.md": fill("docs/performance.md", results(run)),
    "docs/images/speed.svg": chart(run.main),
    "README.md": fill("README.md", summary(run)),
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(pathOf(name), text);
  console.log(`Wrote ${Object.keys(files).join(", ")}.`);
} catch (error) {
  console.error(`publish_bench: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
