// Starts `reprise edit` on a copy of the yard, and speaks its protocol as a page does.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const TEXT = 1;
const BINARY = 2;
const PATIENCE_MILLISECONDS = Number(process.env.PATIENCE_MILLISECONDS ?? 120_000);

export function copyYard() {
  const project = resolve(mkdtempSync("yard"));
  cpSync(fileURLToPath(new URL("yard", import.meta.url)), project, { recursive: true });
  return project;
}

/** Replaces text in one of a project's files, as a text editor's save does. */
export function change(project, file, before, after) {
  const text = readFileSync(join(project, file), "utf8");
  assert.ok(text.includes(before), `${file} has no ${before}`);
  writeFileSync(join(project, ".saving"), text.replace(before, after));
  renameSync(join(project, ".saving"), join(project, file));
}

/** A key of zeros masks nothing. */
function frame(text) {
  const payload = Buffer.from(text);
  const { length } = payload;
  const size = length < 126 ? [0x80 | length] : [0x80 | 126, length >> 8, length & 255];
  return Buffer.concat([Buffer.from([0x80 | TEXT, ...size, 0, 0, 0, 0]), payload]);
}

function unframe(bytes) {
  const short = bytes[1] & 127;
  const start = short < 126 ? 2 : short === 126 ? 4 : 10;
  if (bytes.length < start) return null;
  const end = start + (short < 126 ? short : short === 126 ? bytes.readUInt16BE(2) : bytes.readUInt32BE(6));
  return bytes.length < end ? null : { kind: bytes[0] & 15, payload: bytes.subarray(start, end), end };
}

class Editor {
  /** The latest of each kind. */
  notices = {};
  pictures = [];
  said = "";
  #answers = [];
  #news = new EventEmitter();
  #unread = Buffer.alloc(0);

  async start(command, project, options, env) {
    this.project = project;
    this.tool = spawn(process.env.REPRISE, [command, project, "--threads", "1", ...options], { env: { ...process.env, ...env } });
    const watchdog = setTimeout(() => this.tool.kill("SIGKILL"), PATIENCE_MILLISECONDS);
    this.ended = once(this.tool, "close").finally(() => clearTimeout(watchdog));
    for (const stream of [this.tool.stdout, this.tool.stderr]) stream.on("data", (text) => (this.said += text));
    const [line] = await this.#unlessEnded(once(createInterface(this.tool.stdout), "line"));
    const address = new URL(line.match(/http:\S+/)[0]);
    const headers = {
      Connection: "Upgrade",
      Upgrade: "websocket",
      Origin: address.origin,
      "Sec-WebSocket-Version": 13,
      "Sec-WebSocket-Key": randomBytes(16).toString("base64"),
    };
    const [, socket, head] = await once(get(`${address.origin}/socket${address.search}`, { headers }), "upgrade");
    this.socket = socket.on("data", (bytes) => this.#read(bytes)).on("error", () => {});
    this.#read(head);
    await this.until(() => this.notices.session);
  }

  #unlessEnded(promise) {
    return Promise.race([promise, this.ended.then(() => assert.fail(`the editor has ended:\n${this.said}`))]);
  }

  #read(bytes) {
    this.#unread = Buffer.concat([this.#unread, bytes]);
    for (let message; (message = unframe(this.#unread)); this.#unread = this.#unread.subarray(message.end)) {
      const json = message.kind === TEXT ? JSON.parse(message.payload) : null;
      if (message.kind === BINARY) this.pictures.push(message.payload);
      if (json?.notice) this.notices[json.notice] = json;
      else if (json) this.#answers.push(json);
    }
    this.#news.emit("news");
  }

  async until(holds) {
    while (!holds()) await this.#unlessEnded(once(this.#news, "news"));
  }

  session(holds) {
    return this.until(() => holds(this.notices.session));
  }

  tell(request, members) {
    this.socket.write(frame(JSON.stringify({ request, ...members })));
  }

  async #answer(request, members) {
    this.tell(request, members);
    await this.until(() => this.#answers.length);
    return this.#answers.shift();
  }

  async ask(request, members) {
    const answer = await this.#answer(request, members);
    assert.ok(answer.ok, JSON.stringify(answer));
    return answer;
  }

  /** Gives the refusal as text. */
  async refused(request, members) {
    const answer = await this.#answer(request, members);
    assert.equal(answer.ok, false);
    return JSON.stringify(answer);
  }

  async get(actor, component, field) {
    return (await this.ask("get", { actor, component, field })).value;
  }

  set(actor, component, field, value) {
    return this.ask("edit", { change: "set", actor, component, field, value });
  }

  async end(signal) {
    this.socket?.destroy();
    this.tool.kill(signal);
    return (await this.ended)[1];
  }
}

/** The editor ends with the test, and must do so by the signal alone. */
export async function edit(test, { command = "edit", project = copyYard(), options = [], env = {} } = {}) {
  const editor = new Editor();
  test.after(async () => {
    await editor.end("SIGTERM");
    assert.doesNotMatch(editor.said, /Sanitizer|runtime error/);
  });
  await editor.start(command, project, options, env);
  return editor;
}
