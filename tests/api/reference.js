// The pages of docs/reference/, made from the headers' comments.
import { declarationsOf } from "./headers.js";

/**
 * @typedef {import("./headers.js").Header} Header
 * @typedef {import("./headers.js").Passage} Passage
 * @typedef {Map<string, string>} Places Where each name and header is described.
 */

const NOTICE = "<!-- scripts/api writes this page from include/reprise/. -->";

// The first is for a game to define, and the second is a name for RP_LIST alone.
const UNDECLARED = new Set(["RP_UNCHECKED_ARITHMETIC", "rp_sync"]);

const PREFACE = `# C reference

Every public declaration, header by header; or find one [by its name](names.md).
\`#include <reprise/reprise.h>\` gives them all. Scripts have [the Lua API](../lua-api.md).

- A struct of options starts as zero, which means the defaults. Name the members that you set.
- A call that returns \`rp_status\` on a world says why it failed in \`rp_world_error\`.
- In a macro, \`T\` is the C name of a declared type and \`A\` that of an actor type. The function that
  does the same "by descriptor" takes \`RP_COMPONENT_OF(T)\` or \`RP_ACTOR_TYPE_OF(A)\`.
- A "queued" change commits at once for the host, and at the next boundary for a callback.
- The bodies of macros and inline functions are left out.
  [Compatibility](../compatibility.md) says what a later release may change.`;

/** @param {Header} header */
const pageOf = (header) => header.name.replace(/\.h$/, ".md");

/** @param {Passage} passage */
function titleOf({ declarations }) {
  const [first] = declarations;
  if (first.name === first.cases[0]) return `\`${first.name}\` to \`${first.cases.at(-1)}\``;
  return declarations.map(({ name }) => `\`${name}\``).join(", ");
}

/**
 * An anchor is made of a heading as git hosts make it.
 * @param {Header[]} headers
 * @returns {Places}
 */
function findPlaces(headers) {
  const places = new Map();
  for (const header of headers) {
    places.set(header.name, pageOf(header));
    const uses = new Map();
    for (const passage of header.passages.filter((each) => !each.section)) {
      const slug = titleOf(passage).toLowerCase().replace(/[`,]/g, "").replaceAll(" ", "-");
      const earlier = uses.get(slug) ?? 0;
      uses.set(slug, earlier + 1);
      for (const name of passage.declarations.flatMap((each) => [each.name, ...each.cases]))
        places.set(name, `${pageOf(header)}#${slug}${earlier ? `-${earlier}` : ""}`);
    }
  }
  return places;
}

/**
 * A comment as Markdown, in which names are code and lead to where they are described.
 * @param {string[]} lines
 * @param {Places} places
 * @param {string} [here] The place of the comment itself.
 */
function prose(lines, places, here) {
  const marked =
    /`[^`]*`|\b(?:rp|RP)_\w+(?:\([\w, ]*\))?|\bdocs\/[\w-]+\.md|\b\w+\.h\b|Reprise::\w+|(?<=^| )\.[a-z_]+|[*<|]/g;
  const mark = (/** @type {string} */ text) => {
    if (text.length === 1) return `\\${text}`;
    if (text.startsWith("docs/")) return `[${text}](../${text.slice("docs/".length)})`;
    const code = text.replaceAll("`", "");
    const place = places.get(code);
    return place && place !== here ? `[\`${code}\`](${place})` : `\`${code}\``;
  };
  return lines
    .join("\n")
    .split("\n\n")
    .map((part) => (part.startsWith("    ") ? part : part.replace(marked, mark)))
    .join("\n\n");
}

/**
 * @param {Passage} passage
 * @param {Places} places
 * @param {boolean} nested Whether a section's title has come before it.
 */
function blocksOf(passage, places, nested) {
  if (!passage.section)
    return [
      `${nested ? "###" : "##"} ${titleOf(passage)}`,
      [
        "```c",
        ...passage.declarations.map(({ code }) => code.replace(/\/\/\/<?/g, "//")),
        "```",
      ].join("\n"),
      prose(passage.comment, places, places.get(passage.declarations[0].name)),
    ];
  const [, title, rest] = passage.comment.join("\n").match(/^---- ([^.]*)\.?\s*([^]*)/) ?? [];
  return title ? [`## ${title}`, prose([rest], places)] : ["---", prose(passage.comment, places)];
}

/** @param {string[]} blocks */
const page = (blocks) => `${[NOTICE, ...blocks].filter(Boolean).join("\n\n")}\n`;

/**
 * @param {Header} header
 * @param {Places} places
 */
function headerPage(header, places) {
  const firstTitle = header.passages.findIndex((each) => each.comment[0]?.startsWith("----"));
  return page([
    `# \`<reprise/${header.name}>\``,
    `[All headers](README.md) · [All names](names.md) · [Source](../../include/reprise/${header.name})`,
    prose(header.introduction, places),
    ...header.passages.flatMap((each, index) =>
      blocksOf(each, places, firstTitle >= 0 && index > firstTitle),
    ),
  ]).replaceAll(`](${pageOf(header)}#`, "](#");
}

/**
 * @param {Header[]} headers
 * @param {Places} places
 */
function indexPage(headers, places) {
  const rows = headers.map((header) => {
    const [summary] = header.introduction.join(" ").split(/(?<=\.) /);
    return `| [\`${header.name}\`](${pageOf(header)}) | ${prose([summary], places)} |`;
  });
  return page([PREFACE, ["| Header | Holds |", "|---|---|", ...rows].join("\n")]);
}

/**
 * @param {Header[]} headers
 * @param {Places} places
 */
function namesPage(headers, places) {
  const names = [
    ...new Set(headers.flatMap(declarationsOf).flatMap((each) => [each.name, ...each.cases])),
  ];
  const sorted = names.map((name) => `${name.toUpperCase()} ${name}`).sort();
  const letters = [...new Set(sorted.map((entry) => entry[3]))];
  return page([
    "# Names",
    "Every public name of C, by the letter after its prefix. [All headers](README.md)",
    ...letters.flatMap((letter) => [
      `## ${letter}`,
      sorted
        .filter((entry) => entry[3] === letter)
        .map((entry) => prose([entry.split(" ")[1]], places))
        .join(" ·\n"),
    ]),
  ]);
}

/**
 * @param {Header[]} headers
 * @returns {Map<string, string>} The text of each page, by its name.
 */
export function makeReference(headers) {
  const places = findPlaces(headers);
  return new Map([
    ["README.md", indexPage(headers, places)],
    ["names.md", namesPage(headers, places)],
    ...headers.map((header) => /** @type {const} */ ([pageOf(header), headerPage(header, places)])),
  ]);
}

/**
 * Declarations with no comment, and comments that name what does not exist.
 * @param {Header[]} headers
 */
export function checkComments(headers) {
  const places = findPlaces(headers);
  return headers.flatMap((header) => {
    const file = `include/reprise/${header.name}`;
    const bare = header.passages
      .filter((each) => !each.comment.length)
      .flatMap((each) => each.declarations);
    const comments = header.passages.flatMap((each) => [
      ...each.comment,
      ...each.declarations.flatMap(({ code }) => code.match(/\/\/.*/g) ?? []),
    ]);
    const named =
      [...header.introduction, ...comments].join(" ").match(/\b(rp|RP)_\w*[^\W_]\b/g) ?? [];
    return [
      ...(header.introduction.length ? [] : [`${file}:1: the header does not open with a comment`]),
      ...bare.map(({ name, line }) => `${file}:${line}: ${name} has no /// comment`),
      ...named
        .filter((name) => !places.has(name) && !UNDECLARED.has(name))
        .map((name) => `${file}: a comment names ${name}, which no header declares`),
    ];
  });
}
