// What the manual's tables promise of the drive's protocol and the editor's.
import { readFileSync } from "node:fs";

// A table is known by the title of its first column.
const NOUNS = new Map([
  ["Request", "request"],
  ["`notice`", "notice"],
  ["`change`", "change"],
  ["`code`", "error"],
  ["`type`", "type"],
  ["Member", "member"],
]);
const VERBS = new Map([
  ["Members", "has"],
  ["Further members", "has"],
  ["Answer", "answers"],
]);

/** @param {string} row */
const cellsOf = (row) =>
  row
    .split("|")
    .slice(1, -1)
    .map((cell) => cell.trim());

/**
 * @param {string} cell
 * @returns {string[]} A name in bold is that of a required member.
 */
const namesIn = (cell) =>
  [...cell.matchAll(/(\*\*)?`([^`]*)`/g)]
    .filter(([, , name]) => /^\w+$/.test(name))
    .map(([, bold, name]) => (bold ? `${name} (required)` : name));

/**
 * @param {string} protocol
 * @param {string} table
 */
function linesOf(protocol, table) {
  const [titles, , ...rows] = table.trim().split("\n").map(cellsOf);
  const noun = NOUNS.get(titles[0]);
  if (!noun) return [];
  return rows.flatMap((cells) =>
    namesIn(cells[0]).flatMap((name) => [
      `${protocol} ${noun} ${name}`,
      ...cells.flatMap((cell, index) => {
        const verb = VERBS.get(titles[index]);
        const members = [...namesIn(cell), ...(/an address/i.test(cell) ? ["an address"] : [])];
        return verb ? members.map((member) => `${protocol} ${noun} ${name} ${verb} ${member}`) : [];
      }),
    ]),
  );
}

/** @param {string} root */
export function readProtocols(root) {
  return Object.entries({ drive: "drive.md", editor: "editor-protocol.md" }).flatMap(
    ([protocol, page]) => {
      const text = readFileSync(`${root}/docs/${page}`, "utf8");
      return [
        ...(text.match(/(?<=`)\/\w+\?\w+=/g) ?? []).map((route) => `${protocol} route ${route}`),
        ...(text.match(/^(\|.*\n)+/gm) ?? []).flatMap((table) => linesOf(protocol, table)),
      ];
    },
  );
}
