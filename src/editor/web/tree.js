// The actor tree. Only the rows on the screen exist as elements, and a row keeps its element while
// it stays there, so that a click or a drag survives the changes of a running game.

import { addActor, chooseParent, removeActor, reparent } from "./actor_edits.js";
import { element, setAttributes, setText } from "./dom.js";
import { clamp } from "./format.js";
import { menu } from "./popup.js";
import { editing, select, state, subscribe } from "./state.js";
import { createItem, ROW_HEIGHT, updateItem } from "./tree_item.js";
import { TreeRows } from "./tree_rows.js";
import { frameSelection } from "./viewport.js";

/** @import { Anchor, Choice } from "./popup.js" */

/** Rows drawn beyond each edge, because the browser scrolls before it tells the page. */
const OVERSCAN = 10;

export class Tree {
  #sheet = element("div", { class: "sheet", role: "none" });
  node = element("div", { class: "tree", role: "tree", "aria-label": "Actors", tabindex: 0 }, this.#sheet);
  empty = element("p", { class: "empty", hidden: true });
  rows = new TreeRows((revealed) => this.#arrived(revealed));
  /** @type {Map<string, HTMLElement>} */
  #items = new Map();
  /** Where the keyboard is. It stays when that actor goes. */
  #cursor = -1;
  /** The keyboard has gone to a row that is yet to come. */
  #awaited = false;
  #selecting = false;
  #listed;

  /** @param {() => void} listed called when new rows have come */
  constructor(listed) {
    this.#listed = listed;
    this.node.addEventListener("scroll", () => this.#draw());
    this.node.addEventListener("keydown", (event) => this.#press(event));
    this.node.addEventListener("click", (event) => this.#click(event));
    this.node.addEventListener("dblclick", (event) => this.#rowAt(event) && !isOnTwisty(event) && frameSelection());
    this.node.addEventListener("contextmenu", (event) => this.#openMenu(event));
    new ResizeObserver(() => this.#draw()).observe(this.node);
    this.#allowDragging();

    let listing = "";
    subscribe(["session", "connected"], () => {
      const now = JSON.stringify([state.connected, state.session?.scene, state.session?.mode, state.session?.generation]);
      if (now !== listing) this.rows.refresh();
      listing = now;
    });
  }

  /** Whether the change of selection now being announced was made here. */
  get selecting() {
    return this.#selecting;
  }

  /** The selected row if it is on the screen, for a popup to open beside. */
  get anchor() {
    return this.#items.get(state.selection?.actor ?? "") ?? this.node;
  }

  /** @param {string} text */
  search(text) {
    this.rows.search = text;
    this.#cursor = -1;
    this.node.scrollTop = 0;
    this.#draw();
    return text || !state.selection?.actor ? this.rows.refresh() : this.rows.reveal(state.selection.actor);
  }

  showSelection() {
    const actor = state.selection?.actor;
    this.#awaited = false;
    if (actor && !this.#selecting) this.rows.reveal(actor);
    this.#draw();
  }

  /** @param {number} index */
  moveTo(index) {
    if (this.rows.count === 0) return;
    this.#cursor = clamp(index, 0, this.rows.count - 1);
    const row = this.rows.at(this.#cursor);
    this.#awaited = !row;
    this.#scrollTo(this.#cursor);
    if (row) this.#select(row.id);
    else this.#draw();
  }

  /** @param {string} actor */
  #select(actor) {
    this.#selecting = true;
    select({ actor });
    this.#selecting = false;
  }

  /** @param {number | null} revealed */
  #arrived(revealed) {
    this.#sheet.style.height = `${this.rows.count * ROW_HEIGHT}px`;
    this.empty.hidden = this.rows.count > 0;
    setText(this.empty, this.rows.search ? "No actor matches." : "There are no actors.");
    const selected = revealed ?? this.rows.indexOf(state.selection?.actor);
    if (revealed !== null) this.#scrollTo(revealed, true);
    if (this.#awaited && revealed === null) this.moveTo(this.#cursor);
    else if (selected >= 0) this.#cursor = selected;
    this.#draw();
    this.#listed();
  }

  /**
   * @param {number} index
   * @param {boolean} [centre] whether a row that is out of sight comes to the middle
   */
  #scrollTo(index, centre = false) {
    const { scrollTop, clientHeight } = this.node;
    const top = index * ROW_HEIGHT;
    const nearest = clamp(scrollTop, top + ROW_HEIGHT - clientHeight, top);
    this.node.scrollTop = centre && nearest !== scrollTop ? top - clientHeight / 2 : nearest;
  }

  #draw() {
    const first = Math.max(0, Math.floor(this.node.scrollTop / ROW_HEIGHT) - OVERSCAN);
    const count = Math.ceil(this.node.clientHeight / ROW_HEIGHT) + 2 * OVERSCAN;
    /** @type {Map<string, HTMLElement>} */
    const items = new Map();
    for (let index = first; index < first + count; index++) {
      const row = this.rows.at(index);
      if (!row) continue;
      const item = this.#items.get(row.id) ?? createItem(row.id);
      const expanded = row.children > 0 && !this.rows.search ? this.rows.open.has(row.id) : null;
      updateItem(item, row, { index, expanded, selected: row.id === state.selection?.actor, movable: editing() && !row.inner });
      items.set(row.id, item);
    }
    for (const [id, item] of this.#items) if (!items.has(id)) item.remove();
    [...items.values()].forEach((item, at) => {
      if (this.#sheet.children[at] !== item) this.#sheet.insertBefore(item, this.#sheet.children[at] ?? null);
    });
    this.#items = items;
    setAttributes(this.node, { "aria-activedescendant": items.get(state.selection?.actor ?? "")?.id });
    this.rows.want(first, count);
  }

  /** @param {Event} event */
  #rowAt({ target }) {
    const item = target instanceof Element ? target.closest("[data-id]") : null;
    return this.rows.at(this.rows.indexOf(item?.getAttribute("data-id") ?? undefined));
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const row = this.#rowAt(event);
    if (!row) select(null);
    else if (row.children > 0 && isOnTwisty(event)) this.rows.setOpen(row.id, !this.rows.open.has(row.id));
    else this.moveTo(this.rows.indexOf(row.id));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const page = Math.max(1, Math.floor(this.node.clientHeight / ROW_HEIGHT) - 1);
    const at = this.#cursor;
    // When the selected actor has gone, the one after it is already under the cursor.
    const next = this.#awaited || !this.rows.at(at) || this.rows.at(at)?.id === state.selection?.actor ? at + 1 : at;
    /** @type {Record<string, number>} */
    const moves = { ArrowDown: next, ArrowUp: at - 1, PageDown: at + page, PageUp: at - page, Home: 0, End: Infinity };
    if (event.key in moves) this.moveTo(moves[event.key]);
    else if (event.key === "ArrowRight") this.#goIn();
    else if (event.key === "ArrowLeft") this.#goOut();
    else if (event.key === "Escape") select(null);
    else return;
    event.preventDefault();
  }

  #goIn() {
    const row = this.rows.at(this.#cursor);
    if (!row?.children || this.rows.search) return;
    if (this.rows.open.has(row.id)) this.moveTo(this.#cursor + 1);
    else this.rows.setOpen(row.id, true);
  }

  #goOut() {
    const row = this.rows.at(this.#cursor);
    if (!row || this.rows.search) return;
    if (row.children > 0 && this.rows.open.has(row.id)) {
      this.rows.setOpen(row.id, false);
    } else if (row.depth > 0) {
      let index = this.#cursor - 1;
      while ((this.rows.at(index)?.depth ?? -1) >= row.depth) index--;
      if (this.rows.at(index)) this.moveTo(index);
      else if (state.watched?.actor?.parent) select({ actor: state.watched.actor.parent });
    }
  }

  /** @param {MouseEvent} event */
  #openMenu(event) {
    const byKeyboard = event.button !== 2;
    const row = byKeyboard ? this.rows.at(this.rows.indexOf(state.selection?.actor)) : this.#rowAt(event);
    if (row) this.moveTo(this.rows.indexOf(row.id));
    /** @type {Anchor} */
    const anchor = byKeyboard ? this.anchor : { x: event.clientX, y: event.clientY };
    /** @type {Choice<() => unknown>[]} */
    const items = [];
    if (row && state.session?.can.viewport) items.push({ label: "Frame", detail: "F", value: frameSelection });
    if (editing()) items.push({ label: row ? "Add a child…" : "Add an actor…", value: () => addActor(anchor, row?.id) });
    if (editing() && row && !row.inner) {
      items.push({ label: "Change the parent…", detail: "M", value: () => chooseParent(anchor, row.id) });
      items.push({ label: "Remove", detail: "Delete", value: () => removeActor(row.id) });
    }
    if (items.length === 0) return;
    event.preventDefault();
    // A popup that opens while the button is down would take its release for a click outside.
    if (event.buttons) addEventListener("pointerup", () => setTimeout(menu, 0, anchor, "Actor", items), { once: true });
    else menu(anchor, "Actor", items);
  }

  #allowDragging() {
    /** @type {string | undefined} */
    let dragged;
    /** @type {HTMLElement | undefined} */
    let target;
    const mark = (/** @type {HTMLElement | undefined} */ next) => {
      target?.removeAttribute("data-drop");
      target = next;
      target?.setAttribute("data-drop", "");
    };
    this.node.addEventListener("dragstart", (event) => {
      dragged = this.#rowAt(event)?.id;
      event.dataTransfer?.setData("text/plain", dragged ?? "");
    });
    /** @param {DragEvent} event */
    const hover = (event) => {
      const over = this.#rowAt(event)?.id;
      if (dragged === undefined || over === dragged) return;
      event.preventDefault();
      mark(over === undefined ? this.node : this.#items.get(over));
    };
    this.node.addEventListener("dragenter", hover);
    this.node.addEventListener("dragover", hover);
    this.node.addEventListener("dragleave", () => mark(undefined));
    this.node.addEventListener("dragend", () => (dragged = undefined));
    this.node.addEventListener("drop", (event) => {
      event.preventDefault();
      mark(undefined);
      if (dragged !== undefined) reparent(dragged, this.#rowAt(event)?.id ?? null);
      dragged = undefined;
    });
  }
}

/** @param {Event} event */
function isOnTwisty({ target }) {
  return target instanceof Element && target.closest(".twisty") !== null;
}
