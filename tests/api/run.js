import { execFileSync } from "node:child_process";

/**
 * Runs a program, and gives what it printed. A failure is thrown, with the program's own message.
 * @param {string} program
 * @param {string[]} words
 * @param {string} [input]
 */
export function run(program, words, input = "") {
  return execFileSync(program, words, {
    input,
    encoding: "utf8",
    maxBuffer: 1 << 28,
    stdio: "pipe",
  });
}
