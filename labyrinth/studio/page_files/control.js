// One option on the page: its label, its input, its help, and what is wrong with it.

import { capital, h, same } from "./dom.js";
import { settings } from "./settings.js";
import { hand } from "./uploads.js";
import { WIDGETS } from "./widgets.js";

const SHORT = ["LENGTH", "N", "N|all", "X", "P", "DEGREES", "COLSxROWS", "ROW,COL"];

export class Control {
  constructor(spec) {
    const { name, sort, help, limits, metavar, choices } = spec, id = `option-${name}`;
    Object.assign(this, { spec, name, id, choices, label: capital(name.replaceAll("_", " ")) });
    this.flag = `--${name.replaceAll("_", "-")}`;
    this.about = { id, "aria-labelledby": `${id}-label`, "aria-describedby": `${id}-said ${id}-help` };
    const isShort = SHORT.includes(metavar) || (sort === "choice" && choices.every((word) => word.length < 10));
    this.widget = WIDGETS[sort](this);
    this.said = h("p", { id: `${id}-said`, role: "alert" });
    this.element = h("div", { className: `control ${sort} ${isShort ? "short" : ""}`, "data-option": name },
      h("label", { id: `${id}-label`, htmlFor: id }, this.label),
      h("div", { className: "row" }, ...this.widget.elements),
      this.said,
      h("p", { id: `${id}-help`, className: "help" }, help, limits && h("span", { className: "limits" }, ` ${capital(limits)}.`)));
  }

  get takesFiles() { return ["file", "figure"].includes(this.spec.sort); }

  /** Set the value, or add to it if it is a list. */
  take = (value) => {
    const before = this.spec.isList && settings.order.values[this.name];
    settings.set(this.name, before ? `${before},${value}` : value);
  };

  takeFiles = async (files) => {
    try {
      const uses = [];
      for (const file of files) uses.push(await hand(file));
      // A shapefile's projection goes with it, and is not named.
      for (const file of files.filter((_, i) => uses[i])) this.take(file.name);
    } catch (error) {
      this.say(error.message, "fault");
    }
  };

  show(usual) {
    const state = [settings.order.values[this.name], usual];
    if (!same(state, this.state)) this.widget.show(...state);
    this.state = state;
  }

  say(message, className = "") {
    const text = message.startsWith(`${this.flag}: `) ? capital(message.slice(this.flag.length + 2)) : message;
    if (this.said.textContent === text) return;
    this.said.textContent = text;
    this.said.className = className;
    this.element.querySelector(`#${this.id}`).ariaInvalid = className === "fault";
    if (className !== "fault") return;
    this.element.hidden = false;
    this.element.closest("details")?.setAttribute("open", "");
    this.said.scrollIntoView({ block: "nearest" });
  }
}

/** The controls whose flags a message names, in the order in which it does. */
export function namedIn(message, controls) {
  const flags = message.match(/--[a-z-]*[a-z]/g) ?? [];
  return flags.map((flag) => controls.find((control) => control.flag === flag)).filter(Boolean);
}

/** The control that an error is most likely about, if any. */
export function blamed(message, controls) {
  const named = namedIn(message, controls), { values } = settings.order;
  if (named[0] && message.startsWith(`${named[0].flag}: `)) return named[0];
  const byFile = controls.find(({ takesFiles, name }) => takesFiles && values[name] && message.includes(values[name]));
  const touched = controls.find(({ name }) => name === settings.touched);
  const mentioned = controls.find(({ name }) => name in values && message.toLowerCase().includes(`${name} `));
  return byFile ?? touched ?? named.find(({ name }) => name in values) ?? mentioned ?? named[0];
}
