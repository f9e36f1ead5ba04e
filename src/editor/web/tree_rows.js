// The stretch of the actor tree that is near the screen. The tool holds the tree; the page holds a
// few hundred rows of it at most, and has one request for them in flight at most.

import { coalesce, onNotice, Refusal, request } from "./connection.js";
import { report } from "./dialog.js";
import { state } from "./state.js";

/** @import { TreeRow } from "./types.js" */

const MOST_ROWS = 500;
const SPARE_ROWS = 60;
/** A running game pays for each listing, so its changes are followed this many times less often than one takes. */
const REST_FACTOR = 20;
const LEAST_REST_MS = 250;
const MOST_REST_MS = 2000;

export class TreeRows {
  /** @type {Set<string>} */
  open = new Set();
  search = "";
  count = 0;
  loaded = false;
  #offset = 0;
  /** @type {TreeRow[]} */
  #rows = [];
  #wanted = { first: 0, count: 0 };
  /** @type {string | null} */
  #reveal = null;
  #stale = true;
  #restMs = 0;
  #resting = false;
  #changed;
  #fetch = coalesce(() => this.#ask());

  /** @param {(revealed: number | null) => void} changed called with new rows, and the index of one to scroll to */
  constructor(changed) {
    this.#changed = changed;
    onNotice("tree", () => this.#follow());
  }

  /** @param {number} index */
  at(index) {
    return /** @type {TreeRow | undefined} */ (this.#rows[index - this.#offset]);
  }

  /**
   * @param {string | undefined} id
   * @returns {number} -1 unless its row is held
   */
  indexOf(id) {
    const found = this.#rows.findIndex((row) => row.id === id);
    return found < 0 ? -1 : this.#offset + found;
  }

  /**
   * Says which rows are on the screen.
   * @param {number} first
   * @param {number} count
   */
  want(first, count) {
    this.#wanted = { first, count: Math.min(count, MOST_ROWS - 2 * SPARE_ROWS) };
    if (this.loaded && !this.#covered()) this.#fetch();
  }

  refresh() {
    this.#stale = true;
    return this.#fetch();
  }

  /**
   * Opens an actor's ancestors, and finds its row.
   * @param {string} id
   */
  reveal(id) {
    this.#reveal = id;
    return this.refresh();
  }

  /**
   * @param {string} id
   * @param {boolean} open
   */
  setOpen(id, open) {
    if (open) this.open.add(id);
    else this.open.delete(id);
    return this.refresh();
  }

  #covered() {
    const { first, count } = this.#wanted;
    const from = Math.max(0, first - SPARE_ROWS / 3);
    const to = Math.min(this.count, first + count + SPARE_ROWS / 3);
    return from >= to || (from >= this.#offset && to <= this.#offset + this.#rows.length);
  }

  async #follow() {
    const running = state.session?.mode === "play" && !state.session.paused;
    if (running) {
      if (this.#resting) return;
      this.#resting = true;
      await new Promise((resolve) => setTimeout(resolve, this.#restMs));
      // A frame never comes to a tab that nobody sees.
      await new Promise(requestAnimationFrame);
      this.#resting = false;
    }
    await this.refresh();
  }

  async #ask() {
    if (!state.connected || (!this.#stale && this.#covered())) return;
    const reveal = this.#reveal;
    const offset = Math.max(0, this.#wanted.first - SPARE_ROWS);
    const members = { open: [...this.open], search: this.search || null, offset, limit: this.#wanted.count + 2 * SPARE_ROWS, reveal };
    const began = performance.now();
    this.#reveal = null;
    this.#stale = false;
    let answer;
    try {
      answer = await request("tree", members);
    } catch (error) {
      // The actor to reveal may have died since it was selected.
      if (reveal) this.refresh();
      else if (!(error instanceof Refusal && error.code === "disconnected")) report(error);
      return;
    }
    this.#restMs = Math.max(LEAST_REST_MS, Math.min(MOST_REST_MS, REST_FACTOR * (performance.now() - began)));
    for (const id of answer.ancestors ?? []) this.open.add(id);
    this.count = answer.count;
    this.#offset = answer.offset;
    this.#rows = answer.rows;
    this.loaded = true;
    this.#changed(this.#reveal ? null : (answer.index ?? null));
  }
}
