// Named values that are saved as they change, shared with other tabs, and can be undone.
//
// Each value is an item of local storage, so tabs overwrite only what they both change. So is the
// history: a step in it holds the values that taking the step puts back.

class Work {
  static MOST_STEPS = 200;
  static MOST_HISTORY_CHARACTERS = 500_000; // Browsers give a site about ten times this.

  /** `onChange` hears of every change, from this tab or another. Without storage, all else works. */
  constructor(name, { onChange, onRefusal }) {
    Object.assign(this, { prefix: `labyrinth/${name}/`, values: new Map(), onChange, onRefusal });
    this.step = null; // The open one, which further changes join.
    this.load();
    this.attempt(() => {
      localStorage.setItem(this.prefix, "null");
      localStorage.removeItem(this.prefix);
    });
    addEventListener("storage", ({ key, newValue }) => {
      if (!key?.startsWith(this.prefix)) return;
      this.read(key, newValue);
      if (key === `${this.prefix}history`) this.finish();
      this.changed();
    });
    addEventListener("pageshow", ({ persisted }) => {
      if (!persisted || this.refused) return;
      this.load(); // A page that was set aside has heard nothing.
      this.changed();
    });
    addEventListener("keydown", (event) => this.press(event));
    byId("undo").onclick = () => this.undo();
    byId("redo").onclick = () => this.redo();
    this.showButtons();
  }

  get(name) { return this.values.get(name) ?? null; }
  names(start) { return [...this.values.keys()].filter((name) => name.startsWith(start)).sort(); }

  /** A name that no other tab will choose. Such names sort by age. */
  newName(start) { return `${start}/${Date.now().toString(36)}${Math.random().toString(36).slice(2, 6)}`; }

  get history() {
    const { undo, redo } = this.get("history") ?? {};
    return Array.isArray(undo) && Array.isArray(redo) ? { undo, redo } : { undo: [], redo: [] };
  }

  /** Set values for good. Null removes one. */
  keep(values) {
    for (const [name, value] of Object.entries(values)) this.write(name, value);
    this.changed();
  }

  /** Set values, as part of one step with all others until `finish`. */
  change(values) {
    const differs = (name) => JSON.stringify(values[name]) !== JSON.stringify(this.get(name));
    const names = Object.keys(values).filter(differs);
    if (!names.length) return;
    if (!this.step) [this.step, this.before] = [{}, this.history];
    const fresh = names.filter((name) => !(name in this.step));
    for (const name of fresh) this.step[name] = this.get(name);
    if (fresh.length) this.record([...this.before.undo, this.step], []);
    this.keep(values);
  }

  finish() { this.step = null; }

  /** Set values in a step of their own. */
  commit(values) {
    this.finish();
    this.change(values);
    this.finish();
  }

  /** Take back the open step as if it had never been. */
  abandon() {
    if (this.step) this.keep({ ...this.step, history: this.before });
    this.finish();
  }

  /** Remove every value, and the history too. */
  reset() {
    this.finish();
    this.keep(Object.fromEntries(this.names("").map((name) => [name, null])));
  }

  undo() { this.travel("undo", "redo"); }
  redo() { this.travel("redo", "undo"); }

  travel(from, to) {
    this.finish();
    const { history } = this, step = history[from].at(-1);
    if (!step) return;
    history[from] = history[from].slice(0, -1);
    history[to] = [...history[to], Object.fromEntries(Object.keys(step).map((name) => [name, this.get(name)]))];
    this.record(history.undo, history.redo);
    this.keep(step);
  }

  record(undo, redo) {
    let room = Work.MOST_HISTORY_CHARACTERS;
    const fits = (step, age) => {
      room -= JSON.stringify(step).length;
      return age === 0 || (age < Work.MOST_STEPS && room > 0);
    };
    this.write("history", { undo: [...undo].reverse().filter(fits).reverse(), redo });
  }

  press(event) {
    const key = latinKey(event), typing = event.target.matches?.("textarea, [type=text]");
    if (typing || event.altKey || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) this.redo();
    else this.undo();
  }

  changed() {
    this.showButtons();
    this.onChange();
  }

  showButtons() {
    // Truly disabled, these buttons would drop the keyboard's focus as they were used.
    for (const [id, steps] of Object.entries(this.history)) byId(id).setAttribute("aria-disabled", !steps.length);
  }

  load() {
    this.values.clear();
    this.attempt(() => {
      for (const key of Object.keys(localStorage)) {
        if (key.startsWith(this.prefix)) this.read(key, localStorage.getItem(key));
      }
    });
  }

  read(key, json) {
    try {
      this.hold(key.slice(this.prefix.length), JSON.parse(json));
    } catch {
      // One damaged item must not cost the others.
    }
  }

  hold(name, value) {
    if (value === null) this.values.delete(name);
    else this.values.set(name, value);
  }

  write(name, value) {
    this.hold(name, value);
    this.attempt(() => {
      if (value === null) localStorage.removeItem(this.prefix + name);
      else localStorage.setItem(this.prefix + name, JSON.stringify(value));
    });
  }

  attempt(action) {
    try {
      action();
    } catch {
      this.refused = true;
      this.onRefusal();
    }
  }
}
