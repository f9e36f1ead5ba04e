// Builds elements. A string given here only ever becomes text or an attribute's value, never markup.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * Sets attributes. A function listens for the event that its key names after "on". `null` and
 * `undefined` remove one; so does `false`, except for ARIA's, which spell their booleans out.
 * The page's security policy forbids `style`: set `element.style` instead.
 * @param {Element} node
 * @param {Attributes} attributes
 */
export function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    const spelled = name.startsWith("aria-");
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (value === null || value === undefined || (value === false && !spelled)) node.removeAttribute(name);
    else node.setAttribute(name, value === true && !spelled ? "" : String(value));
  }
}

/**
 * Replaces the children, leaving out `false`, `null` and `undefined`.
 * @param {Element} node
 * @param {...(Child | Child[])} children
 */
export function fill(node, ...children) {
  const present = children.flat().filter((child) => child !== false && child !== null && child !== undefined);
  node.replaceChildren(...present.map((child) => (child instanceof Node ? child : String(child))));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  setAttributes(node, attributes);
  fill(node, ...children);
  return node;
}

/**
 * Leaves equal text alone, so that what the user has highlighted stays so.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Whether keys pressed in `target` are typing, and so not shortcuts.
 * @param {EventTarget | null} target
 */
export function takesText(target) {
  if (target instanceof HTMLInputElement) return !["checkbox", "range", "color", "radio"].includes(target.type);
  return target instanceof HTMLTextAreaElement;
}

/**
 * @param {string} label
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(label, headings, rows) {
  return element(
    "table",
    { "aria-label": label },
    element("thead", {}, element("tr", {}, headings.map((heading) => element("th", { scope: "col" }, heading)))),
    element("tbody", {}, rows.map((cells) => element("tr", {}, cells.map((cell) => element("td", {}, cell))))),
  );
}
