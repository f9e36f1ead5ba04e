// What the compiler said. A failed build opens this tab by itself.

import { element, fill } from "./dom.js";
import { state, subscribe } from "./state.js";

const SUMMARIES = {
  ok: "The last build succeeded.",
  building: "Building…",
  failed: "The build failed. Mend the source, and rebuild.",
};

/** @param {string} text */
function drawLine(text) {
  const level = /\b(error|warning)\b[^:]*:/i.exec(text)?.[1].toLowerCase() ?? "";
  return element("div", { class: `output ${level}` }, text || " ");
}

/** @type {import("./drawer.js").Tab} */
export function buildTab({ panel, open, badge }) {
  let drawn = "";
  subscribe(["session"], () => {
    const build = state.session?.build;
    const now = JSON.stringify(build);
    if (!build || now === drawn) return;
    drawn = now;
    const lines = build.log ? build.log.trimEnd().split("\n") : [];
    fill(panel, element("p", { class: lines.length ? "summary" : "empty", role: "status" }, SUMMARIES[build.state]),
      element("div", { class: "mono" }, lines.map(drawLine)));
    badge(build.state === "ok" ? "" : build.state, build.state === "failed" ? "danger" : "");
    if (build.state !== "failed") return;
    open();
    panel.querySelector(".error")?.scrollIntoView({ block: "nearest" });
  });
}
