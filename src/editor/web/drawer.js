// The tabs under the viewport. Each is told whether it shows, so that a hidden one costs nothing.

import { buildTab } from "./build_tab.js";
import { element, fill, setAttributes, setText } from "./dom.js";
import { logTab } from "./log_tab.js";
import { state, subscribe } from "./state.js";
import { timingsTab } from "./timings_tab.js";
import { tweaksTab } from "./tweaks_tab.js";

/**
 * What the drawer lends to a tab.
 * @typedef {object} TabHost
 * @property {HTMLElement} panel
 * @property {HTMLElement} tools for its controls, beside the tabs
 * @property {() => void} open
 * @property {(text: string, colour?: string) => void} badge
 */

/** @typedef {(host: TabHost) => ((shown: boolean) => void) | void} Tab */

/** @type {[string, Tab][]} */
const TABS = [["Log", logTab], ["Timings", timingsTab], ["Tweaks", tweaksTab], ["Build", buildTab]];

/** @param {HTMLElement} root */
export function mountDrawer(root) {
  const tabs = TABS.map(([title]) => {
    const id = title.toLowerCase();
    const badge = element("span", { hidden: true });
    return {
      badge,
      button: element("button", { id: `${id}-tab`, role: "tab", "aria-label": title, "aria-controls": id }, title, badge),
      panel: element("div", { id, role: "tabpanel", "aria-label": title, tabindex: 0 }),
      tools: element("div", { class: "group" }),
      /** @type {ReturnType<Tab>} */
      notify: undefined,
    };
  });

  /** @param {(typeof tabs)[number]} chosen */
  function open(chosen) {
    for (const tab of tabs) {
      const shown = tab === chosen;
      setAttributes(tab.button, { "aria-selected": shown, tabindex: shown ? 0 : -1 });
      tab.panel.hidden = tab.tools.hidden = !shown;
      if (tab.notify) tab.notify(shown);
    }
  }

  const list = element("div", { role: "tablist", "aria-label": "Output" }, tabs.map(({ button }) => button));
  list.addEventListener("keydown", ({ key, target }) => {
    if (key !== "ArrowLeft" && key !== "ArrowRight") return;
    const offered = tabs.filter(({ button }) => !button.hidden);
    const at = offered.findIndex(({ button }) => button === target);
    const next = offered[(at + (key === "ArrowRight" ? 1 : offered.length - 1)) % offered.length];
    open(next);
    next.button.focus();
  });
  fill(root, element("div", { class: "bar" }, list, element("span", { class: "spacer" }), tabs.map(({ tools }) => tools)), tabs.map(({ panel }) => panel));

  tabs.forEach((tab, index) => {
    tab.button.addEventListener("click", () => open(tab));
    tab.notify = TABS[index][1]({
      panel: tab.panel,
      tools: tab.tools,
      open: () => open(tab),
      badge(text, colour = "") {
        setText(tab.badge, text);
        setAttributes(tab.badge, { class: `pill ${colour}`, hidden: !text });
      },
    });
  });
  open(tabs[0]);

  const build = tabs[TABS.findIndex(([, tab]) => tab === buildTab)];
  subscribe(["session"], () => (build.button.hidden = !state.session?.can.rebuild && !state.session?.build.log));
}
