// The files of api/: sorted lines, to which a later release can only add.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

/** @typedef {Record<string, string[]>} Surface The lines of each file. */

/**
 * @param {string} folder
 * @param {Surface} surface
 * @returns {{ broken: string[], unlisted: string[] }} Each is a line after its file's name.
 */
export function compare(folder, surface) {
  const files = existsSync(folder)
    ? readdirSync(folder).filter((name) => name.endsWith(".txt"))
    : [];
  /** @type {{ broken: string[], unlisted: string[] }} */
  const result = { broken: [], unlisted: [] };
  for (const file of new Set([...files, ...Object.keys(surface)])) {
    const text = files.includes(file) ? readFileSync(`${folder}/${file}`, "utf8") : "";
    const listed = new Set(text.split("\n").filter(Boolean));
    const found = new Set(surface[file]);
    for (const line of listed) if (!found.has(line)) result.broken.push(`api/${file}: ${line}`);
    for (const line of found) if (!listed.has(line)) result.unlisted.push(`api/${file}: ${line}`);
  }
  return result;
}

/**
 * Writes the files, unless that would drop a line.
 * @param {string} folder
 * @param {Surface} surface
 */
export function extend(folder, surface) {
  if (compare(folder, surface).broken.length) return false;
  mkdirSync(folder, { recursive: true });
  for (const [file, lines] of Object.entries(surface))
    writeFileSync(`${folder}/${file}`, `${[...new Set(lines)].sort().join("\n")}\n`);
  return true;
}
