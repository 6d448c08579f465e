// The user's settings: one order for each starting point, saved as it changes, with undo.

import { given, notify } from "./dom.js";

const OPENED = "opened";

/** Long enough that no solver can guess it. */
export const freshSeed = () =>
  [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

export const seeded = (order, seed = freshSeed()) => ({ ...order, values: { seed, ...order.values } });

class Settings extends EventTarget {
  work = new Work("studio", {
    onChange: () => this.dispatchEvent(new Event("change")),
    onRefusal: () => notify("This browser keeps nothing, so a reload will lose your settings."),
  });

  /** The option that the user changed last, which is the likeliest cause of an error. */
  touched = null;

  get start() { return this.work.get("start"); }
  get order() { return this.work.get(`order/${this.start}`); }
  get about() { return given.starts[this.start]; }

  begin(start, order) {
    this.touched = null;
    this.work.commit({ start, [`order/${start}`]: order });
  }

  /** Go to a starting point, as it was left. */
  resume(start) { this.begin(start, this.work.get(`order/${start}`) ?? seeded(given.starts[start].order)); }
  open(order) { this.begin(OPENED, seeded(order)); }
  reset() { this.begin(this.start, seeded(this.about?.order ?? { ...this.order, values: {} })); }
  amend(fields) { this.begin(this.start, { ...this.order, ...fields }); }

  /** Changes make one step of undo until `finish`. An empty value leaves the option unset. */
  type(name, value) {
    const { order } = this, values = { ...order.values, [name]: value };
    if (value === undefined || value.length === 0) delete values[name];
    if (name !== this.touched) this.finish();
    this.touched = name;
    this.work.change({ [`order/${this.start}`]: { ...order, values } });
  }

  /** Without a seed, the download would be another puzzle than the picture. */
  finish() {
    if (this.order && !("seed" in this.order.values)) this.work.change({ [`order/${this.start}`]: seeded(this.order) });
    this.work.finish();
  }

  set(name, value) {
    this.finish();
    this.type(name, value);
    this.finish();
  }
}

export const settings = new Settings();
