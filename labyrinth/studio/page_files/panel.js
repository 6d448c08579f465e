// The settings beside the picture: a few first, and the rest in folds.

import { blamed, Control, namedIn } from "./control.js";
import { h, same, segments } from "./dom.js";
import { settings } from "./settings.js";

const FIRST_OF_A_FILE = "layout title count difficulty width height paper style ink".split(" ");

const kinds = h("div", { id: "kinds", className: "segments", role: "radiogroup", "aria-label": "Kind of puzzle" });
const presets = h("select", { id: "presets", onchange: () => settings.amend({ preset: presets.value }) });
const presetHelp = h("p", { className: "help" });
const presetControl = h("div", { className: "control" }, h("label", { htmlFor: "presets" }, "Preset"), presets, presetHelp);

let described = null, built = null, idle = [];

export let controls = [];

export const controlFor = (name) => controls.find((control) => control.name === name);

/** Take the server's description of the controls that apply. */
export function describe(panel) {
  described = panel;
  const first = settings.about?.first ?? FIRST_OF_A_FILE;
  if (!same(built, [panel.sections, first])) build(panel.sections, first);
  show();
}

function build(sections, first) {
  built = [sections, first];
  idle = [];
  const focused = document.activeElement, wereOpen = [...byId("folds").querySelectorAll("[open] summary")].map((it) => it.textContent);
  const kept = controls, control = (spec) => kept.find((old) => same(old.spec, spec)) ?? new Control(spec);
  controls = Object.values(sections).flat().map(control);
  const elements = (names) => names.map((name) => controlFor(name)?.element).filter(Boolean);
  byId("first").replaceChildren(kinds, ...elements(first), presetControl);
  const folds = Object.entries(sections).map(([heading, specs]) => {
    const rest = elements(specs.map(({ name }) => name).filter((name) => !first.includes(name)));
    return rest.length && h("details", { open: wereOpen.includes(heading) },
      h("summary", {}, heading), h("div", { className: "controls" }, ...rest));
  });
  byId("folds").replaceChildren(...folds.filter(Boolean));
  focused?.focus();
}

export function show() {
  if (!described) return;
  const { kind, preset, values } = settings.order;
  segments(kinds, described.kinds, kind, (picked) => settings.amend({ kind: picked }));
  const names = [...new Set([...Object.keys(described.presets), preset])].filter(Boolean);
  if (!same(names, [...presets.options].map(({ value }) => value))) presets.replaceChildren(...names.map((value) => h("option", { value }, value)));
  [presets.value, presetHelp.textContent, presetControl.hidden] = [preset, described.presets[preset] ?? "", !preset];
  for (const control of controls) {
    control.show(described.usual[control.name]);
    control.element.hidden = idle.includes(control.name) && !(control.name in values) && !control.element.matches(":focus-within");
  }
  for (const fold of byId("folds").children) {
    const changed = [...fold.querySelectorAll("[data-option]")].filter(({ dataset: { option } }) => option in values && option !== "seed");
    fold.firstChild.dataset.changed = changed.length ? `${changed.length} set` : "";
  }
}

/** After a good picture: hide what does nothing, and put warnings by their controls. Gives the rest. */
export function settle(idleNames, warnings) {
  idle = idleNames;
  show();
  for (const control of controls) control.say("");
  return warnings.filter((warning) => {
    const [control] = warning.startsWith("--") ? namedIn(warning, controls) : [];
    control?.say(warning, "warning");
    return !control;
  });
}

/** Put an error by its control, and say whether it has one. */
export function fault(message) {
  const cause = blamed(message, controls);
  for (const control of controls) control.say(...(control === cause ? [message, "fault"] : [""]));
  return Boolean(cause);
}
