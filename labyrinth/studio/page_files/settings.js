// The user's pieces of work. Each is an order, saved as it changes; the address names the open one.

import { given, notify, same } from "./dom.js";

const PREFIX = "labyrinth/studio/work/", EARLIER = "labyrinth/studio/order/";
const MOST_STEPS = 200;

/** Long enough that no solver can guess it. */
export const freshSeed = () =>
  [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

export function orderFor(start, seed = freshSeed()) {
  const { kind, preset } = given.starts[start];
  return { start, kind, preset, seed, values: {} };
}

// Without storage, work lasts as long as the page does.
const unsaved = new Map();

function read(key, storage = "localStorage") {
  try {
    return unsaved.get(key) ?? JSON.parse(window[storage].getItem(key));
  } catch {
    return null;
  }
}

function write(key, value, storage = "localStorage") {
  try {
    if (value) window[storage].setItem(key, JSON.stringify(value));
    else window[storage].removeItem(key);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
    notify("This browser keeps nothing more, so a reload will lose your work. Download it to keep it.");
  }
}

function keysFrom(prefix) {
  let keys = [];
  try {
    keys = Object.keys(localStorage);
  } catch {
    // `write` tells of it.
  }
  return [...new Set([...keys, ...unsaved.keys()])].filter((key) => key.startsWith(prefix));
}

const freshId = () => freshSeed().slice(0, 8);

/** The newest first. */
export const allWork = () => keysFrom(PREFIX).map((key) => ({ id: key.slice(PREFIX.length), ...read(key) }))
  .filter(({ order }) => order?.start in given.starts).sort((a, b) => b.when - a.when);

export const forget = (id) => write(PREFIX + id, null);

// Earlier versions kept one order for each start.
for (const key of keysFrom(EARLIER)) {
  const start = key.slice(EARLIER.length), { design, ...order } = read(key) ?? {};
  if (start in given.starts && start !== "hunt") write(PREFIX + freshId(), { order: { ...order, start }, when: Date.now() });
  write(key, null);
}

class Settings extends EventTarget {
  id = null;
  order = null;
  steps = { undo: [], redo: [] };
  /** What lies beneath the user's values: the start's or the file's, and then the preset's. */
  base = {};
  usual = {};
  /** The option that the user changed last, which is the likeliest cause of an error. */
  touched = null;
  #before = null; // the order as it was before the open step of undo

  get about() { return given.starts[this.order.start]; }

  valueOf(name) {
    const { values } = this.order;
    return (name in values ? values[name] : this.base[name]) ?? undefined;
  }

  /** Show the work that the address names, or none. */
  follow() {
    const id = location.hash.slice(1), order = read(PREFIX + id)?.order ?? null;
    if (id === this.id) return;
    const steps = read(`${PREFIX}${id}/steps`, "sessionStorage") ?? { undo: [], redo: [] };
    Object.assign(this, { id, order, steps, base: {}, usual: {}, touched: null });
    this.finish();
    this.#changed(true);
  }

  go(id) {
    location.hash = id;
    this.follow();
  }

  begin(order) {
    const id = freshId();
    write(PREFIX + id, { order: { ...order, seed: order.seed ?? freshSeed() }, when: Date.now() });
    this.go(id);
  }

  /** Change the order. Changes make one step of undo until `finish`. */
  #change(order) {
    if (same(order, this.order)) return;
    if (!this.#before) this.steps = { undo: [...this.steps.undo, this.order].slice(-MOST_STEPS), redo: [] };
    this.#before ??= this.order;
    this.#keep(order);
  }

  #keep(order) {
    // Another tab has changed this work, so this tab's goes on as a piece of its own.
    if (!same(read(PREFIX + this.id)?.order, this.order)) {
      this.id = freshId();
      history.replaceState(null, "", `${location.href.split("#")[0]}#${this.id}`);
    }
    this.order = order;
    write(PREFIX + this.id, { order, when: Date.now() });
    write(`${PREFIX}${this.id}/steps`, this.steps, "sessionStorage");
    this.#changed();
  }

  /** `isAnother` tells that this is other work, or none, and no mere change to it. */
  #changed(isAnother = false) {
    // Truly disabled, these buttons would drop the keyboard's focus as they were used.
    for (const [id, steps] of Object.entries(this.steps)) byId(id).setAttribute("aria-disabled", !steps.length);
    this.dispatchEvent(Object.assign(new Event("change"), { isAnother }));
  }

  /** The order with these values. An empty one leaves its option unset. */
  #with(changes) {
    const values = { ...this.order.values };
    let { seed } = this.order;
    for (const [name, value] of Object.entries(changes)) {
      const isEmpty = (value ?? "").length === 0;
      if (isEmpty ? !(name in this.base) : same(value, this.base[name])) delete values[name];
      else values[name] = isEmpty ? null : value;
      // With its code rubbed out, the puzzle stays the one that was on show.
      if (name === "seed" && isEmpty) {
        const before = this.#before ?? this.order;
        seed = before.values.seed ?? this.base.seed ?? seed;
        delete values.seed;
      }
    }
    return { ...this.order, seed, values };
  }

  type(name, value) {
    if (name !== this.touched) this.finish();
    this.touched = name;
    this.#change(this.#with({ [name]: value }));
  }

  finish() { this.#before = null; }

  /** Set values, and any other parts of the order, in a step of their own. */
  set(changes, parts = {}) {
    this.finish();
    this.touched = Object.keys(changes).at(-1) ?? null;
    this.#change({ ...this.#with(changes), ...parts });
    this.finish();
  }

  /** The value that leaves an option out, even where the preset sets it. */
  nothing(name) { return name in this.usual ? "none" : null; }

  travel(from, to) {
    this.finish();
    const order = this.steps[from].pop();
    if (!order) return;
    this.steps[to].push(this.order);
    this.touched = null;
    this.#keep(order);
  }
}

export const settings = new Settings();

byId("undo").onclick = () => settings.travel("undo", "redo");
byId("redo").onclick = () => settings.travel("redo", "undo");
addEventListener("keydown", (event) => {
  const key = latinKey(event), isTyping = event.target.matches?.("textarea, [type=text], [type=search]");
  if (isTyping || event.altKey || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
  event.preventDefault();
  byId(key === "y" || event.shiftKey ? "redo" : "undo").click();
});
