// The socket to the tool. Every request's promise settles: with its answer, or with a Refusal.
// Integers beyond 2^53 are strings in both directions, so JSON.parse never rounds one.

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;

/** An answer with `"ok": false`, or the code `disconnected`. */
export class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    // A place in the request means nothing to someone who never saw it.
    super(message.replace(/^request:\d+:\d+: /gm, ""));
    this.code = code;
  }
}

/** @type {WebSocket | null} */
let socket = null;
let retryMs = FIRST_RETRY_MS;
/**
 * Answers come in the order of their requests, even those that could not be parsed.
 * @type {{resolve: (answer: any) => void, reject: (refusal: Refusal) => void}[]}
 */
const waiting = [];
/** @type {Map<string, ((notice: any) => void)[]>} */
const listeners = new Map();

/**
 * Listens for a notice of the protocol, or for one of the page's own: `connected`, `disconnected`,
 * and `image`, which is given a picture's Blob.
 * @param {string} kind
 * @param {(notice: any) => void} listener
 */
export function onNotice(kind, listener) {
  listeners.set(kind, [...(listeners.get(kind) ?? []), listener]);
}

/**
 * @param {string} kind
 * @param {unknown} [notice]
 */
function announce(kind, notice) {
  for (const listener of listeners.get(kind) ?? []) listener(notice);
}

/**
 * Sends a request. A BigInt among its members travels as a string.
 * @param {string} name
 * @param {object} [members]
 * @returns {Promise<any>}
 */
export function request(name, members = {}) {
  return new Promise((resolve, reject) => {
    if (socket?.readyState !== WebSocket.OPEN) throw new Refusal("disconnected", "The tool is not connected.");
    socket.send(JSON.stringify({ request: name, ...members }, (_, value) => (typeof value === "bigint" ? String(value) : value)));
    waiting.push({ resolve, reject });
  });
}

/** @param {MessageEvent<string | Blob>} event */
function receive({ data }) {
  if (typeof data !== "string") {
    announce("image", data);
    return;
  }
  const message = JSON.parse(data);
  if (message.notice) announce(message.notice, message);
  else if (message.ok) waiting.shift()?.resolve(message);
  else waiting.shift()?.reject(new Refusal(message.error.code, message.error.message));
}

/** Connects with the token in the page's address, and again whenever the socket closes. */
export function connect() {
  const token = new URLSearchParams(location.search).get("token") ?? "";
  socket = new WebSocket(`ws://${location.host}/socket?token=${encodeURIComponent(token)}`);
  socket.addEventListener("message", receive);
  socket.addEventListener("open", () => {
    retryMs = FIRST_RETRY_MS;
    announce("connected");
  });
  socket.addEventListener("close", () => {
    for (const { reject } of waiting.splice(0)) reject(new Refusal("disconnected", "The connection to the tool was lost."));
    announce("disconnected");
    setTimeout(connect, retryMs);
    retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
  });
}

/**
 * Wraps `work` so that it never runs twice at once: calls that come meanwhile become one more run.
 * `work` must read what to do when it starts, and deal with its own failures.
 * @param {() => Promise<unknown>} work
 * @returns {() => Promise<void>} settles when no run is left to do
 */
export function coalesce(work) {
  /** @type {Promise<void> | null} */
  let running = null;
  let wanted = false;
  async function drain() {
    try {
      while (wanted) {
        wanted = false;
        await work();
      }
    } finally {
      running = null;
    }
  }
  return () => {
    wanted = true;
    return (running ??= Promise.resolve().then(drain));
  };
}
