// Questions that must be answered, and remarks that need not be.

import { Refusal, request } from "./connection.js";
import { element } from "./dom.js";
import { iconButton } from "./icons.js";

const TOAST_MS = { info: 4000, error: 12000 };
const MOST_TOASTS = 3;

/**
 * Shows a modal dialog. The first choice has the focus, so it should be the harmless one.
 * @param {string} title
 * @param {string | Node} body
 * @param {{label: string, value: string, kind?: "primary" | "danger"}[]} choices
 * @returns {Promise<string>} the chosen value, or "" after Escape
 */
export function ask(title, body, choices) {
  const buttons = choices.map(({ label, value, kind }, index) =>
    element("button", { class: kind, autofocus: index === 0, onclick: () => dialog.close(value) }, label),
  );
  /** @type {HTMLDialogElement} */
  const dialog = element(
    "dialog",
    { "aria-label": title },
    element("h2", {}, title),
    typeof body === "string" ? element("p", {}, body) : body,
    element("footer", {}, buttons),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    });
  });
}

/**
 * @param {string} text
 * @param {"info" | "error"} [kind]
 */
export function toast(text, kind = "info") {
  const shelf = /** @type {HTMLElement} */ (document.getElementById("toasts"));
  for (const other of [...shelf.children]) if (other.textContent === text) other.remove();
  if (shelf.childElementCount >= MOST_TOASTS) shelf.firstElementChild?.remove();
  /** @type {HTMLElement} */
  const node = element(
    "div",
    { class: `toast ${kind}`, role: kind === "error" ? "alert" : "status" },
    element("span", {}, text),
    iconButton("close", "Dismiss", () => node.remove()),
  );
  shelf.append(node);
  setTimeout(() => node.remove(), TOAST_MS[kind]);
}

/**
 * Shows why a request was refused. Anything else is a bug, and is thrown on.
 * @param {unknown} error
 * @returns {null}
 */
export function report(error) {
  if (!(error instanceof Refusal)) throw error;
  toast(error.message, error.code === "nothing_to_do" ? "info" : "error");
  return null;
}

/**
 * Sends a request, and shows the reason if it is refused.
 * @param {string} name
 * @param {object} [members]
 * @returns {Promise<any>} the answer, or null
 */
export function attempt(name, members) {
  return request(name, members).catch(report);
}
