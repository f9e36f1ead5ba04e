// The scrubber over the ticks that the history holds. It shows only in play mode.

import { commandButton, defineCommand } from "./commands.js";
import { coalesce } from "./connection.js";
import { attempt } from "./dialog.js";
import { element, fill, setAttributes, setText } from "./dom.js";
import { clamp, formatBytes, formatCount } from "./format.js";
import { menu } from "./popup.js";
import { state, subscribe } from "./state.js";

const BUDGETS_MB = [16, 64, 256, 1024, 4096];
/** Longer than the gap between two `clock` notices, so that a stale one cannot pull the thumb back. */
const SETTLE_MS = 250;

const scrubber = element("input", { type: "range", "aria-label": "Timeline", step: 1 });
const tickBox = element("input", { class: "tick mono", inputmode: "numeric", "aria-label": "Tick", autocomplete: "off" });
const first = element("span", { class: "muted mono" });
const last = element("span", { class: "muted mono" });
const keep = element("input", { type: "checkbox", role: "switch" });
const memory = element("button", { class: "quiet muted memory", title: "The history's memory, and its budget" });
const hint = element("span", { class: "muted clip spacer" }, "Turn the history on to scrub back, and to ask why a field changed.");

/**
 * The tick that the user asked for, until the clock has had time to agree.
 * @type {number | null}
 */
let sought = null;
let settling = 0;
let typing = false;

const sendSeek = coalesce(async () => {
  clearTimeout(settling);
  await attempt("seek", { tick: held(sought ?? 0) });
  settling = setTimeout(() => {
    sought = null;
    show();
  }, SETTLE_MS);
});

/** @param {number} tick */
function held(tick) {
  const history = state.clock?.history;
  return history ? clamp(tick, history.first, history.last) : tick;
}

/** @param {number} tick */
function seek(tick) {
  sought = held(tick);
  show();
  return sendSeek();
}

function show() {
  if (!state.clock) return;
  const { history } = state.clock;
  const tick = sought ?? state.clock.tick;
  for (const node of [first, scrubber, last, memory]) node.hidden = !history.on;
  hint.hidden = history.on;
  setAttributes(scrubber, { min: history.first, max: history.last, disabled: !state.connected });
  scrubber.value = String(tick);
  tickBox.readOnly = !history.on;
  if (!typing && tickBox.value !== String(tick)) tickBox.value = String(tick);
  if (!history.on) return;
  setText(first, formatCount(history.first));
  setText(last, formatCount(history.last));
  setText(memory, `${formatBytes(history.bytes)} of ${formatBytes(history.budget)}`);
}

function enterTick() {
  if (typing && /^\d+$/.test(tickBox.value.trim())) seek(Number(tickBox.value));
  typing = false;
  show();
}

function chooseBudget() {
  const budgets = BUDGETS_MB.map((megabytes) => megabytes * 2 ** 20);
  return menu(memory, "The history's budget", budgets.map((budget) => ({
    label: formatBytes(budget), detail: budget === state.clock?.history.budget ? "now" : null,
    value: () => attempt("history", { on: true, budget }),
  })));
}

/** @param {HTMLElement} root */
export function mountTimeline(root) {
  const back = commandButton(defineCommand({
    label: "Back one tick", keys: [","], enabled: (session) => session.mode === "play" && state.clock?.history.on,
    run: () => seek((sought ?? state.clock?.tick ?? 0) - 1),
  }), "back");
  fill(root, element("label", { class: "switch" }, keep, "History"), back, tickBox, first, scrubber, last, hint, memory);

  scrubber.addEventListener("input", () => seek(scrubber.valueAsNumber));
  tickBox.addEventListener("input", () => (typing = true));
  tickBox.addEventListener("blur", enterTick);
  tickBox.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") typing = false;
    if (key === "Escape" || key === "Enter") enterTick();
  });
  memory.addEventListener("click", chooseBudget);
  keep.addEventListener("change", async () => {
    if (!(await attempt("history", { on: keep.checked }))) keep.checked = !keep.checked;
  });

  let wasOn = false;
  subscribe(["session", "clock", "connected"], () => {
    const on = Boolean(state.clock?.history.on);
    // Clocks keep coming while the tool has yet to hear of a click, and must not undo it.
    if (on !== wasOn) keep.checked = wasOn = on;
    root.hidden = state.session?.mode !== "play";
    back.disabled = !on || !state.connected;
    keep.disabled = !state.connected;
    show();
  });
}
