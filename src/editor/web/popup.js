// A list of choices that opens beside what was clicked: a menu, or with a search box, a picker.

import { coalesce } from "./connection.js";
import { report } from "./dialog.js";
import { element, fill, setAttributes } from "./dom.js";

/**
 * @template Value
 * @typedef {{label: string, detail?: string | null, value: Value}} Choice
 */

/** @typedef {Element | {x: number, y: number}} Anchor */

const MARGIN = 6;

/**
 * @param {HTMLElement} popup
 * @param {Anchor} anchor
 */
function place(popup, anchor) {
  const box = anchor instanceof Element ? anchor.getBoundingClientRect() : new DOMRect(anchor.x, anchor.y);
  const fitsBelow = box.bottom + popup.offsetHeight + MARGIN <= innerHeight;
  popup.style.left = `${Math.max(MARGIN, Math.min(box.left, innerWidth - popup.offsetWidth - MARGIN))}px`;
  popup.style.top = `${fitsBelow ? box.bottom + 2 : Math.max(MARGIN, box.top - popup.offsetHeight - 2)}px`;
}

/**
 * @template Value
 * @param {Anchor} anchor
 * @param {string} label
 * @param {(search: string) => Choice<Value>[] | Promise<Choice<Value>[]>} find
 * @param {HTMLInputElement | null} input
 * @returns {Promise<Value | undefined>}
 */
function open(anchor, label, find, input) {
  const list = element("div", { id: "choices", class: "choices", role: input ? "listbox" : "menu", "aria-label": label, tabindex: -1 });
  const popup = element("div", { class: "popup", popover: "auto" }, input, list);
  const focused = input ?? list;
  const opener = document.activeElement;
  /** @type {Choice<Value>[]} */
  let choices = [];
  let current = 0;
  /** @type {(value: Value | undefined) => void} */
  let settle;

  /** @param {Value} [value] */
  function close(value) {
    if (popup.contains(document.activeElement) && opener instanceof HTMLElement) opener.focus();
    popup.remove();
    settle(value);
  }

  /** @param {number} index */
  function highlight(index) {
    current = (index + choices.length) % choices.length;
    [...list.children].forEach((row, at) => row.classList.toggle("current", at === current));
    setAttributes(focused, { "aria-activedescendant": choices.length ? `choice-${current}` : null });
    list.children[current]?.scrollIntoView({ block: "nearest" });
  }

  const refresh = coalesce(async () => {
    choices = (await Promise.resolve(find(input?.value ?? "")).catch(report)) ?? [];
    const rows = choices.map((choice, index) =>
      element(
        "div",
        { id: `choice-${index}`, class: "choice", role: input ? "option" : "menuitem", "aria-label": choice.label,
          onclick: () => close(choice.value), onpointermove: () => highlight(index) },
        element("span", { class: "clip" }, choice.label),
        choice.detail && element("span", { class: "muted clip" }, choice.detail),
      ),
    );
    fill(list, rows.length ? rows : element("p", { class: "empty" }, "Nothing matches."));
    highlight(0);
    place(popup, anchor);
  });
  let refreshed = refresh();

  input?.addEventListener("input", () => (refreshed = refresh()));
  popup.addEventListener("toggle", () => popup.matches(":popover-open") || close());
  popup.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (event.key === "ArrowDown") highlight(current + 1);
    else if (event.key === "ArrowUp") highlight(current - 1);
    else if (event.key === "Enter") refreshed.then(() => choices.length && close(choices[current].value));
    else if (event.key === "Escape" || event.key === "Tab") close();
    else return;
    event.preventDefault();
  });
  document.body.append(popup);
  popup.showPopover();
  place(popup, anchor);
  focused.focus();
  return new Promise((resolve) => (settle = resolve));
}

/**
 * Opens a picker. A list is searched here; a function is asked for what matches the search.
 * @template Value
 * @param {Anchor} anchor
 * @param {string} label
 * @param {Choice<Value>[] | ((search: string) => Choice<Value>[] | Promise<Choice<Value>[]>)} choices
 * @returns {Promise<Value | undefined>} undefined if the user chose nothing
 */
export function choose(anchor, label, choices) {
  const input = element("input", {
    role: "combobox", "aria-label": label, "aria-controls": "choices", "aria-expanded": true,
    placeholder: label, spellcheck: "false", autocomplete: "off",
  });
  if (!Array.isArray(choices)) return open(anchor, label, choices, input);
  return open(anchor, label, (search) => choices.filter((choice) => choice.label.toLowerCase().includes(search.toLowerCase())), input);
}

/**
 * Opens a menu, and runs the chosen item's value.
 * @param {Anchor} anchor
 * @param {string} label
 * @param {Choice<() => unknown>[]} items
 */
export async function menu(anchor, label, items) {
  (await open(anchor, label, () => items, null))?.();
}
