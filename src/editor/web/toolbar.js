// The bar along the top: the scene's file, playing, building, and the state of the connection.

import { commandButton, defineCommand, naming, showHelp } from "./commands.js";
import { onNotice } from "./connection.js";
import { attempt } from "./dialog.js";
import { element, fill, setAttributes, setText, takesText } from "./dom.js";
import { icon, iconButton } from "./icons.js";
import { toggleTheme } from "./preferences.js";
import { chooseScene, save } from "./scene_file.js";
import { state, subscribe } from "./state.js";

/** @import { Session } from "./types.js" */

const canEdit = (/** @type {Session} */ session) => session.can.edit;
const playing = (/** @type {Session} */ session) => session.mode === "play";

/** Whether the focused field holds text that has been typed and not yet entered. */
let typing = false;

function trackTyping() {
  addEventListener("input", ({ target }) => (typing = takesText(target)), true);
  addEventListener("focusout", () => (typing = false), true);
  addEventListener("keydown", ({ key }) => (typing &&= key !== "Enter" && key !== "Escape"), true);
}

/** Makes the focused field send what has been typed, so that a shortcut acts on what the user sees. */
async function enterTyping() {
  const field = document.activeElement;
  if (!typing || !(field instanceof HTMLElement)) return;
  field.blur();
  field.focus();
  await new Promise((resolve) => setTimeout(resolve));
}

/**
 * @param {"undo" | "redo"} name
 * @param {string} label
 * @param {string[]} keys
 */
function historyButton(name, label, keys) {
  const next = () => state.session?.document?.[name];
  // The session lags an edit by a moment, so the keys do not wait for it to name a step.
  const command = defineCommand({ label, keys, offered: canEdit, yields: () => typing, run: () => attempt(name) });
  const button = commandButton({ ...command, enabled: next }, name);
  subscribe(["session"], () => (button.title = naming(command, next() ? `${label}: ${next()}` : label).title));
  return button;
}

function fileGroup() {
  const open = defineCommand({
    label: "Open a scene", keys: ["Ctrl+O"], offered: canEdit, enabled: (session) => !playing(session), run: () => chooseScene(chooser),
  });
  const scene = element("span", { class: "clip" });
  const dirty = element("span", { class: "dirty", role: "img", "aria-label": "Unsaved edits", title: "Unsaved edits" });
  const chooser = commandButton(open, "down");
  chooser.classList.add("scene");
  chooser.prepend(scene);
  const project = element("strong", { class: "clip" });
  const fixedScene = element("span", { class: "muted clip" });
  const lastEdit = element("span", { class: "muted clip last-edit" });
  const store = defineCommand({ label: "Save", keys: ["Ctrl+S"], offered: canEdit, run: () => enterTyping().then(() => save()) });
  subscribe(["session"], () => {
    const { session } = state;
    const name = session?.project.split("/").findLast(Boolean) ?? "Reprise";
    setText(project, name);
    project.title = session?.project ?? "";
    setText(scene, session?.scene ?? "");
    setText(fixedScene, session?.scene ?? "");
    setText(lastEdit, session?.document?.undo ?? "");
    fixedScene.hidden = Boolean(session?.can.edit);
    dirty.hidden = !session?.document?.dirty;
    document.title = session ? `${dirty.hidden ? "" : "• "}${session.scene ?? ""} – ${name} – Reprise` : name;
  });
  return element("div", { class: "group" }, project, fixedScene, chooser, dirty, commandButton(store, "save"),
    historyButton("undo", "Undo", ["Ctrl+Z"]), historyButton("redo", "Redo", ["Ctrl+Shift+Z", "Ctrl+Y"]), lastEdit);
}

function transportGroup() {
  const play = defineCommand({
    label: "Play or stop", keys: ["Ctrl+P"], offered: canEdit,
    run: () => enterTyping().then(() => attempt(state.session?.mode === "play" ? "stop" : "play")),
  });
  const pause = defineCommand({
    label: "Pause", keys: ["Space"], enabled: playing,
    yields: ({ target }) => target instanceof Element && target.matches("button, summary, input:not([type=range])"),
    run: () => attempt("pause", { on: !state.session?.paused }),
  });
  const step = defineCommand({ label: "Step", keys: ["."], enabled: playing, run: () => attempt("step") });
  const playButton = commandButton(play, "play");
  const pauseButton = commandButton(pause, "pause");
  playButton.classList.add("run");
  subscribe(["session"], () => {
    const label = state.session?.mode === "play" ? "Stop" : "Play";
    setAttributes(pauseButton, { "aria-pressed": label === "Stop" && Boolean(state.session?.paused) });
    if (playButton.ariaLabel === label) return;
    setAttributes(playButton, naming(play, label));
    fill(playButton, icon(label === "Stop" ? "stop" : "play"), label);
  });
  return element("div", { class: "transport" }, playButton, pauseButton, commandButton(step, "step"));
}

function tweakSwitch() {
  const box = element("input", { type: "checkbox", role: "switch" });
  const label = element("label", { class: "switch", title: "Lets you change fields of the running game. Each change is recorded as a command." },
    box, "Play-only edits");
  const show = () => {
    label.hidden = state.session?.mode !== "play";
    box.checked = Boolean(state.session?.tweaks);
    box.disabled = !state.connected;
  };
  box.addEventListener("change", async () => (await attempt("tweaks", { on: box.checked })) ?? show());
  subscribe(["session", "connected"], show);
  return label;
}

function rebuildButton() {
  const rebuild = defineCommand({
    label: "Rebuild", keys: ["Ctrl+B"], offered: (session) => session.can.rebuild,
    enabled: (session) => session.build.state !== "building", run: () => attempt("rebuild"),
  });
  const button = commandButton(rebuild, "build", "Rebuild");
  subscribe(["session"], () => setAttributes(button, { "aria-busy": state.session?.build.state === "building" }));
  return button;
}

/** @returns {[string, string]} the text and its colour */
function describeMode() {
  const { session } = state;
  if (!state.connected || !session) return ["Disconnected", "danger"];
  if (session.mode === "edit") return ["Editing", ""];
  if (session.fault) return ["Faulted", "danger"];
  if (session.paused) return ["Paused", "warning"];
  return [session.finished ? "Finished" : "Playing", "play"];
}

function modePill() {
  const pill = element("span", { class: "pill", role: "status", "aria-label": "Mode" }, "Connecting");
  const show = () => {
    const [text, colour] = describeMode();
    setText(pill, text);
    pill.className = `pill ${colour}`;
  };
  onNotice("disconnected", show);
  subscribe(["session", "connected"], () => {
    document.body.dataset.mode = state.connected ? state.session?.mode : "offline";
    if (state.session) show();
  });
  return pill;
}

function recordingMark() {
  const mark = element("span", { class: "pill danger" }, "Recording");
  subscribe(["session"], () => setAttributes(mark, { hidden: state.session?.mode !== "play" || !state.session.recording, title: state.session?.recording }));
  return mark;
}

/** @param {HTMLElement} root */
export function mountToolbar(root) {
  trackTyping();
  const groups = [fileGroup(), transportGroup()];
  const rebuild = rebuildButton();
  const help = defineCommand({ label: "Help", keys: ["?"], run: showHelp });
  fill(root, groups, element("div", { class: "group end" }, tweakSwitch(), rebuild, recordingMark(), modePill(),
    iconButton("theme", "Light or dark", toggleTheme), commandButton(help, "help")));
}
