// Troubles that last, each shown under the toolbar for as long as it does.

import { onNotice } from "./connection.js";
import { element, fill, setText } from "./dom.js";
import { icon, iconButton } from "./icons.js";
import { onKept, resolveConflict } from "./scene_file.js";
import { state, subscribe } from "./state.js";

/**
 * @param {HTMLElement} root
 * @param {"danger" | "warning" | "info"} kind
 * @param {string} title
 * @param {...HTMLElement} buttons
 * @returns {(text?: string | false | null) => void} shows the banner with a text, or hides it
 */
function banner(root, kind, title, ...buttons) {
  const detail = element("div", { class: "detail" });
  const node = element("div", { class: `banner ${kind}`, role: "alert", "aria-label": title, hidden: true });
  fill(node, icon(kind === "info" ? "save" : "warning"), element("strong", {}, title), detail, buttons);
  root.append(node);
  return (text) => {
    setText(detail, (text || "").trimEnd());
    node.hidden = !text;
  };
}

/** @param {HTMLElement} root */
export function mountBanners(root) {
  const keepButton = (/** @type {string} */ keep) => element("button", { onclick: () => resolveConflict(keep) }, `Keep ${keep}`);
  const offline = banner(root, "danger", "Not connected");
  const fault = banner(root, "danger", "A fault stopped the world");
  const errors = banner(root, "danger", "The scene has errors");
  const conflict = banner(root, "warning", "Changed on disk", keepButton("mine"), keepButton("theirs"));
  const kept = banner(root, "info", "Both versions are safe", iconButton("close", "Dismiss", () => kept()));

  onKept(kept);
  onNotice("connected", () => offline());
  onNotice("disconnected", () => offline("Trying again. If the tool was restarted, open the address that it printed: each run has its own token."));
  subscribe(["session", "connected"], () => {
    const session = state.connected ? state.session : null;
    fault(session?.fault);
    errors(session?.document?.errors);
    conflict(session?.document?.conflict &&
      `${session.scene} changed while you had unsaved edits. Whichever version you keep, the other goes into a file of its own.`);
  });
}
