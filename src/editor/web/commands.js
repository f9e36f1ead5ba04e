// One table of what the user can do, from which come the buttons, the shortcuts and their help.

import { ask } from "./dialog.js";
import { element, setAttributes, takesText } from "./dom.js";
import { icon } from "./icons.js";
import { state, subscribe } from "./state.js";

/** @import { IconName } from "./icons.js" */
/** @import { Session } from "./types.js" */

/**
 * @typedef {object} Command
 * @property {string} label
 * @property {string[]} keys such as "Ctrl+Shift+Z"; Ctrl also stands for the Command key
 * @property {(session: Session) => unknown} [offered] whether this session has it at all
 * @property {(session: Session) => unknown} [enabled] whether it applies now
 * @property {(event: KeyboardEvent) => boolean} [yields] whether the focused control keeps the key
 * @property {() => unknown} run
 */

const TREE_CONTROLS = [
  ["↑ ↓ PgUp PgDn Home End", "Select"],
  ["← →", "Close, open"],
  ["Enter", "Go to the fields; Escape returns"],
  ["Escape", "Select nothing"],
];
const TREE_EDITS = [
  ["Drag", "Change the parent"],
  ["Right click, Shift+F10", "The actor's menu"],
];
const VIEWPORT_CONTROLS = [
  ["Click", "Select a prefab, then its part"],
  ["Drag, arrows", "Orbit"],
  ["Shift+drag, middle drag", "Pan"],
  ["Wheel, + −", "Zoom"],
  ["Drag the selection", "Move it"],
  ["Shift+drag the selection", "Move it up or down"],
];

/** @type {Command[]} */
const commands = [];

/**
 * Gives a command its keys, and its line in the help.
 * @param {Command} command
 */
export function defineCommand(command) {
  commands.push(command);
  return command;
}

/** @param {Command} command */
function isOffered({ offered }) {
  return !offered || Boolean(state.session && offered(state.session));
}

/** @param {Command} command */
function isEnabled({ offered, enabled }) {
  if (!offered && !enabled) return true;
  return Boolean(state.connected && state.session && (!enabled || enabled(state.session)));
}

/**
 * A button's name and its tooltip, which also tells the key.
 * @param {Command} command
 * @param {string} [label]
 */
export function naming({ keys, label: usual }, label = usual) {
  return { "aria-label": label, title: keys.length ? `${label} (${keys[0]})` : label };
}

/**
 * A button that is hidden and disabled as its command is.
 * @param {Command} command
 * @param {IconName} picture
 * @param {string} [text] shown beside the icon
 */
export function commandButton(command, picture, text) {
  const button = element("button", { class: "quiet", ...naming(command), onclick: () => command.run() }, icon(picture), text);
  subscribe(["connected", "session", "selection"], () => setAttributes(button, { hidden: !isOffered(command), disabled: !isEnabled(command) }));
  return button;
}

/** @param {KeyboardEvent} event */
function chordOf(event) {
  const control = event.ctrlKey || event.metaKey;
  const key = event.key === " " ? "Space" : event.key.length === 1 ? event.key.toUpperCase() : event.key;
  // Which signs need Shift depends on the keyboard's layout.
  const shift = event.shiftKey && /^[A-Z]/.test(key);
  return `${control ? "Ctrl+" : ""}${event.altKey ? "Alt+" : ""}${shift ? "Shift+" : ""}${key}`;
}

/** @param {KeyboardEvent} event */
function dispatch(event) {
  // Filling a field from the browser's suggestions sends an event with no key.
  if (event.defaultPrevented || !event.key || document.querySelector("dialog[open]")) return;
  const chord = chordOf(event);
  if (!chord.startsWith("Ctrl+") && (takesText(event.target) || event.target instanceof HTMLSelectElement)) return;
  const command = commands.find((each) => each.keys.includes(chord) && isOffered(each));
  if (!command || command.yields?.(event)) return;
  event.preventDefault();
  if (isEnabled(command)) command.run();
}

export function listenForShortcuts() {
  addEventListener("keydown", dispatch);
}

/**
 * @param {string} title
 * @param {string[][]} lines the keys, and what they do
 */
function helpList(title, lines) {
  const entries = lines.flatMap(([keys, label]) => [element("dt", {}, element("kbd", {}, keys)), element("dd", {}, label)]);
  return [element("h3", {}, title), element("dl", {}, entries)];
}

export function showHelp() {
  const can = state.session?.can;
  const bound = commands.filter(isOffered).map(({ keys, label }) => [keys.join(" or "), label]);
  const body = element(
    "div",
    { class: "help" },
    element("div", {}, helpList("Anywhere", bound)),
    element("div", {}, helpList("In the tree", can?.edit ? [...TREE_CONTROLS, ...TREE_EDITS] : TREE_CONTROLS),
      can?.viewport && helpList("In the viewport", VIEWPORT_CONTROLS)),
  );
  return ask("Keyboard and mouse", body, [{ label: "Close", value: "" }]);
}
