// A page of the editor in Chromium, found by roles and names as its user finds things.

import { chromium } from "playwright-core";
import { PATIENCE_MS, becomes, read } from "./tool.js";

const QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

export class Editor {
  /** Every text message that the page has been sent. */
  received = [];
  asked = 0;
  answered = 0;
  errors = [];

  async launch() {
    this.browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: QUIET });
    this.page = await this.browser.newPage({ viewport: { width: 960, height: 720 } });
    this.panel = this.page.getByRole("region", { name: "Inspector" });
    this.page.setDefaultTimeout(PATIENCE_MS);
    this.page.on("pageerror", (error) => this.errors.push(error.stack));
    this.page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
    this.page.on("websocket", (socket) => {
      socket.on("framereceived", ({ payload }) => {
        if (typeof payload !== "string") return;
        this.received.push(payload);
        if ("ok" in JSON.parse(payload)) this.answered++;
      });
      socket.on("framesent", () => this.asked++);
    });
  }

  async open(tool) {
    this.tool = tool;
    this.asked = this.answered = 0;
    await this.page.goto(tool.address.href);
  }

  /** Leaves the page first, or it would report the end of its connection. */
  async close() {
    const { tool } = this;
    this.tool = null;
    await this.page.goto("about:blank");
    return tool?.stop();
  }

  button(name, within = this.page) {
    return within.getByRole("button", { name, exact: typeof name === "string" });
  }

  press(name, within) {
    return this.button(name, within).click();
  }

  box(name) {
    return this.panel.getByLabel(name, { exact: true });
  }

  section(name) {
    return this.panel.getByRole("region", { name, exact: true });
  }

  row(path) {
    return this.panel.locator(`[data-path="${path}"]`);
  }

  async type(name, text) {
    await this.box(name).fill(text);
    await this.box(name).press("Enter");
  }

  shows(name, text) {
    return becomes(() => this.box(name).inputValue(), text);
  }

  async number(name) {
    return Number(await this.box(name).inputValue());
  }

  inMode(mode) {
    return becomes(() => this.page.getByRole("status", { name: "Mode" }).innerText(), mode);
  }

  get tickBox() {
    return this.page.getByRole("textbox", { name: "Tick", exact: true });
  }

  async tick() {
    return Number(await this.tickBox.inputValue());
  }

  /** Sends a request over the page's own connection, for what the page does not show. */
  request(name) {
    return this.page.evaluate(async (name) => (await import("/connection.js")).request(name), name);
  }

  /** Pauses, and gives the status once the page shows that tick. */
  async pause() {
    await this.press("Pause");
    await this.inMode("Paused");
    const status = await this.request("status");
    await becomes(() => this.tick(), status.tick);
    return status;
  }

  async resume() {
    await this.press("Pause");
    await this.inMode("Playing");
  }

  /** Waits until a field of the running game has risen. */
  async rises(name) {
    const before = await this.number(name);
    await becomes(async () => (await this.number(name)) > before, true);
  }

  /** Picks from the list that is open. */
  async choose(search, name = search) {
    await this.page.keyboard.type(search);
    await this.page.getByRole("listbox", { name: /^Search/ }).getByRole("option", { name, exact: true }).click();
  }

  async select(id) {
    await this.page.locator(`[role=treeitem][data-id="${id}"]`).click();
    await this.shows("Actor id", id);
  }

  inScene(scene) {
    return becomes(() => this.button("Open a scene").innerText(), scene);
  }

  async openScene(scene) {
    await this.press("Open a scene");
    await this.page.getByRole("option", { name: scene }).click();
    await this.inScene(scene);
  }

  /** Drags from the middle of an element. */
  async drag(locator, right, down = 0) {
    await locator.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await locator.boundingBox();
    await this.page.mouse.move(x + width / 2, y + height / 2);
    await this.page.mouse.down();
    await this.page.mouse.move(x + width / 2 + right, y + height / 2 + down, { steps: 4 });
    await this.page.mouse.up();
  }

  /** Waits until the tool has answered all that the page has asked. */
  async settle() {
    await becomes(async () => {
      const { asked } = this;
      if (this.answered < asked) return false;
      await this.page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
      return this.asked === asked;
    }, true);
  }

  /** Saves, and gives the scene's new text. */
  async save() {
    const before = read("scenes/main.json");
    await this.settle();
    await this.press("Save");
    await becomes(() => read("scenes/main.json") === before, false);
    return read("scenes/main.json");
  }

  async savedActor(id) {
    return JSON.parse(await this.save()).actors.find((actor) => actor.id === id);
  }
}
