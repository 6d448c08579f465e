// One option on the page: its label, its input, its help, and what is wrong with it.

import { button, capital, h, same } from "./dom.js";
import { settings } from "./settings.js";
import { hand } from "./uploads.js";
import { widgetFor } from "./widgets.js";

const SHORT = ["LENGTH", "N", "N|all", "X", "P", "DEGREES", "COLSxROWS", "ROW,COL"];

export class Control {
  /** A control keeps its value in `store`, which is the settings unless it is part of another. */
  constructor(spec, store = settings, prefix = "option") {
    const { name, label, sort, help, metavar } = spec, id = `${prefix}-${name}`;
    Object.assign(this, { spec, store, name, id, label });
    this.about = { id, "aria-labelledby": `${id}-label`, "aria-describedby": `${id}-said ${id}-help` };
    this.widget = widgetFor(this);
    this.said = h("p", { id: `${id}-said`, role: "alert" });
    const isShort = this.widget.isShort ?? spec.isShort ?? SHORT.includes(metavar);
    this.element = h("div", { className: `control is-${sort} ${isShort ? "short" : ""}`, "data-option": name },
      h("label", { id: `${id}-label`, htmlFor: id }, label),
      h("div", { className: "row" }, ...this.widget.elements),
      this.said,
      h("p", { id: `${id}-help`, className: "help" }, help));
    this.element.control = this;
  }

  get takesFiles() { return ["file", "figure"].includes(this.spec.sort); }
  get value() { return this.spec.isOfOrder ? settings.order[this.name] : this.store.valueOf(this.name); }

  type(value) { this.store.type(this.name, value); }
  clear() { this.set(this.store.nothing(this.name)); }

  set(value) {
    if (this.spec.isOfOrder) settings.set({}, { [this.name]: value });
    else this.store.set({ [this.name]: value });
  }

  /** Use a file or a figure. */
  take = (name) => this.widget.take(name);

  takeFiles = async (files) => {
    try {
      const handed = await hand(files), whole = handed.filter(({ sort }) => sort !== "part");
      for (const { name } of whole.length ? whole : handed) this.take(name);
    } catch (error) {
      this.say(error.message, "fault");
    }
  };

  /** `usual` is what applies while the control is left alone. */
  show(usual, extra) {
    const state = this.value === "none" && this.spec.metavar !== "TEXT" ? [undefined, undefined, extra] : [this.value, usual, extra];
    if (!same(state, this.state)) this.widget.show(...state);
    this.state = state;
  }

  /** Whether every one of these words is in its name, its help or its choices. */
  matches(words) {
    const { name, label, help, choices = [], captions } = this.spec;
    const known = [name.replaceAll("_", " "), label, help, ...choices, ...Object.values(captions)].join(" ").toLowerCase();
    return words.every((word) => known.includes(word));
  }

  say(message, className = "") {
    const own = `“${this.label}”: `, text = message.startsWith(own) ? capital(message.slice(own.length)) : message;
    [this.said.textContent, this.said.className] = [text, className];
    this.element.classList.toggle("wrong", className === "fault");
    this.element.querySelector(`#${this.id}`).ariaInvalid = className === "fault";
  }
}

/** A button for each remedy that a message has. One about a hunt's stage changes that stage. */
export const remedyButtons = ({ message = "", remedies = [] }) => remedies.map(({ label, values }) => button(label, () => {
  const typed = (name, value) => {
    if (value === null || typeof value === "boolean") return value;
    return document.querySelector(`[data-option=${name}]`)?.control.spec.isRepeated ? [[value]] : String(value);
  };
  const changes = {}, number = /^Stage (\d+)/.exec(message)?.[1];
  const stages = number && structuredClone(settings.valueOf("stage")), stage = stages?.[number - 1];
  for (const [name, value] of Object.entries(values)) {
    const isOfStage = stage && (name in stage || settings.about.ofStage.join(" ").split(" ").includes(name));
    if (isOfStage) [stage[name], changes.stage] = [typed(name, value) ?? undefined, stages];
    else changes[name] = typed(name, value);
  }
  settings.set(changes);
}));

/** The control that an error is most likely about, if any. */
export function blamed({ message, about = [] }, controls) {
  const named = about.map((name) => controls.find((control) => control.name === name)).filter(Boolean);
  if (named[0] && message.startsWith(`“${named[0].label}”: `)) return named[0];
  const byFile = controls.find(({ takesFiles, value }) => takesFiles && value && message.includes(String(value).split("@")[0]));
  const touched = controls.find(({ name }) => name === settings.touched);
  return byFile ?? touched ?? named.find(({ value }) => value !== undefined) ?? named[0];
}
