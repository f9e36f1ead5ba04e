// The tool's commands, flags and exit statuses, from its help.
import { run } from "./run.js";

/**
 * @param {string} command
 * @param {string} help
 */
function linesOf(command, help) {
  const operands =
    help
      .match(/^Usage: reprise (.*)/)?.[1]
      .split(" ")
      .filter((word) => /^\[?[A-Z]/.test(word)) ?? [];
  const lines = [
    command,
    ...operands
      .filter((operand) => operand !== "[OPTIONS]")
      .map((operand, index) => `${command} operand ${index + 1}: ${operand}`),
  ];
  for (const [, short, flag, value] of help.matchAll(/^ {2}(?:(-\w), )?(--[\w-]+)(?: (\S+))?/gm)) {
    const values = value?.split("|").map((each) => ` ${each}`) ?? [""];
    for (const name of short ? [short, flag] : [flag])
      lines.push(...values.map((each) => `${command} ${name}${each}`));
  }
  const statuses = help
    .replace(/\s+/g, " ")
    .match(/exit status[^.]*/gi)
    ?.join(" ")
    .match(/\b\d+\b/g);
  return [...lines, ...(statuses ?? []).map((status) => `${command} exit status ${status}`)];
}

/** @param {string} tool */
export function readTool(tool) {
  const help = run(tool, ["--help"]);
  const commands = help.match(/(?<=^ {2})[a-z][\w-]*(?= {2})/gm) ?? [];
  return [
    ...linesOf("reprise", help),
    ...commands.flatMap((command) => linesOf(`reprise ${command}`, run(tool, [command, "--help"]))),
  ];
}
