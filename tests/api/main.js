// node main.js check|update ROOT TOOL
// Compares the product with api/ and docs/reference/, or brings those up to date.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { readC } from "./c.js";
import { readCMake } from "./cmake.js";
import { readContent } from "./content.js";
import { readHeaders } from "./headers.js";
import { compare, extend } from "./list.js";
import { readLua } from "./lua.js";
import { readProtocols } from "./protocols.js";
import { checkComments, makeReference } from "./reference.js";
import { readTool } from "./tool.js";

const [mode, root, tool] = process.argv.slice(2);

/**
 * @param {string} title
 * @param {string[]} lines
 */
function complain(title, lines) {
  if (!lines.length) return;
  console.error([title, ...lines].join("\n  "));
  process.exitCode = 1;
}

/**
 * @param {string} folder
 * @param {Map<string, string>} pages
 */
function findStale(folder, pages) {
  const present = existsSync(folder) ? readdirSync(folder) : [];
  return [...new Set([...present, ...pages.keys()])].filter(
    (name) =>
      !present.includes(name) || readFileSync(`${folder}/${name}`, "utf8") !== pages.get(name),
  );
}

const headers = readHeaders(root);
const c = readC(root, tool, headers);
const content = readContent(tool);
const surface = {
  "built-ins.txt": content.builtIns,
  "c.txt": c.lines,
  "cmake.txt": readCMake(root),
  "files.txt": content.files,
  "lua.txt": ["reprise", "game"].flatMap((name) =>
    readLua(readFileSync(`${root}/src/cli/annotations/${name}.lua`, "utf8")),
  ),
  "protocols.txt": [...content.requests, ...readProtocols(root)],
  "tool.txt": readTool(tool),
};
const { broken, unlisted } = compare(`${root}/api`, surface);
const reference = `${root}/docs/reference`;
const pages = makeReference(headers);
const stale = findStale(reference, pages);

complain("The headers need mending:", [...checkComments(headers), ...c.complaints]);
complain("These have gone or changed, which breaks programs that use them. Put them back:", broken);
if (mode !== "update") {
  complain(
    "These are public, and not yet listed. To keep them for good, run scripts/api:",
    unlisted,
  );
  complain("These pages of docs/reference are out of date. Run scripts/api:", stale);
} else if (!process.exitCode && extend(`${root}/api`, surface)) {
  mkdirSync(reference, { recursive: true });
  for (const name of stale) {
    const text = pages.get(name);
    if (text) writeFileSync(`${reference}/${name}`, text);
    else rmSync(`${reference}/${name}`);
  }
  console.log(
    `Lines added to api/: ${unlisted.length}. Pages changed in docs/reference/: ${stale.length}.`,
  );
} else {
  console.error("Nothing was written.");
}
