// The line under a field, which holds a refusal or the answer to "why?".

import { request } from "../connection.js";
import { attempt } from "../dialog.js";
import { element, fill, setAttributes } from "../dom.js";
import { iconButton } from "../icons.js";
import { state } from "../state.js";

/** @import { Child } from "../dom.js" */
/** @import { Address } from "../types.js" */

export class Note {
  node = element("div", { class: "note", hidden: true });

  clear() {
    this.node.hidden = true;
    fill(this.node);
  }

  /**
   * @param {"alert" | "status"} role
   * @param {string} text
   * @param {Child} [action]
   */
  show(role, text, action) {
    setAttributes(this.node, { role, hidden: false });
    fill(this.node, element("div", {}, element("p", {}, text.trimEnd()), action), iconButton("close", "Dismiss", () => this.clear()));
  }

  refuse = (/** @type {string} */ message) => this.show("alert", message);

  /** @param {Address} address */
  async explain(address) {
    if (state.clock && !state.clock.history.on) {
      const keep = async () => (await attempt("history", { on: true })) && this.clear();
      this.show("status", "Only the history knows why, and it is off.", element("button", { onclick: keep }, "Keep a history"));
      return;
    }
    const answer = await request("why", address).catch((error) => this.refuse(error.message));
    if (!answer) return;
    const tick = answer.change?.tick;
    const jump = answer.change && element("button", { onclick: () => attempt("seek", { tick }) }, `Go to tick ${tick}`);
    this.show("status", answer.text || "It has not changed in the ticks that the history holds.", jump);
  }
}
