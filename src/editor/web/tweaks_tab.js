// The play-only edits made so far, each of which can be applied to the scene.

import { coalesce, request } from "./connection.js";
import { attempt, toast } from "./dialog.js";
import { element, fill, table } from "./dom.js";
import { select, state, subscribe } from "./state.js";

/** @typedef {import("./types.js").Address & {value: unknown, tick: number}} Tweak */

/** @param {Tweak} tweak */
function pathOf({ component, field }) {
  return [component, field].filter(Boolean).join(".");
}

/** @param {Tweak} tweak */
async function apply(tweak) {
  const { actor, component, resource, field, value } = tweak;
  if (!(await attempt("edit", { change: "set", actor, component, resource, field, value }))) return;
  toast(`Applied ${pathOf(tweak)} of ${actor ?? resource} to the scene, which is not saved yet.`);
}

/** @param {Tweak} tweak */
function cells(tweak) {
  const { actor, resource, value, tick } = tweak;
  return [
    element("button", { class: "quiet link", onclick: () => select(actor ? { actor } : { resource }) }, actor ?? resource),
    pathOf(tweak),
    element("span", { class: "mono" }, Array.isArray(value) ? `[${value.map((part) => JSON.stringify(part)).join(", ")}]` : JSON.stringify(value)),
    tick,
    state.session?.can.edit && element("button", { onclick: () => apply(tweak) }, "Apply to scene"),
  ];
}

/** @type {import("./drawer.js").Tab} */
export function tweaksTab({ panel }) {
  let shown = false;
  let drawn = "";
  const refresh = coalesce(async () => {
    if (!shown || !state.connected) return;
    /** @type {{tweaks: Tweak[]}} */
    const { tweaks } = await request("tweaked").catch(() => ({ tweaks: [] }));
    const now = JSON.stringify(tweaks);
    if (now === drawn) return;
    drawn = now;
    if (tweaks.length) fill(panel, table("Tweaks", ["Of", "Field", "Value", "Tick", ""], tweaks.map(cells)));
    else fill(panel, element("p", { class: "empty" }, "While the game plays, turn on play-only edits and change a field. Each change is listed here."));
  });
  subscribe(["session", "connected"], refresh);
  subscribe(["clock", "watched"], () => (state.session?.tweaks || state.session?.paused) && refresh());
  return (now) => {
    shown = now;
    refresh();
  };
}
