// What the tool says of a game that declares nothing: the keys of its files, the built-in types,
// and the requests that it answers.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { readLua } from "./lua.js";
import { run } from "./run.js";

/**
 * @param {string} start
 * @param {any} schema
 * @returns {string[]}
 */
function keysOf(start, schema) {
  return Object.entries(schema.properties ?? {}).flatMap(([key, value]) => [
    `${start}.${key}`,
    ...[value.type ?? []].flat().map((type) => `${start}.${key}: ${type}`),
    ...(key === "resources" ? [] : keysOf(`${start}.${key}`, value)),
  ]);
}

/**
 * @param {string} start
 * @param {any} type As the drive's `schema` describes one.
 * @param {any} [value] Its default.
 * @returns {string[]}
 */
function fieldsOf(start, type, value) {
  const isLeaf = value !== undefined && !type.fields;
  return [
    ...(type.type
      ? [`${start}: ${type.type}${isLeaf ? ` = ${JSON.stringify(value)}` : ""}`]
      : [start]),
    ...(type.capacity ? [`${start} holds ${type.capacity}`] : []),
    ...(type.cases ?? []).map((/** @type {string} */ name) => `${start} case ${name}`),
    ...(type.element ? fieldsOf(`${start}[]`, type.element) : []),
    ...(type.fields ?? []).flatMap((/** @type {any} */ field) =>
      fieldsOf(`${start}.${field.name}`, field, value?.[field.name]),
    ),
  ];
}

/**
 * @param {string} tool
 * @param {string} project An empty folder.
 */
function describe(tool, project) {
  for (const folder of ["scenes", "scripts"]) mkdirSync(`${project}/${folder}`);
  writeFileSync(`${project}/scenes/main.json`, "{}");
  writeFileSync(`${project}/scripts/game.lua`, "");
  run(tool, ["schema", project]);
  const written = (/** @type {string} */ name) =>
    readFileSync(`${project}/.reprise/${name}`, "utf8");
  const settings = JSON.parse(written("settings.schema.json"));
  const scene = JSON.parse(written("scene.schema.json"));
  const game = JSON.parse(run(tool, ["drive", project], '{"request": "schema"}\n'));
  return {
    files: [
      ...keysOf("reprise.json ", settings),
      ...settings.definitions.control.enum
        .filter((/** @type {any} */ name) => name && !name.startsWith("-"))
        .map((/** @type {string} */ name) => `control ${name}`),
      ...keysOf("scene ", scene),
      ...keysOf("scene actor", scene.definitions.actor),
      ...keysOf("scene override", scene.definitions.override),
    ].map((line) => line.replace(" .", " ")),
    builtIns: [
      ...["component", "resource", "cue", "event", "command"].flatMap((kind) =>
        game[`${kind}s`].flatMap((/** @type {any} */ type) =>
          fieldsOf(`${kind} ${type.name}`, type, type.defaults),
        ),
      ),
      ...readLua(written("lua/game.lua"))
        .filter((line) => /^field game\.\w+\.\w+: fun\(/.test(line))
        .map((line) => line.replace("field game.", "verb ")),
    ],
    requests: game.requests.map((/** @type {string} */ name) => `drive request ${name}`),
  };
}

/** @param {string} tool */
export function readContent(tool) {
  const project = mkdtempSync(`${tmpdir()}/reprise-api-`);
  try {
    return describe(tool, project);
  } finally {
    rmSync(project, { recursive: true });
  }
}
