// Puts each pane in its place, and connects.

import { connect } from "./connection.js";
import { mountInspector } from "./inspector/panel.js";

/** @param {string} id */
function place(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

mountInspector(place("inspector"));
connect();
