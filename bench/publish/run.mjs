// Reads one run of the benchmark, as `--json --verbose` prints it, and sorts its rows.
import { readFileSync } from "node:fs";

/**
 * @typedef {"reprise" | "floor" | "flecs" | "entt"} Side
 * @typedef {{side: Side, name: string, cost: number, aside: boolean}} Setup
 * @typedef {{workload: string, n: number, unit: string, ratio: string, target: string,
 *   met: "yes" | "NO" | "-", setups: Setup[]} & Partial<Record<Side, number>>} Row
 * @typedef {{main: Row[], services: Row[], scaling: Row[]}} Run
 */

/** The workloads that the headline count is of. Each must be in a run. */
const MAIN = `spawn spawn_bulk despawn iterate iterate_holes iterate_types iterate_scattered
  get_random add_remove add_remove_deferred hooks hierarchy snapshot restore hash snapshot_quiet
  snapshot_scattered memory frame rollback tiny_world swarm scene_load lua_hook`.split(/\s+/);

/** Their floor is Reprise itself, so they show how a cost scales and not how small it is. */
const SCALING = "threads threads_hook command radius_query note instantiate record".split(" ");

/**
 * @param {string} line
 * @param {string} place
 * @returns {Row}
 */
function parseRow(line, place) {
  let row;
  try {
    row = JSON.parse(line);
  } catch {
    throw new Error(`${place}: this line is not JSON`);
  }
  if (!Array.isArray(row?.setups)) {
    throw new Error(`${place}: this is no row of scripts/bench --json --verbose`);
  }
  if (row.met === "-") {
    throw new Error(`${place}: ${row.workload} lacks a side; are flecs and EnTT installed?`);
  }
  return row;
}

/**
 * Throws unless the run has every main workload, and every side that a target names.
 * @param {string} path
 * @returns {Run}
 */
export function readRun(path) {
  const lines = readFileSync(path, "utf8").split("\n");
  const rows = lines.flatMap((line, i) => (line ? [parseRow(line, `${path}:${i + 1}`)] : []));
  const missing = MAIN.filter((name) => !rows.some((row) => row.workload === name));
  if (missing.length) throw new Error(`${path}: the run has no ${missing.join(", ")}`);
  return {
    main: rows.filter((row) => MAIN.includes(row.workload)),
    services: rows.filter((row) => ![...MAIN, ...SCALING].includes(row.workload)),
    scaling: rows.filter((row) => SCALING.includes(row.workload)),
  };
}
