// Shows the pictures that the tool draws. The next is asked for only when the last is on the
// screen, so a slow or hidden page gets fewer pictures, and never a queue of them.

import { commandButton, defineCommand } from "./commands.js";
import { coalesce, onNotice, Refusal, request } from "./connection.js";
import { element, fill, setAttributes, setText } from "./dom.js";
import { icon } from "./icons.js";
import { canMove } from "./move.js";
import { state, subscribe } from "./state.js";
import { listenToViewport } from "./viewport_input.js";

/** @import { Point } from "./move.js" */
/** @import { Orbit } from "./orbit.js" */
/** @import { Session } from "./types.js" */

/** Drawing and encoding take the game's time, so a large viewport gets a stretched picture. */
const MOST_PIXELS = 1600 * 1000;
const LEAST_SIDE = 16;
const NO_GRAPHICS = "No viewport: it needs the player and OpenGL. Everything else works.";

const canvas = element("canvas", { role: "img", "aria-label": "The scene" });
const marker = element("div", { class: "marker", hidden: true },
  element("div", { class: "handle lift", title: "Drag to move up or down" }, icon("up")),
  element("div", { class: "handle ring", title: "Drag to move along the ground" }));
const stage = element("div", { class: "stage", role: "application", "aria-label": "Scene view", tabindex: 0 }, canvas, marker);
const message = element("p", { class: "empty" });

/** @type {Orbit | null} */
let orbit = null;
/**
 * What the next view frames: an actor, or with no `frame`, the scene.
 * @type {{frame?: string} | null}
 */
let framing = {};
let gameCamera = false;
let live = true;
/** @type {string | null} */
let trouble = null;
/** @type {Point | null} */
let nextMarker = null;

function pictureSize() {
  const { clientWidth, clientHeight } = /** @type {HTMLElement} */ (stage.parentElement);
  const scale = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (clientWidth * clientHeight)));
  return { width: Math.max(LEAST_SIDE, Math.round(clientWidth * scale)), height: Math.max(LEAST_SIDE, Math.round(clientHeight * scale)) };
}

function showMessage() {
  const { session } = state;
  const text = session?.can.viewport === false ? NO_GRAPHICS : live ? trouble : "The viewport is off, so it takes none of the game's time.";
  setText(message, text ?? "");
  message.hidden = !text;
  stage.hidden = !session || Boolean(text);
  document.body.classList.toggle("no-viewport", text === NO_GRAPHICS);
}

const sendView = coalesce(async () => {
  if (!state.connected || !state.session?.can.viewport) return;
  const frames = live && !gameCamera && framing;
  const view = gameCamera ? { camera: true } : frames || orbit;
  if (frames) framing = null;
  try {
    const { target, yaw, pitch, distance } = await request("view", live ? { ...view, ...pictureSize() } : {});
    if (frames || (!orbit && target && !gameCamera)) orbit = { target, yaw, pitch, distance };
    trouble = null;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // An actor that has gone cannot be framed, and the view stays as it was.
    if (error.code !== "disconnected" && error.code !== "not_found") trouble = error.message;
  }
  showMessage();
});

/** @param {Blob} image */
async function showPicture(image) {
  const point = nextMarker;
  try {
    const bitmap = await createImageBitmap(image);
    await new Promise(requestAnimationFrame);
    if (canvas.width !== bitmap.width || canvas.height !== bitmap.height) setAttributes(canvas, { width: bitmap.width, height: bitmap.height });
    canvas.getContext("2d", { alpha: false })?.drawImage(bitmap, 0, 0);
    bitmap.close();
    marker.hidden = !point;
    marker.style.left = `${100 * (point?.x ?? 0)}%`;
    marker.style.top = `${100 * (point?.y ?? 0)}%`;
  } finally {
    // A new connection starts afresh, so a lost `seen` needs no mending.
    request("seen").catch(() => {});
  }
}

const cameraButton = () => stage.parentElement?.querySelector(".game-camera");

/** @param {boolean} on */
function useGameCamera(on) {
  gameCamera = on;
  cameraButton()?.setAttribute("aria-pressed", String(on));
  return sendView();
}

/** Turns the editor's camera on the selected actor, or else on the whole scene. */
export function frameSelection() {
  framing = { frame: state.selection?.actor };
  return useGameCamera(false);
}

/** A game is watched through its own camera, and editing goes on from the view that it left. */
function followMode() {
  let mode = "edit";
  let left = { orbit, framing, gameCamera };
  subscribe(["session"], () => {
    if (!state.session || state.session.mode === mode) return;
    mode = state.session.mode;
    if (mode === "play") left = { orbit, framing, gameCamera };
    else ({ orbit, framing } = left);
    useGameCamera(mode === "play" || left.gameCamera);
  });
}

function tools() {
  const offered = (/** @type {Session} */ session) => session.can.viewport;
  const frame = commandButton(defineCommand({ label: "Frame the selection", keys: ["F"], offered, run: frameSelection }), "frame");
  const camera = commandButton(defineCommand({ label: "Game camera", keys: ["C"], offered, run: () => useGameCamera(!gameCamera) }), "camera");
  const pictures = commandButton(defineCommand({ label: "Show the viewport", keys: ["V"], offered, run: toggleLive }), "eye");
  function toggleLive() {
    live = !live;
    setAttributes(pictures, { "aria-pressed": live });
    return sendView();
  }
  setAttributes(camera, { class: "quiet game-camera", "aria-pressed": gameCamera });
  setAttributes(pictures, { "aria-pressed": live });
  const bar = element("div", { class: "tools" }, frame, camera, pictures);
  subscribe(["session"], () => (bar.hidden = !state.session?.can.viewport));
  return bar;
}

/** @param {HTMLElement} root */
export function mountViewport(root) {
  fill(root, stage, message, tools());
  listenToViewport(stage, (change) => {
    if (gameCamera) {
      // The editor's camera takes over from where the game's is.
      framing = {};
      useGameCamera(false);
    } else if (orbit && !framing) {
      orbit = change(orbit);
      sendView();
    }
  });
  onNotice("picture", (notice) => (nextMarker = notice.marker));
  onNotice("image", showPicture);
  new ResizeObserver(() => sendView()).observe(root);
  subscribe(["session", "watched", "connected"], () => marker.classList.toggle("movable", canMove()));

  followMode();
  let scene = state.session?.scene;
  let shown = "";
  subscribe(["session", "connected"], () => {
    const { session } = state;
    if (session?.scene !== scene) framing = {};
    scene = session?.scene;
    const now = JSON.stringify([state.connected, scene, session?.mode, session?.can.viewport, session?.generation, Boolean(session?.document?.errors)]);
    if (now !== shown) sendView();
    shown = now;
    showMessage();
  });
}
