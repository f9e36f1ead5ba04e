// What the user chose about the page itself. A browser may refuse storage; then it lasts one visit.

/** @param {string} key */
export function recall(key) {
  try {
    return localStorage.getItem(`reprise.${key}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(`reprise.${key}`, value);
  } catch {
    // The choice still holds on this page.
  }
}

export function restoreTheme() {
  const theme = recall("theme");
  if (theme) document.documentElement.dataset.theme = theme;
}

/** Switching back to the system's theme follows the system again. */
export function toggleTheme() {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (dataset.theme || system) === "dark" ? "light" : "dark";
  dataset.theme = next === system ? "" : next;
  remember("theme", dataset.theme);
}
