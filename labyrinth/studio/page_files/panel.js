// The settings beside the picture: those that the job needs first, and the rest under More.

import { blamed, Control } from "./control.js";
import { h, same } from "./dom.js";
import { settings } from "./settings.js";

const MOST_FIRST = 8;

const search = byId("search");
let described = null, shown = {}, controls = [], sections = [], onReady = () => {};

export const controlFor = (name) => controls.find((control) => control.name === name);

/** Resolves once the controls are those of the open work. */
export const ready = () => new Promise((resolve) => {
  onReady = resolve;
  if (described) resolve();
});

export function leave() {
  [described, shown, controls, search.value, byId("rest").open] = [null, {}, [], "", false];
  for (const id of ["first", "sections"]) byId(id).replaceChildren();
  byId("settings").scrollTop = 0;
}

/** Take the server's description of the controls that apply. */
export function describe(panel) {
  Object.assign(settings, { base: panel.base, usual: panel.usual });
  if (!same(described?.sections, panel.sections)) {
    const kept = controls, control = (spec) => kept.find((old) => same(old.spec, spec)) ?? new Control(spec);
    sections = Object.entries(panel.sections).map(([heading, specs]) =>
      ({ members: specs.map(control), grid: h("div", { className: "controls" }), heading: h("h2", {}, heading) }));
    controls = sections.flatMap(({ members }) => members);
    shown = {};
  }
  described = panel;
  show();
  onReady();
}

/** Elements that are already in place stay there, and so keep the focus. */
function fill(parent, elements) {
  for (const child of [...parent.children]) if (!elements.includes(child)) child.remove();
  for (const [n, element] of elements.entries()) if (parent.children[n] !== element) parent.insertBefore(element, parent.children[n] ?? null);
}

export function show() {
  if (!described) return;
  const { values } = settings.order, idle = [...described.idle, ...shown.idle ?? []];
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const applies = ({ name, element }) => !idle.includes(name) || values[name] || element.matches(".wrong, :focus-within");
  for (const control of controls) {
    control.show(shown.found?.[control.name] ?? described.usual[control.name], control.widget.follows?.(shown, described));
  }
  const first = settings.about.first.split(" ").map(controlFor).filter((it) => it && applies(it)).slice(0, MOST_FIRST);
  // The way that is chosen asks its own question, such as the width of a roll.
  const inner = first.flatMap(({ widget }) => {
    const asked = widget.asks?.().map(controlFor).filter(Boolean) ?? [];
    if (widget.inner) fill(widget.inner, asked.map(({ element }) => element));
    return asked;
  });
  fill(byId("first"), first.map(({ element }) => element));
  const rest = controls.filter((it) => !first.includes(it) && !inner.includes(it) && (words.length ? it.matches(words) : applies(it)));
  for (const { members, grid } of sections) fill(grid, members.filter((it) => rest.includes(it)).map(({ element }) => element));
  fill(byId("sections"), sections.filter(({ grid }) => grid.childElementCount).flatMap(({ heading, grid }) => [heading, grid]));
  const above = words.length ? first.filter((it) => it.matches(words)).map(({ label }) => `“${label}”`) : [];
  byId("unfound").textContent = above.length ? `Above: ${above.join(", ")}.` : rest.length ? "" : "No setting here has those words.";
  const changed = controls.filter((it) => it.name in values && it.name !== "seed" && !first.includes(it) && !inner.includes(it));
  byId("rest").firstElementChild.dataset.changed = changed.length ? `${changed.length} changed` : "";
}

/** After a good picture: show what open options came to, and hide what does nothing. */
export function settle(told) {
  shown = told;
  for (const control of controls) control.say("");
  show();
}

/** Mark the control that an error is about. */
export function fault(error) {
  const cause = blamed(error, controls), isOwn = cause && error.message.startsWith(`“${cause.label}”: `);
  for (const control of controls) control.say(...(control === cause ? [isOwn ? error.message : "", "fault"] : [""]));
  show();
  if (cause?.element.closest("#rest")) byId("rest").open = true;
  cause?.element.scrollIntoView({ block: "nearest" });
}

search.oninput = show;
byId("rest").ontoggle = () => {
  if (byId("rest").open && byId("rest").matches(":has(summary:focus)")) byId("rest").scrollIntoView({ block: "start" });
};
