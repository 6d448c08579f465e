// The input for each sort of option. Each gives its elements, and a `show(value, usual)`.

import { button, capital, h, same } from "./dom.js";
import { pickFigure } from "./figures.js";
import { settings } from "./settings.js";
import { chooseFiles } from "./uploads.js";

const languages = new Intl.DisplayNames("en", { type: "language" });

function textBox(properties) {
  const onchange = () => settings.finish();
  return h("input", { type: "text", autocomplete: "off", spellcheck: false, onchange, ...properties });
}

function text({ name, id, choices = [], about, spec }, ...extras) {
  const input = textBox({ ...about, oninput: () => settings.type(name, input.value) });
  const list = choices.length && h("datalist", { id: `${id}-list` }, ...choices.map((value) => h("option", { value })));
  if (list) input.setAttribute("list", list.id);
  return {
    elements: [input, list, ...extras],
    show(value = "", usual = spec.default ?? "") {
      if (input.value !== value) input.value = value;
      input.placeholder = usual;
    },
  };
}

function select({ name, about }, captions, toValue) {
  const unset = h("option", { value: "" }), rule = h("hr");
  const options = Object.entries(captions).map(([value, caption]) => h("option", { value }, caption));
  const input = h("select", { ...about, onchange: () => settings.set(name, toValue(input.value)) }, unset, rule, ...options);
  return {
    elements: [input],
    show(value = "", usual = null) {
      unset.textContent = usual === null ? "Automatic" : captions[usual] ?? usual;
      input.value = value;
      input.classList.toggle("unset", value === "");
    },
  };
}

function choice(control) {
  const { choices, metavar, default: usualChoice } = control.spec;
  const caption = (word) => (metavar === "CODE" ? languages.of(word) : capital(word));
  const widget = select(control, Object.fromEntries(choices.map((word) => [word, caption(word)])), String);
  return { ...widget, show: (value, usual = usualChoice) => widget.show(value, usual) };
}

const either = (control) => select(control, { true: "Yes", false: "No" }, (word) => (word ? word === "true" : undefined));

/** Any of the choices, as a list with commas. */
function several({ name, choices, about }) {
  const onchange = () => settings.set(name, boxes.filter((box) => box.checked).map((box) => box.value).join());
  const boxes = choices.map((value) => h("input", { type: "checkbox", value, onchange }));
  const labels = boxes.map((box) => h("label", {}, box, capital(box.value)));
  return {
    elements: [h("div", { ...about, className: "segments", role: "group" }, ...labels)],
    show(value, usual = "") {
      for (const box of boxes) box.checked = (value ?? usual).split(/, ?/).includes(box.value);
    },
  };
}

function toggle({ name, about }) {
  let isUsuallyOn = false;
  const onchange = () => settings.set(name, input.checked === isUsuallyOn ? undefined : input.checked);
  const input = h("input", { ...about, type: "checkbox", role: "switch", onchange });
  return {
    elements: [input],
    show(value, usual) {
      isUsuallyOn = usual === true;
      input.checked = value ?? isUsuallyOn;
    },
  };
}

/** A text box, and beside it an input of this type that fills it. */
function aided(control, properties, follow) {
  const aid = h("input", { "aria-label": `Pick ${control.label}`, ...properties });
  aid.onchange = () => (control.spec.isList ? control.take(aid.value) : settings.finish());
  if (!control.spec.isList) aid.oninput = () => settings.type(control.name, aid.value);
  const widget = text(control, aid);
  return {
    ...widget,
    show(value, usual = control.spec.default ?? "") {
      widget.show(value, usual);
      aid.value = follow(value ?? usual);
    },
  };
}

function colour(control) {
  const paint = document.createElement("canvas").getContext("2d");
  return aided(control, { type: "color" }, (typed) => {
    paint.fillStyle = "#ffffff";
    paint.fillStyle = typed; // It keeps the last colour that it understands.
    return paint.fillStyle.startsWith("#") ? paint.fillStyle : "#ffffff";
  });
}

const share = (control) => aided(control, { type: "range", min: 0, max: 1, step: 0.05 }, (typed) => {
  const [top, bottom] = typed.replace("%", "/100").split("/");
  return top / (bottom ?? 1) || 0;
});

const picker = (control, onclick) => text(control, button("Choose…", onclick, { "aria-label": `Choose ${control.label}` }));
const file = (control) => picker(control, () => chooseFiles(control.takeFiles));
const figure = (control) => picker(control, () => pickFigure(control.take, control.takeFiles));

/** An option that can be given many times. A blank row is no part of its value. */
function rows({ name, label, about, spec: { columns } }) {
  const list = h("div", { className: "rows" });
  const typed = () => [...list.children].map((row) => [...row.querySelectorAll("input")].map((box) => box.value))
    .filter((row) => row.some(Boolean));
  const add = button(`Add ${label.toLowerCase()}`, () => addRow([]).querySelector("input").focus());

  function addRow(values) {
    const oninput = () => settings.type(name, typed());
    const boxes = columns.map((column, i) => textBox({
      value: values[i] ?? "", placeholder: column.toLowerCase(), oninput, "aria-label": `${label}: ${column.toLowerCase()}`,
    }));
    const remove = () => {
      row.remove();
      settings.set(name, typed());
      add.focus();
    };
    const row = h("div", { className: "row" }, ...boxes, button("×", remove, { className: "", "aria-label": `Remove ${label}` }));
    return list.appendChild(row);
  }

  const headings = columns.length > 1 && h("div", { className: "columns", "aria-hidden": true },
    ...columns.map((column) => h("span", {}, column.toLowerCase())));
  return {
    elements: [h("div", { ...about, className: "table", role: "group" }, headings, list, add)],
    show(value = []) {
      if (same(value, typed())) return;
      list.replaceChildren();
      for (const row of value) addRow(row);
    },
  };
}

export const WIDGETS = { text, choice, either, several, switch: toggle, colour, share, file, figure, rows };
