// Values and paths as the protocol spells them. A number that a double cannot hold stays text.

/** @import { Field, FieldType } from "../types.js" */

/** @type {Record<string, string>} */
export const PARTS = { vec2: "xy", vec3: "xyz", vec4: "xyzw", quat: "xyz", color: "rgba" };

const NUMBER = /^(u?int\d+|float|double|fixed)$/;
const DECIMAL = /^([+-]?)(\d*)(?:\.(\d*))?$/;

/** @param {FieldType} type */
export function isNumber(type) {
  return NUMBER.test(type.type);
}

/** @param {FieldType} type */
export function isInteger(type) {
  return type.type.includes("int");
}

/**
 * Turns `most_speed` into "Most speed".
 * @param {string} name
 */
export function titleOf(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/**
 * Whether `inner` is `outer` or a part of it.
 * @param {string} outer
 * @param {string} inner
 */
export function covers(outer, inner) {
  return outer === "" || (inner.startsWith(outer) && /^($|[.[])/.test(inner.slice(outer.length)));
}

/**
 * What to send for a number's text: a JSON number only if that has the very same digits.
 * @param {string} text
 */
export function numberToSend(text) {
  const number = Number(text);
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER && String(number) === text ? number : text;
}

/**
 * Adds `steps` of the last of `places` decimal places, exactly.
 * @param {string} text
 * @param {number} steps
 * @param {number} places
 */
function addDecimal(text, steps, places) {
  const match = DECIMAL.exec(text) ?? DECIMAL.exec((Number(text) || 0).toFixed(9));
  if (!match) return text;
  const [, sign, whole, fraction = ""] = match;
  const kept = Math.max(places, fraction.length);
  const sum = BigInt(`${sign}0${whole}${fraction.padEnd(kept, "0")}`) + BigInt(steps) * 10n ** BigInt(kept - places);
  const digits = String(sum < 0n ? -sum : sum).padStart(kept + 1, "0");
  const point = digits.length - kept;
  return `${sum < 0n ? "-" : ""}${digits.slice(0, point)}${`.${digits.slice(point)}`.replace(/\.?0*$/, "")}`;
}

/**
 * How many decimal places a drag or a slider changes: about a hundredth of the range.
 * @param {Field} field
 */
export function placesOf(field) {
  if (isInteger(field) || field.unit === "°") return 0;
  const span = field.range ? Number(field.range[1]) - Number(field.range[0]) : Infinity;
  return span > 1000 ? 2 : Math.min(7, Math.max(0, Math.ceil(2 - Math.log10(span))));
}

/**
 * @param {string} text
 * @param {Field} field
 */
function clamp(text, field) {
  if (field.range && Number(text) < Number(field.range[0])) return String(field.range[0]);
  if (field.range && Number(text) > Number(field.range[1])) return String(field.range[1]);
  if (!isInteger(field) || !/^-?\d+$/.test(text)) return text;
  const count = 1n << BigInt(field.type.replace(/\D/g, ""));
  const least = field.type.startsWith("u") ? 0n : -count / 2n;
  const value = BigInt(text);
  return String(value < least ? least : value >= least + count ? least + count - 1n : value);
}

/**
 * Moves a number by whole steps, keeping it within its range and its type.
 * @param {string} text
 * @param {number} steps
 * @param {Field} field
 */
export function nudge(text, steps, field) {
  return clamp(addDecimal(text, steps, placesOf(field)), field);
}

/**
 * The first value of a new item or optional.
 * @param {Field} field
 * @returns {unknown}
 */
export function blank(field) {
  const number = Number(clamp("0", { ...field, type: "double" }));
  if (isNumber(field)) return number;
  if (field.type === "color") return [1, 1, 1, 1];
  if (PARTS[field.type]) return Array.from(PARTS[field.type], () => number);
  if (field.type === "array") return Array.from({ length: field.capacity ?? 0 }, () => blank(elementOf(field)));
  if (field.cases) return field.cases[0];
  /** @type {Record<string, unknown>} */
  const others = { bool: false, string: "", asset: "", struct: {}, list: [] };
  return others[field.type] ?? null;
}

/**
 * An item or an optional's content, which has the metadata of the field that holds it.
 * @param {Field} field
 * @returns {Field}
 */
export function elementOf({ name, unit, widget, range, element }) {
  return { name, unit, widget, range, type: "", ...element };
}

/**
 * Leaves out the transient fields, which are shown but may not be given.
 * @param {FieldType} type
 * @param {any} value
 * @returns {unknown}
 */
export function givable({ fields, element, type }, value) {
  if (value === null) return null;
  if (element) return type === "optional" ? givable(element, value) : value.map((/** @type {unknown} */ item) => givable(element, item));
  if (!fields) return value;
  const given = fields.filter((field) => !field.transient && field.name in value);
  return Object.fromEntries(given.map((field) => [field.name, givable(field, value[field.name])]));
}

/**
 * Pitch, yaw and roll in degrees, of a rotation in either of a scene's forms.
 * @param {(number | string)[]} rotation
 */
export function toDegrees(rotation) {
  if (rotation.length === 3) return rotation;
  const [x, y, z, w] = rotation.map(Number);
  const sine = 2 * (w * x - y * z);
  const radians =
    Math.abs(sine) > 0.9999999
      ? [Math.sign(sine) * (Math.PI / 2), Math.atan2(2 * (w * y - x * z), 1 - 2 * (y * y + z * z)), 0]
      : [Math.asin(sine), Math.atan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y)), Math.atan2(2 * (x * y + w * z), 1 - 2 * (x * x + z * z))];
  return radians.map((angle) => Math.round((angle * 180000) / Math.PI) / 1000 + 0);
}

/** @param {(number | string)[]} degrees */
function toQuaternion(degrees) {
  const halves = degrees.map((angle) => (Number(angle) * Math.PI) / 360);
  const [sx, sy, sz] = halves.map(Math.sin);
  const [cx, cy, cz] = halves.map(Math.cos);
  return [sx * cy * cz + cx * sy * sz, cx * sy * cz - sx * cy * sz, cx * cy * sz - sx * sy * cz, cx * cy * cz + sx * sy * sz];
}

/**
 * Whether two sets of angles turn an actor alike, to about a thousandth of a degree.
 * @param {(number | string)[]} one
 * @param {(number | string)[]} other
 */
export function isSameRotation(one, other) {
  const [first, second] = [one, other].map(toQuaternion);
  return [1, -1].some((sign) => first.every((part, index) => Math.abs(part - sign * second[index]) < 2e-5));
}

/**
 * A value on one line, for a table's cell or a folded row.
 * @param {any} value
 * @returns {string}
 */
export function summary(value) {
  if (value === null || value === undefined) return "none";
  if (Array.isArray(value)) return `(${value.map(summary).join(", ")})`;
  if (typeof value !== "object") return String(value);
  return `{${Object.entries(value).map(([name, part]) => `${name}: ${summary(part)}`).join(", ")}}`;
}
