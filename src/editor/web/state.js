// What every pane knows about the tool. Only this module changes it, and it says so each time.

import { coalesce, onNotice, request } from "./connection.js";
import { attempt } from "./dialog.js";

/** @import { Clock, Schema, Selection, Session, Watched } from "./types.js" */

/**
 * @typedef {object} State
 * @property {boolean} connected
 * @property {Session | null} session
 * @property {Clock | null} clock
 * @property {Schema | null} schema
 * @property {Selection | null} selection what the user chose: the members of `watch`
 * @property {Watched | null} watched its latest contents, which lag a new selection by one answer
 */

/** @type {State} */
const current = { connected: false, session: null, clock: null, schema: null, selection: null, watched: null };

/** @type {Readonly<State>} */
export const state = current;

/** @type {{keys: (keyof State)[], listener: () => void}[]} */
const subscribers = [];

/**
 * Calls `listener` now, and after each change to one of `keys`.
 * @param {(keyof State)[]} keys
 * @param {() => void} listener
 */
export function subscribe(keys, listener) {
  subscribers.push({ keys, listener });
  listener();
}

/**
 * @template {keyof State} Key
 * @param {Key} key
 * @param {State[Key]} value
 */
function publish(key, value) {
  current[key] = value;
  for (const { keys, listener } of subscribers) if (keys.includes(key)) listener();
}

/** Notices that come while a `watch` is unanswered are about the selection before it. */
let watching = false;

const watch = coalesce(async () => {
  const { selection } = current;
  watching = true;
  const answer = await request("watch", selection ?? {}).catch(() => ({ gone: true }));
  if (selection !== current.selection) return;
  watching = false;
  if (current.connected) publish("watched", selection && answer);
});

/**
 * Selects an actor, a resource or a page of a swarm. The tree reveals a selected actor.
 * @param {Selection | null} selection
 */
export function select(selection) {
  watching = true;
  publish("selection", selection);
  return watch();
}

/** Looks at the selection again, without waiting for a notice. */
export function rewatch() {
  return watch();
}

/** Whether `watched` has caught up with the selection. */
export function isWatched() {
  return !watching;
}

/** Whether a change made now is an edit of the scene. */
export function editing() {
  return current.connected && current.session?.mode === "edit" && current.session.can.edit;
}

/** Whether a change made now is a play-only edit. */
export function tweaking() {
  return current.connected && current.session?.mode === "play" && current.session.tweaks;
}

let gestures = 0;
const gesturePrefix = Math.random().toString(36).slice(2);

/** A name for edits that are undone as one, which no other page has used. */
export function newGesture() {
  return `${gesturePrefix}-${++gestures}`;
}

const loadSchema = coalesce(async () => {
  const schema = await attempt("schema");
  if (schema) publish("schema", schema);
});

let greeted = false;

onNotice("connected", () => (greeted = false));
onNotice("disconnected", () => publish("connected", false));
onNotice("clock", (clock) => publish("clock", clock));
onNotice("selection", (watched) => {
  if (!watching && current.selection) publish("watched", watched);
});
onNotice("session", (/** @type {Session} */ session) => {
  const before = greeted ? current.session : null;
  greeted = true;
  publish("session", session);
  if (!current.connected) publish("connected", true);
  if (before?.generation !== session.generation) loadSchema();
  const sameWorld = before?.generation === session.generation && before.mode === session.mode && before.scene === session.scene;
  if (current.selection && !sameWorld) watch();
});
