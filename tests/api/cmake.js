// The options of the build, and those targets and functions that the manual or a header names.
import { readdirSync, readFileSync } from "node:fs";

/**
 * @param {string} folder
 * @param {RegExp} pattern
 */
const textOf = (folder, pattern) =>
  readdirSync(folder)
    .filter((name) => pattern.test(name))
    .map((name) => readFileSync(`${folder}/${name}`, "utf8"))
    .join("\n");

/** @param {string} root */
export function readCMake(root) {
  const manual = textOf(`${root}/docs`, /\.md$/) + textOf(`${root}/include/reprise`, /\.h$/);
  const named = new Set(manual.match(/Reprise::\w+|reprise_\w+/g));
  const top = readFileSync(`${root}/CMakeLists.txt`, "utf8");
  const build = textOf(`${root}/cmake`, /\.cmake$/);
  const installed = textOf(`${root}/cmake`, /^Reprise.*\.cmake$/);

  const options =
    top.match(/(?<=^\s*option\()REPRISE_\w+|(?<=^\s*set\()REPRISE_\w+(?= .* CACHE )/gm) ?? [];
  const targets =
    build.match(/(?<=\(Reprise::)\w+(?= ALIAS)|(?<=^\s*reprise_add_library\()\w+/gm) ?? [];
  const functions = [...installed.matchAll(/^function\((\w+) ?(.*)\)([^]*?)^endfunction/gm)];
  return [
    ...options.map((name) => `option ${name}`),
    ...targets
      .filter((name) => named.has(`Reprise::${name}`))
      .map((name) => `target Reprise::${name}`),
    ...functions
      .filter(([, name]) => named.has(name))
      .flatMap(([, name, parameters, body]) => {
        const lists = body.match(/cmake_parse_arguments\([^)]*/)?.[0].match(/"[^"]*"/g) ?? [];
        const keywords = lists.flatMap((list, index) =>
          (list.match(/\w+/g) ?? []).map((word) => word + ["", " value", " values..."][index]),
        );
        return [
          `function ${name}(${parameters})`,
          ...keywords.map((each) => `keyword ${name} ${each}`),
        ];
      }),
  ];
}
