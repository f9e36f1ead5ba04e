// Dragging the selected actor in the viewport. One drag is one step of the undo history.

import { coalesce, request } from "./connection.js";
import { report } from "./dialog.js";
import { editing, newGesture, state, tweaking } from "./state.js";

/** @typedef {{x: number, y: number}} Point from 0 to 1 across the picture */

export function canMove() {
  return (editing() || tweaking()) && Boolean(state.watched?.actor) && state.watched?.actor?.id === state.selection?.actor;
}

/**
 * @param {Point} start
 * @param {boolean} vertical
 * @returns {(point: Point) => unknown} moves the actor after the pointer
 */
export function beginMove(start, vertical) {
  const actor = state.watched?.actor?.id;
  /** @type {number[]} */
  const from = state.watched?.actor?.components.find(({ name }) => name === "transform")?.value.position;
  const address = { actor, component: "transform", field: "position" };
  const gesture = editing() ? newGesture() : null;
  let latest = start;
  let refused = false;
  const send = coalesce(async () => {
    if (refused) return;
    try {
      const { position: value } = await request("locate", { actor, ...latest, from_x: start.x, from_y: start.y, from, vertical });
      await (gesture ? request("edit", { change: "set", ...address, value, gesture }) : request("tweak", { ...address, value }));
    } catch (error) {
      refused = true;
      report(error);
    }
  });
  return (point) => {
    latest = point;
    return send();
  };
}
