// Runs the tool on a copy of the test's game, in the current folder.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";

/** How long anything may take. Only a failure ever waits this long. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60000);

const POLL_MS = 15;

/** Waits until `check` no longer throws, and gives what it returns. */
export async function eventually(check) {
  const end = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
    await delay(POLL_MS);
  }
}

/** Waits until `read` gives a value that equals `expected`, or that matches it. */
export function becomes(read, expected) {
  return eventually(async () => (expected instanceof RegExp ? assert.match : assert.deepEqual)(await read(), expected));
}

export function copyGame() {
  cpSync(new URL("game", import.meta.url), "game", { recursive: true });
}

export function read(path) {
  return readFileSync(`game/${path}`, "utf8");
}

/** Replaces a file at once, so that the tool never sees half of it. */
export function write(path, text) {
  writeFileSync("game/.new", text);
  renameSync("game/.new", `game/${path}`);
}

/** Runs a command to its end, and gives its line of JSON. */
export function runTool(...words) {
  const output = execFileSync(process.env.REPRISE, [...words, "--json"], { encoding: "utf8", stdio: "pipe" });
  return JSON.parse(output.trimEnd().split("\n").at(-1));
}

/** Starts a command that serves the page, and waits for its address. */
export async function startTool(...words) {
  const child = spawn(process.env.REPRISE, words, { stdio: ["ignore", "pipe", "pipe"] });
  const closed = once(child, "close");
  let output = "";
  process.on("exit", () => child.kill("SIGKILL"));
  const address = await new Promise((resolve, reject) => {
    closed.then(() => reject(new Error(`The tool ended early:\n${output}`)));
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        output += text;
        const match = /(http:\/\/127\.0\.0\.1:\d+\/\?token=\w+)\s/.exec(output);
        if (match) resolve(new URL(match[1]));
      });
    }
  });

  /** Interrupts it, as Ctrl-C does, and gives all that it printed. */
  async function stop() {
    child.kill("SIGINT");
    const [status, signal] = await closed;
    assert.ok(status === 0 || signal === "SIGINT", `The tool ended with ${status ?? signal}:\n${output}`);
    return output;
  }

  return { address, stop };
}
