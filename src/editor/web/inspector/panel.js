// The inspector: shows and changes whatever is selected.

import { element, fill } from "../dom.js";
import { state, subscribe } from "../state.js";

/** @param {HTMLElement} root */
export function mountInspector(root) {
  subscribe(["watched"], () => fill(root, element("p", { class: "empty" }, state.watched?.actor?.id ?? "Nothing is selected.")));
}
