// Saving and opening scenes. Nothing on disk or unsaved is given up without a question.

import { Refusal, request } from "./connection.js";
import { ask, attempt, report, toast } from "./dialog.js";
import { choose } from "./popup.js";
import { select, state } from "./state.js";

const CANCEL = { label: "Cancel", value: "" };

/** @type {(text: string) => void} */
let tellKept = toast;

/**
 * Sets what tells the user where the other side of a conflict went.
 * @param {(text: string) => void} listener
 */
export function onKept(listener) {
  tellKept = listener;
}

/**
 * @param {{kept?: string} | null} answer
 * @param {string} keep
 */
function noteKept(answer, keep) {
  if (answer?.kept) tellKept(`${keep === "mine" ? "The version from the disk" : "Your version"} is kept in ${answer.kept}.`);
}

/**
 * Ends a conflict with the file on disk.
 * @param {string} keep "mine" or "theirs"
 */
export async function resolveConflict(keep) {
  noteKept(await attempt("resolve", { keep }), keep);
}

function askWhichToKeep() {
  return ask(
    "The file has changed on disk",
    `Something else has changed ${state.session?.scene} since it was opened. Whichever version you keep, the other goes into a file of its own.`,
    [CANCEL, { label: "Keep theirs", value: "theirs" }, { label: "Keep mine and save", value: "mine", kind: "primary" }],
  );
}

/**
 * @param {{overwrite?: boolean, drop_comments?: boolean}} [allowed]
 * @returns {Promise<boolean>} whether the file now holds the edits
 */
export async function save(allowed = {}) {
  try {
    noteKept(await request("save", allowed), "mine");
    return true;
  } catch (error) {
    if (error instanceof Refusal && error.code === "changed_on_disk") {
      const keep = await askWhichToKeep();
      if (keep === "theirs") await resolveConflict(keep);
      return keep === "mine" && save({ ...allowed, overwrite: true });
    }
    if (error instanceof Refusal && error.code === "would_lose_comments") {
      const drop = await ask("Saving would lose comments", error.message, [
        CANCEL, { label: "Save without them", value: "drop", kind: "danger" },
      ]);
      return drop !== "" && save({ ...allowed, drop_comments: true });
    }
    report(error);
    return false;
  }
}

/**
 * The selection ends with the answer. The notice of the new scene may come after the next click.
 * @param {string} scene
 * @param {boolean} [discard]
 */
async function switchTo(scene, discard = false) {
  await request("open", { scene, discard });
  await select(null);
}

/** @param {string} scene */
export async function openScene(scene) {
  try {
    await switchTo(scene);
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "unsaved")) {
      report(error);
      return;
    }
    const choice = await ask("There are unsaved edits", `Save ${state.session?.scene} before opening ${scene}?`, [
      CANCEL, { label: "Discard", value: "discard", kind: "danger" }, { label: "Save", value: "save", kind: "primary" },
    ]);
    if (choice === "discard") await switchTo(scene, true).catch(report);
    else if (choice === "save" && (await save())) await switchTo(scene).catch(report);
  }
}

/** @param {Element} anchor */
export async function chooseScene(anchor) {
  const assets = await attempt("assets");
  if (!assets) return;
  /** @type {string[]} */
  const scenes = [...assets.scenes, ...assets.prefabs];
  const choices = scenes.map((path) => ({ label: path, detail: path === state.session?.scene ? "open" : null, value: path }));
  const scene = await choose(anchor, "Find a scene or prefab", choices);
  if (scene && scene !== state.session?.scene) await openScene(scene);
}
