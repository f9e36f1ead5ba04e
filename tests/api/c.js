// The C API, as clang sees it.
import { declarationsOf, isPrivateMember, isPublic } from "./headers.js";
import { run } from "./run.js";

/** @typedef {{ name?: string, line: string }} Entry `name` is that of a declaration in a header. */

// A later release may give these other values.
const GROWING = /^RP_(VERSION|ABI_VERSION|DRIVE_PROTOCOL|CHECK_ALL|IN_ALL)$/;

/**
 * @param {string} root
 * @param {string} source
 * @param {string[]} flags
 */
const clang = (root, source, ...flags) =>
  run("clang", ["-std=c11", `-I${root}/include`, ...flags, "-x", "c", "-"], source);

/** @param {any} node */
const typeOf = (node) =>
  node.type.qualType.replace(/\b_Bool\b/g, "bool").replace(/\b(struct|enum) (?=rp_)/g, "");

/**
 * @param {any} node
 * @param {string} kind
 * @returns {any[]}
 */
const childrenOf = (node, kind) =>
  (node.inner ?? []).filter((/** @type {any} */ each) => each.kind === kind);

/** @param {any} node */
function signatureOf(node) {
  const parameters = childrenOf(node, "ParmVarDecl").map((each) =>
    `${typeOf(each)} ${each.name}`.replace("* ", "*"),
  );
  if (node.variadic) parameters.push("...");
  return `${node.name}(${parameters.join(", ")}): ${typeOf(node).split("(")[0].trim()}`;
}

/**
 * Members are numbered, so one can be added only at the end. Private ones are not counted.
 * @param {any} record
 * @param {string} path
 * @returns {string[]}
 */
function membersOf(record, path) {
  const lines = [];
  let number = 0;
  let nested;
  for (const node of record.inner ?? []) {
    if (node.kind === "RecordDecl") nested = node;
    if (node.kind !== "FieldDecl" || isPrivateMember(node.name ?? "")) continue;
    const place = `${path} #${String(++number).padStart(2, "0")} ${node.name ?? "(unnamed)"}`;
    if (/\((unnamed|anonymous) /.test(node.type.qualType))
      lines.push(`member ${place}: ${nested.tagUsed}`, ...membersOf(nested, place));
    else lines.push(`member ${place}: ${typeOf(node)}`);
  }
  return lines;
}

/**
 * @param {any} node
 * @returns {string | undefined}
 */
const constantIn = (node) =>
  node.kind === "ConstantExpr" ? node.value : node.inner?.map(constantIn).find(Boolean);

/**
 * @param {any} node
 * @returns {Entry[]}
 */
function casesOf(node) {
  let value = -1;
  return childrenOf(node, "EnumConstantDecl").flatMap((each) => {
    value = Number(constantIn(each) ?? value + 1);
    const line = node.name ? `case ${node.name} ${each.name}` : `constant ${each.name}`;
    if (!isPublic(each.name)) return [];
    return [{ name: each.name, line: GROWING.test(each.name) ? line : `${line} = ${value}` }];
  });
}

/**
 * @param {any} node
 * @returns {Entry[]}
 */
function entriesOf(node) {
  const name = node.name ?? "";
  if (node.kind === "EnumDecl") return casesOf(node);
  if (node.kind === "VarDecl" && name.startsWith("rp__type_"))
    return [{ line: `field-type ${name.slice("rp__type_".length)}` }];
  if (node.kind === "VarDecl" && name.startsWith("rp__declared_"))
    return [{ line: `declared ${name.slice("rp__declared_".length)}` }];
  if (!isPublic(name)) return [];
  if (node.kind === "RecordDecl") return membersOf(node, name).map((line) => ({ line }));
  if (node.kind === "FunctionDecl") return [{ name, line: `function ${signatureOf(node)}` }];
  if (node.kind === "VarDecl") return [{ name, line: `variable ${name}: ${typeOf(node)}` }];
  const tag = node.type.qualType.match(/^(struct|enum) \w+$/)?.[1];
  return [{ name, line: `type ${name}: ${tag ?? typeOf(node)}` }];
}

/**
 * @param {string} definitions As `-dM` prints them.
 * @returns {Entry[]}
 */
function macrosOf(definitions) {
  return [...definitions.matchAll(/^#define (\w+)(\(.*?\))? ?(.*)$/gm)]
    .filter(([, name]) => isPublic(name))
    .map(([, name, parameters = "", body]) => {
      const isLiteral = !parameters && /^[({]? ?(U?INT\d+_|["\d])/.test(body);
      if (isLiteral && !GROWING.test(name)) return { name, line: `constant ${name} = ${body}` };
      return { name, line: `macro ${name}${parameters.replaceAll(",", ", ")}` };
    });
}

/**
 * The options of an RP_DEFINE_ macro are the members of a struct that it declares.
 * @param {string} root
 * @param {string} includes
 * @param {string[]} macros
 */
function optionsOf(root, includes, macros) {
  const uses = macros.map((macro) => `@${macro}@ ${macro}(T)\n`).join("");
  const expanded = clang(root, includes + uses, "-E", "-P").replace(/\s+/g, " ");
  return [...expanded.matchAll(/@(\w+)@[^@]*?options_of_T \{(.*?)\}/g)].flatMap(([, macro, body]) =>
    body
      .split(";")
      .map((member) => member.trim().replace("_Bool", "bool"))
      .filter((member) => member && !isPrivateMember(member))
      .map((member) => `option ${macro} ${member}`),
  );
}

/**
 * Where what the program exports is not what the headers declare.
 * @param {any[]} nodes
 * @param {string} tool
 */
function compareExports(nodes, tool) {
  const isExported = (/** @type {any} */ node) =>
    childrenOf(node, "VisibilityAttr").length && node.name !== "rp__this_module";
  const declared = new Set(nodes.filter(isExported).map((node) => node.name));
  const exported = new Set(run("nm", ["-DP", "--defined-only", tool]).match(/^rp_\w+/gm));
  return [
    ...[...exported]
      .filter((name) => !declared.has(name))
      .map((name) => `${name} is exported by the tool, and no header declares it with RP_API`),
    ...[...declared]
      .filter((name) => !exported.has(name))
      .map((name) => `${name} is declared with RP_API, and the tool does not export it`),
  ];
}

/**
 * @param {string} root
 * @param {string} tool
 * @param {import("./headers.js").Header[]} headers
 * @returns {{ lines: string[], complaints: string[] }}
 */
export function readC(root, tool, headers) {
  const includes = headers.map((header) => `#include <reprise/${header.name}>\n`).join("");
  const nodes = JSON.parse(
    clang(root, includes, "-fsyntax-only", "-Xclang", "-ast-dump=json"),
  ).inner;
  const macros = macrosOf(clang(root, includes, "-E", "-dM"));
  const entries = [...nodes.flatMap(entriesOf), ...macros];
  const definers = macros.map(({ name = "" }) => name).filter((name) => /^RP_DEFINE_/.test(name));

  const shown = new Set(
    headers.flatMap(declarationsOf).flatMap((each) => [each.name, ...each.cases]),
  );
  const unseen = entries.filter(({ name }) => name && !shown.has(name));
  return {
    lines: [
      ...headers.map((header) => `header reprise/${header.name}`),
      ...entries.map((entry) => entry.line),
      ...optionsOf(root, includes, definers),
    ],
    complaints: [
      ...unseen.map(({ name }) => `${name} has a public name, and the reference would not show it`),
      ...compareExports(nodes, tool),
    ],
  };
}
