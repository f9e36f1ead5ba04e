// The Lua API, from its annotations. Each parameter, result and alternative of a union has a line
// of its own, so that to accept more is only to add lines.

/**
 * The type that `text` begins with, as its alternatives.
 * @param {string} text
 */
function alternativesOf(text) {
  const type = text.replace(/\s+#.*/, "").trim();
  if (type.startsWith("fun(")) return [type];
  const alternatives = [""];
  let depth = 0;
  for (const character of type) {
    depth += Number("([{<".includes(character)) - Number(")]}>".includes(character));
    if (depth === 0 && character === " ") break;
    if (depth === 0 && character === "|") alternatives.push("");
    else alternatives.push(alternatives.pop() + character);
  }
  return alternatives.filter(Boolean);
}

/**
 * @param {string} start
 * @param {string} type
 */
const linesOf = (start, type) => alternativesOf(type).map((each) => `${start}: ${each}`);

/**
 * @param {string} text One type, or several with commas between them.
 * @returns {string[]}
 */
function resultsOf(text) {
  const type = alternativesOf(text).join("|");
  return type.endsWith(",")
    ? [type.slice(0, -1), ...resultsOf(text.trim().slice(type.length))]
    : [type];
}

/**
 * @param {string} name
 * @param {string[][]} tags Those above the function, each as its word and the rest.
 */
function functionLines(name, tags) {
  const rests = (/** @type {string} */ word) =>
    tags.filter(([tag]) => tag === word).map(([, rest]) => rest);
  const needed = rests("param").filter((rest) => /^\w+ /.test(rest)).length;
  return [
    `function ${name}: needs ${needed}`,
    ...rests("param").flatMap((rest, index) => {
      const [, parameter, type] = rest.match(/^(\S+) (.*)/) ?? [];
      return linesOf(`function ${name} parameter ${index + 1} ${parameter}`, type);
    }),
    ...rests("return")
      .flatMap(resultsOf)
      .map((type, index) => `function ${name} result ${index + 1}: ${type}`),
    ...rests("overload").flatMap((rest) => linesOf(`function ${name} overload`, rest)),
  ];
}

/** @param {string} text LuaLS annotations. */
export function readLua(text) {
  const lines = [];
  let owner = "";
  /** @type {string[][]} */
  let tags = [];
  for (const line of text.split("\n")) {
    const [, tag, rest = ""] = line.match(/^---(@\w+|\|) ?(.*)/) ?? [];
    const [, first = "", others = ""] = rest.match(/^(\S+) ?(.*)/) ?? [];
    const defined = line.match(/^function ([\w.:]+)\(/)?.[1];
    if (tag === "@class") {
      const [name, ...parents] = rest.replace(/\s+#.*/, "").split(/[:,] */);
      owner = name;
      lines.push(`class ${name}`, ...parents.map((parent) => `class ${name}: ${parent}`));
    } else if (tag === "@alias") lines.push(...linesOf(`alias ${(owner = first)}`, others));
    else if (tag === "|") lines.push(...linesOf(`alias ${owner}`, rest));
    else if (tag === "@field") lines.push(...linesOf(`field ${owner}.${first}`, others));
    else if (tag === "@operator") lines.push(`operator ${owner} ${rest.replace(/\s+#.*/, "")}`);
    else if (tag) tags.push([tag.slice(1), rest]);
    else if (defined) lines.push(...functionLines(defined, tags));
    else if (/^[\w.]+ = /.test(line)) lines.push(`global ${line.split(" ")[0]}`);
    if (!line.startsWith("---")) tags = [];
  }
  return lines;
}
