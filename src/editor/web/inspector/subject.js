// A component or a resource on show, and the way that changes to it reach the tool.
// A value that was asked for is shown in place of the tool's until the tool has it or refuses it.

import { Refusal, coalesce, request } from "../connection.js";
import { editing, rewatch, state, tweaking } from "../state.js";
import { covers } from "./values.js";

/** @import { Address, WatchedValue } from "../types.js" */

/** @typedef {{value: unknown, gesture?: string, refuse: (message: string) => void, answered?: boolean}} Wish */

/**
 * Sends a request and then looks at the selection again, so that its effect is on show at once.
 * @param {string} name
 * @param {object} members
 * @param {(message: string) => void} refuse
 */
export async function change(name, members, refuse) {
  try {
    await request(name, members);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    refuse(error.message);
    return false;
  }
  await rewatch();
  return true;
}

export class Subject {
  /**
   * @param {Address} address
   * @param {() => void} redraw
   */
  constructor(address, redraw) {
    this.address = address;
    this.redraw = redraw;
    /** @type {WatchedValue} */
    this.watched = { name: "", value: {} };
    /** Whether what the scene gives here overrides a prefab. */
    this.overrides = false;
    /** @type {Map<string, Wish>} */
    this.wishes = new Map();
    this.flush = coalesce(() => this.sendWishes());
  }

  get writable() {
    return editing() || tweaking();
  }

  /** @param {WatchedValue} watched */
  update(watched) {
    this.watched = watched;
    for (const [path, wish] of this.wishes) if (wish.answered && !this.isPending(path)) this.wishes.delete(path);
  }

  /**
   * @param {string} path
   * @param {unknown} actual
   */
  shown(path, actual) {
    const wish = this.wishes.get(path);
    return wish ? wish.value : actual;
  }

  /** @param {string} path */
  isPending(path) {
    return (this.watched.pending ?? []).some((other) => covers(path, other) || covers(other, path));
  }

  /**
   * Whether the scene's file gives this value, or a part of it.
   * @param {string} path
   */
  isAuthored(path) {
    return state.session?.mode === "edit" && (this.watched.authored ?? []).some((other) => covers(path, other));
  }

  /**
   * Asks for a value. One request is under way at a time, so a drag skips what it has overtaken.
   * @param {string} path
   * @param {Wish} wish
   */
  set(path, wish) {
    for (const other of this.wishes.keys()) if (covers(path, other)) this.wishes.delete(other);
    this.wishes.set(path, wish);
    this.redraw();
    return this.flush();
  }

  async sendWishes() {
    for (const [field, wish] of [...this.wishes]) {
      if (wish.answered) continue;
      const members = { ...this.address, field, value: wish.value };
      const accepted = await (editing()
        ? change("edit", { change: "set", ...members, gesture: wish.gesture }, wish.refuse)
        : change("tweak", members, wish.refuse));
      wish.answered = true;
      if (!accepted && this.wishes.get(field) === wish) this.wishes.delete(field);
      this.redraw();
    }
  }
}
