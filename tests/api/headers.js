// The public headers as a reader sees them: comments, and the declarations that each covers.
// A `///` comment covers what follows it, up to a blank line or the next such comment. A `//`
// comment that a blank line follows is about the section below it; any other is not for readers.
import { readdirSync, readFileSync } from "node:fs";

/**
 * @typedef {{ name: string, code: string, line: number, cases: string[], opaque: boolean }}
 *   Declaration
 * @typedef {{ comment: string[], declarations: Declaration[], section?: boolean }} Passage
 * @typedef {{ name: string, introduction: string[], passages: Passage[] }} Header
 */

/** @param {string} name */
export const isPublic = (name) => /^(rp|RP)_[A-Za-z0-9]/.test(name);

/** @param {string} name */
export const isPrivateMember = (name) => name.endsWith("_");

/** @param {string} code */
const withoutComments = (code) => code.replace(/\/\/.*/g, "");

/**
 * The index of the last line of the directive or declaration that begins at `first`.
 * @param {string[]} lines
 * @param {number} first
 */
function endOf(lines, first) {
  const isDirective = lines[first].startsWith("#");
  let depth = 0;
  for (let index = first; index < lines.length; index++) {
    const code = withoutComments(lines[index]).trimEnd();
    depth += code.split("{").length - code.split("}").length;
    if (isDirective ? !code.endsWith("\\") : depth === 0 && /[;}]$/.test(code)) return index;
  }
  return lines.length - 1;
}

/** @param {string} code */
function withoutPrivateMembers(code) {
  const isPrivate = (/** @type {string} */ line) =>
    /^\s*\/\/ /.test(line) || /[a-z]_(\)\(.*\)|\[\d+\])?;/.test(withoutComments(line));
  const lines = code.split("\n");
  const shown = lines.filter((line) => !isPrivate(line));
  if (shown.length < lines.length) shown.splice(-1, 0, "    // Any other members are private.");
  return shown.join("\n").replace(/\n{3,}/g, "\n\n");
}

/** @param {string} text */
function readMacro(text) {
  const joined = text.replace(/\s*\\\n\s*/g, " ");
  const [, name, parameters = "", body] = joined.match(/^#define (\w+)(\(.*?\))? ?(.*)$/) ?? [];
  const showsValue = !parameters && /^[({]? ?(U?INT\d+_|["\d])/.test(body);
  return { name, code: `#define ${name}${parameters}${showsValue ? ` ${body}` : ""}` };
}

/** @param {string} text */
function readFunction(text) {
  const head = text
    .replace(/ \{\n[^]*/, ";")
    .replace(/^(RP_API|static inline) |\s+RP_PRINTF\(\d\)/g, "")
    .replace(/\s+/g, " ");
  const indent = " ".repeat(head.indexOf("(") + 1);
  const lines = [];
  for (const part of head.split(/(?<=,) /)) {
    if (lines.length && `${lines.at(-1)} ${part}`.length <= 92)
      lines.push(`${lines.pop()} ${part}`);
    else lines.push(lines.length ? indent + part : part);
  }
  return { name: head.match(/(\w+)\(/)?.[1], code: lines.join("\n") };
}

/** @param {string} text */
function readType(text) {
  const bare = withoutComments(text);
  const cases = /^(typedef )?enum/.test(bare) ? (bare.match(/(?<=[{,]\s*)\w+/g) ?? []) : [];
  const tag = bare.match(/^(?:typedef )?(?:struct|enum) (\w+) \{/);
  const name = tag?.[1] ?? cases[0] ?? bare.match(/(\w+)[(;]/)?.[1];
  return { name, code: withoutPrivateMembers(text), cases };
}

/**
 * @param {string} text
 * @param {number} line
 * @returns {Declaration | undefined} Nothing unless it is public.
 */
function readDeclaration(text, line) {
  let found;
  if (text.startsWith("#define")) found = readMacro(text);
  else if (/^(typedef |enum |struct \w+ \{)/.test(text)) found = readType(text);
  else if (/^(RP_API (?!extern)|static )/.test(text)) found = readFunction(text);
  if (!found?.name || !isPublic(found.name)) return undefined;
  const opaque = /^typedef struct \w+ \w+;/.test(text);
  return { cases: [], ...found, name: found.name, line, opaque };
}

/**
 * @param {string} name
 * @param {string} text
 * @returns {Header}
 */
function readHeader(name, text) {
  const lines = text.split("\n");
  const guard = lines.findIndex((line) => !line.startsWith("//"));
  /** @type {Passage[]} */
  const passages = [];
  /** @type {Passage | undefined} */
  let open;
  for (let index = guard; index < lines.length; index++) {
    const marker = lines[index].match(/^\/\/\/?/)?.[0];
    if (marker) {
      const comment = [];
      for (; lines[index].match(/^\/\/\/?/)?.[0] === marker; index++)
        comment.push(lines[index].slice(marker.length + 1));
      if (marker === "///") passages.push((open = { comment, declarations: [] }));
      else if (!lines[index]) passages.push({ comment, declarations: [], section: true });
      index--;
    } else if (/^(RP_(BEGIN|END)_DECLARATIONS)?$/.test(lines[index])) {
      open = undefined;
    } else {
      const end = endOf(lines, index);
      const found = readDeclaration(lines.slice(index, end + 1).join("\n"), index + 1);
      index = end;
      if (!found || open?.declarations.some((other) => other.name === found.name)) continue;
      if (!open) passages.push((open = { comment: [], declarations: [] }));
      open.declarations.push(found);
    }
  }
  return { name, introduction: lines.slice(0, guard).map((line) => line.slice(3)), passages };
}

/** @param {Header} header */
export const declarationsOf = (header) => header.passages.flatMap((each) => each.declarations);

/**
 * @param {string} root
 * @returns {Header[]} A struct that is named early and defined later appears only as defined.
 */
export function readHeaders(root) {
  const folder = `${root}/include/reprise`;
  const headers = readdirSync(folder)
    .filter((name) => name.endsWith(".h"))
    .sort()
    .map((name) => readHeader(name, readFileSync(`${folder}/${name}`, "utf8")));
  const all = headers.flatMap(declarationsOf);
  const defined = new Set(all.filter((each) => !each.opaque).map((each) => each.name));
  for (const header of headers) {
    for (const passage of header.passages)
      passage.declarations = passage.declarations.filter(
        (each) => !each.opaque || !defined.has(each.name),
      );
    header.passages = header.passages.filter((each) => each.section || each.declarations.length);
  }
  return headers;
}
