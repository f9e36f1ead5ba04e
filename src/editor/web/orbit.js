// The editor's camera, which circles a target. Y is up, and a positive pitch looks down on it.

import { clamp } from "./format.js";

/** @typedef {{target: number[], yaw: number, pitch: number, distance: number}} Orbit */

const DEGREES_PER_PIXEL = 0.35;
const STEEPEST_PITCH = 89;
const NEAREST = 0.05;
const FARTHEST = 100000;
/** The height of what the picture shows at the target, for each unit of distance, through a lens of 40 degrees. */
const HEIGHT_PER_DISTANCE = 0.73;

/**
 * @param {Orbit} orbit
 * @param {number} right pixels
 * @param {number} down
 * @returns {Orbit}
 */
export function turned(orbit, right, down) {
  const pitch = clamp(orbit.pitch + down * DEGREES_PER_PIXEL, -STEEPEST_PITCH, STEEPEST_PITCH);
  return { ...orbit, yaw: (orbit.yaw - right * DEGREES_PER_PIXEL) % 360, pitch };
}

/**
 * Slides the target so that what is there follows the pointer.
 * @param {Orbit} orbit
 * @param {number} right in heights of the picture
 * @param {number} down
 * @returns {Orbit}
 */
export function panned(orbit, right, down) {
  const yaw = (orbit.yaw * Math.PI) / 180;
  const pitch = (orbit.pitch * Math.PI) / 180;
  const across = [Math.cos(yaw), 0, -Math.sin(yaw)];
  const up = [-Math.sin(yaw) * Math.sin(pitch), Math.cos(pitch), -Math.cos(yaw) * Math.sin(pitch)];
  const scale = orbit.distance * HEIGHT_PER_DISTANCE;
  return { ...orbit, target: orbit.target.map((value, axis) => value + scale * (up[axis] * down - across[axis] * right)) };
}

/**
 * @param {Orbit} orbit
 * @param {number} factor above 1 moves away
 * @returns {Orbit}
 */
export function zoomed(orbit, factor) {
  return { ...orbit, distance: clamp(orbit.distance * factor, NEAREST, FARTHEST) };
}
