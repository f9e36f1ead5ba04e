// Puts each pane in its place, and connects.

import { mountBanners } from "./banners.js";
import { listenForShortcuts } from "./commands.js";
import { connect } from "./connection.js";
import { mountDrawer } from "./drawer.js";
import { mountInspector } from "./inspector/panel.js";
import { mountOutline } from "./outline.js";
import { restoreTheme } from "./preferences.js";
import { makeResizable } from "./splitter.js";
import { mountTimeline } from "./timeline.js";
import { mountToolbar } from "./toolbar.js";
import { mountViewport } from "./viewport.js";

/** @param {string} id */
function place(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

restoreTheme();
mountToolbar(place("toolbar"));
mountBanners(place("banners"));
mountTimeline(place("timeline"));
mountOutline(place("outline"));
mountViewport(place("viewport"));
mountDrawer(place("drawer"));
mountInspector(place("inspector"));
makeResizable(place("outline"), "right");
makeResizable(place("inspector"), "left");
makeResizable(place("drawer"), "top");
listenForShortcuts();
connect();
