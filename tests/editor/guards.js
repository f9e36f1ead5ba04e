// What the server refuses. A browser cannot send these requests, so they are made by hand.

import assert from "node:assert/strict";
import { once } from "node:events";
import { get } from "node:http";
import { test } from "./sitting.js";
import { becomes } from "./tool.js";

const UPGRADE = {
  connection: "Upgrade",
  upgrade: "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": Buffer.alloc(16).toString("base64"),
};

/** Always connects to the tool's own address, whatever the headers claim. */
function visit(address, path, headers = {}) {
  return new Promise((resolve, reject) => {
    get({ host: address.hostname, port: address.port, path, headers, agent: false })
      .on("response", (response) => resolve({ status: response.resume().statusCode }))
      .on("upgrade", (response, socket) => resolve({ status: response.statusCode, socket }))
      .on("error", reject);
  });
}

/** The statuses of the page and of the socket. */
async function statuses(address, query, headers) {
  const page = await visit(address, `/${query}`, headers);
  const upgrade = await visit(address, `/socket${query}`, { ...UPGRADE, ...headers });
  upgrade.socket?.destroy();
  return [page.status, upgrade.status];
}

export function testGuards(editor) {
  test("the page and the socket need the run's token", async () => {
    const { address } = editor.tool;
    const wrong = address.search.replace(/.$/, (last) => (last === "0" ? "1" : "0"));
    assert.deepEqual(await statuses(address, address.search, { origin: address.origin }), [200, 101]);
    for (const query of ["", "?token=", wrong, address.search.slice(0, -1)]) assert.deepEqual(await statuses(address, query), [403, 403]);
  });

  test("a foreign Origin or Host is refused, even with the token", async () => {
    const { address } = editor.tool;
    const host = `stranger.invalid:${address.port}`;
    for (const headers of [{ origin: `http://${host}` }, { origin: "null" }, { host }, { host, origin: `http://${host}` }])
      assert.deepEqual(await statuses(address, address.search, headers), [403, 403]);
  });

  test("an oversized message ends its own connection, and no other", async () => {
    const { address } = editor.tool;
    const { socket } = await visit(address, `/socket${address.search}`, UPGRADE);
    const received = [];
    const header = Buffer.from([0x81, 0xff, ...Array(12).fill(0)]);
    header.writeBigUInt64BE(1n << 30n, 2);
    socket.on("data", (bytes) => received.push(bytes)).write(header);
    await once(socket, "end");
    socket.destroy();
    const closeFrame = Buffer.concat(received).toString("latin1").split("\x88").at(-1);
    assert.equal(Buffer.from(closeFrame, "latin1").readUInt16BE(1), 1009, "the status for a message that is too big");
    await editor.select("crate");
    await becomes(() => editor.box("Actor id").inputValue(), "crate");
  });
}
