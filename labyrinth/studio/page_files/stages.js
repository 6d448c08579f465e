// A hunt's stages: a tab for each, and the controls of the one that is chosen.

import { Control } from "./control.js";
import { button, h, segments } from "./dom.js";
import { settings } from "./settings.js";

export function stages(control) {
  let all = [], chosen = 0, controls = [];
  const tabs = h("div", { ...control.about, className: "segments", role: "radiogroup" });
  const [first, rest] = [0, 1].map(() => h("div", { className: "controls" }));

  const changed = (values) => {
    const stage = { ...all[chosen], ...values };
    if (stage.kind === "maze") for (const name of ["message", "paths"]) delete stage[name];
    return all.with(chosen, Object.fromEntries(Object.entries(stage).filter(([, value]) => (value ?? "").length !== 0)));
  };
  const store = {
    valueOf: (name) => all[chosen]?.[name],
    type: (name, value) => control.type(changed({ [name]: value })),
    set: (values) => control.set(changed(values)),
    nothing: () => null,
  };

  function show() {
    chosen = Math.min(chosen, all.length - 1);
    segments(tabs, all.map((_, n) => String(n + 1)), String(chosen + 1), (number) => {
      chosen = number - 1;
      show();
    });
    [tabs.hidden, remove.hidden] = [false, all.length < 2];
    for (const it of controls) {
      it.show(it.name === "title" ? undefined : settings.valueOf(it.name));
      it.element.hidden = all[chosen].kind === "maze" && ["message", "paths"].includes(it.name);
    }
  }

  const add = button("Add a stage", () => {
    chosen = all.length;
    control.set([...all, {}]);
  });
  const remove = button("Remove this stage", () => control.set(all.toSpliced(chosen, 1)), { className: "link" });
  return {
    elements: [tabs, add, h("div", { className: "stage" }, first, h("details", {}, h("summary", {}, "More for this stage"), rest, remove))],
    follows: (_, panel) => panel.ofStage,
    show(value, _, specs) {
      all = value;
      if (!controls.length) {
        const groups = settings.about.ofStage.map((names) => names.split(" ")
          .map((name) => new Control({ ...specs.find((spec) => spec.name === name), ...name === "title" && { label: "Title" } }, store, "stage")));
        first.append(...groups[0].map(({ element }) => element));
        rest.append(...groups[1].map(({ element }) => element));
        controls = groups.flat();
      }
      show();
    },
  };
}
