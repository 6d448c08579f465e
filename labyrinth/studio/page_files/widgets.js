// The input for each sort of option. Each gives its elements, and a `show(value, usual, extra)`.
// `extra` is whatever its `follows` takes from the latest picture.

import { button, capital, h, same, shape, textBox } from "./dom.js";
import { figure } from "./figures.js";
import { job } from "./server.js";
import { settings } from "./settings.js";
import { stages } from "./stages.js";
import { chooseFiles } from "./uploads.js";

const VARIES = "varies", OTHER = "other…";
const languages = new Intl.DisplayNames("en", { type: "language" });

function captionOf({ captions, metavar }, word) {
  if (word === VARIES) return "Varies by page";
  return captions[word] ?? (metavar === "CODE" ? languages.of(word) : capital(String(word).replaceAll("-", " ")));
}

function text(control, ...extras) {
  const input = textBox({ ...control.about, oninput: () => control.type(input.value), onchange: () => settings.finish() });
  return {
    input,
    elements: [input, ...extras],
    show(value = "", usual = control.spec.default ?? "") {
      if (input.value !== value) input.value = value;
      input.placeholder = usual;
    },
  };
}

/** A list. An option that takes any value has its usual ones listed, and a box for any other. */
function select(control, spec = control.spec) {
  const isOpen = spec.sort === "text", choices = spec.choices ?? Object.keys(spec.captions);
  const unset = h("option", { value: "" });
  const options = [...choices, ...isOpen ? [OTHER] : []].map((value) => h("option", { value }, captionOf(spec, value)));
  const other = textBox({ hidden: true, "aria-label": `${control.label}: other`, oninput: () => control.type(other.value) });
  const input = h("select", { ...control.about }, unset, ...options);
  input.onchange = () => {
    other.hidden = input.value !== OTHER;
    if (!other.hidden) other.focus();
    else if (input.value) control.set(spec.sort === "either" ? input.value === "true" : input.value);
    else control.clear();
  };
  return {
    elements: [input, other],
    isShort: !spec.isOfOrder && options.every(({ text: caption }) => caption.length < 20),
    show(value, usual) {
      if (other === document.activeElement) return;
      const isSettled = spec.default || spec.isOfOrder || spec.name in settings.usual;
      const inForce = String(value ?? (isSettled ? usual ?? spec.default ?? "" : ""));
      const isListed = choices.includes(inForce), isOther = isOpen && inForce && !isListed && inForce !== VARIES;
      const automatic = usual === undefined || value !== undefined ? "Automatic" : captionOf(spec, usual);
      unset.textContent = isListed && usual !== VARIES ? "Automatic" : automatic;
      unset.hidden = Boolean(spec.default || spec.isOfOrder);
      [input.value, other.hidden, other.value] = isOther ? [OTHER, false, inForce] : [isListed ? inForce : "", true, ""];
      input.classList.toggle("unset", !input.value);
    },
  };
}

const either = (control) => select(control, { ...control.spec, captions: { true: "Yes", false: "No" } });

const samples = new Map();

/** A small puzzle, drawn once it comes into sight. */
function sample({ kind, ...values }) {
  const picture = h("img", { alt: "" }), key = JSON.stringify([kind, values]);
  const order = { kind, preset: "page", seed: "sample", values: { bare: true, paper: "50x50mm", ...values } };
  new IntersectionObserver(async ([{ isIntersecting }], watcher) => {
    if (!isIntersecting) return;
    watcher.disconnect();
    if (!samples.has(key)) samples.set(key, job("thumbnail", { order }));
    const drawn = await samples.get(key).catch(() => samples.delete(key));
    if (drawn.pictures) picture.src = drawn.pictures[0].url;
  }).observe(picture);
  return picture;
}

/** A picture for each choice. */
function tiles(control, choices, pictureOf, onPick) {
  const radios = choices.map((value) => h("input", { type: "radio", name: control.id, value, onchange: () => onPick(value) }));
  const labels = radios.map((radio) => h("label", {}, radio, pictureOf(radio.value), captionOf(control.spec, radio.value)));
  const varies = h("span", { className: "help" }, "Varies by page. Pick one to use it throughout.");
  return {
    elements: [h("div", { ...control.about, className: "tiles", role: "radiogroup" }, ...labels), varies],
    isShort: false,
    show(value, usual = control.spec.default) {
      for (const radio of radios) radio.checked = radio.value === (value ?? usual);
      varies.hidden = (value ?? usual) !== VARIES;
    },
  };
}

function pictured(control) {
  const { choices, samples: drawn } = control.spec;
  return tiles(control, choices, (choice) => (drawn[choice] ? sample(drawn[choice]) : ""), (choice) => control.set(choice));
}

/** One question that sets other options, of which only one way's may be on. */
function ways(control) {
  const { ways: all, icons } = control.spec, names = Object.values(all).flatMap(Object.keys);
  const isOn = (name) => ![undefined, false, "none"].includes(settings.valueOf(name) ?? settings.usual[name]);
  const isAsked = (name) => isOn(name) || document.activeElement.closest(`[data-option=${name}]`);
  const chosen = () => Object.keys(all).findLast((way) => Object.keys(all[way]).every(isAsked));
  const icon = (way) => {
    const drawing = shape("svg", { class: "icon", viewBox: "0 0 20 20" });
    drawing.append(shape("path", { d: icons[way] }));
    return drawing;
  };
  const pick = (way) => settings.set({ ...Object.fromEntries(names.map((name) => [name, settings.nothing(name)])), ...all[way] });
  const widget = tiles(control, Object.keys(all), icon, pick), inner = h("div", { className: "inner" });
  return {
    ...widget,
    inner,
    elements: [...widget.elements, inner],
    follows: chosen,
    asks: () => Object.keys(all[chosen()]).filter((name) => all[chosen()][name] !== true),
    show: (_, __, way) => widget.show(way),
  };
}

/** A book's length: in pages of puzzles, or in puzzles. */
function count(control) {
  const perPage = () => Number(settings.valueOf("per_page") ?? settings.usual.per_page ?? 1);
  const puzzles = text(control), total = h("span", { className: "help" });
  const pages = textBox({ id: "option-pages", "aria-label": "Pages of puzzles", inputMode: "numeric", onchange: () => settings.finish() });
  pages.oninput = () => control.type(/^\s*\d+\s*$/.test(pages.value) ? String(pages.value * perPage()) : pages.value);
  return {
    elements: [pages, "pages, or", puzzles.input, "puzzles", total],
    isShort: false,
    follows: (told) => [perPage(), told.pages],
    show(value, usual = control.spec.default, [each, inAll]) {
      const inPages = (number) => String(Math.ceil(number / each) || "");
      puzzles.show(value, usual);
      if (pages !== document.activeElement) pages.value = inPages(value);
      pages.placeholder = inPages(usual);
      total.textContent = inAll ? `${inAll} pages in all, with any title and answer pages.` : "";
    },
  };
}

/** Any of the choices, as a list with commas. */
function several(control) {
  const onchange = () => {
    const ticked = boxes.filter((box) => box.checked).map((box) => box.value).join();
    return ticked ? control.set(ticked) : control.clear();
  };
  const boxes = control.spec.choices.map((value) => h("input", { type: "checkbox", value, onchange }));
  const labels = boxes.map((box) => h("label", {}, box, captionOf(control.spec, box.value)));
  return {
    elements: [h("div", { ...control.about, className: "segments", role: "group" }, ...labels)],
    show(value, usual = "") {
      for (const box of boxes) box.checked = (value ?? usual).split(/, ?/).includes(box.value);
    },
  };
}

function toggle(control) {
  const input = h("input", { ...control.about, type: "checkbox", role: "switch" });
  // Off needs saying only where the preset has it on.
  input.onchange = () => control.set(input.checked || (settings.usual[control.name] ? false : null));
  return { elements: [input], show(value, usual) { input.checked = Boolean(value ?? usual); } };
}

/** A text box, and beside it an input of this type that fills it. */
function aided(control, properties, follow) {
  const aid = h("input", { "aria-label": `Pick ${control.label}`, ...properties });
  aid.onchange = () => (control.spec.isList ? control.set([control.value, aid.value].filter(Boolean).join()) : settings.finish());
  if (!control.spec.isList) aid.oninput = () => control.type(aid.value);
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
  const widget = aided(control, { type: "color" }, (typed) => {
    paint.fillStyle = "#ffffff";
    paint.fillStyle = typed; // It keeps the last colour that it understands.
    return paint.fillStyle.startsWith("#") ? paint.fillStyle : "#ffffff";
  });
  return { ...widget, isShort: !control.spec.isList };
}

const share = (control) => aided(control, { type: "range", min: 0, max: 1, step: 0.05 }, (typed) => {
  const [top, bottom] = typed.replace("%", "/100").split("/");
  return top / (bottom ?? 1) || 0;
});

function file(control) {
  const name = h("span", { className: "name" });
  const chip = h("div", { className: "chip" }, name, button("×", () => control.clear(), { className: "remove", "aria-label": `Remove ${control.label}` }));
  const choose = button("", () => chooseFiles(control.takeFiles), { id: control.id, "aria-describedby": `${control.id}-help` });
  return {
    elements: [chip, choose],
    take(taken) {
      // Gates and fields' names belong to one outline. It gives the size, but for a labyrinth's.
      const isAnother = control.name === "boundary" && taken !== control.value;
      const displaced = isAnother ? ["gate", "parcel", "origin", "height", ...settings.order.kind === "walk" ? [] : ["width"]] : [];
      control.store.set({ ...Object.fromEntries(displaced.map((it) => [it, null])), [control.name]: taken });
    },
    show(value, usual) {
      const inForce = value ?? usual;
      chip.hidden = !inForce;
      name.textContent = inForce?.startsWith("saved:") ? "As in the saved design" : inForce?.split("/").at(-1);
      choose.textContent = inForce ? "Change…" : "Choose a file…";
    },
  };
}

/** An option that can be given many times. A blank row is no part of its value. */
function rows(control) {
  const { label, about, spec: { columns, add: addCaption = "Add one" } } = control, list = h("div", { className: "rows" });
  const typed = () => [...list.children].map((row) => [...row.querySelectorAll("input")].map((box) => box.value))
    .filter((row) => row.some(Boolean));
  const add = button(addCaption, () => addRow([]).querySelector("input").focus());

  function addRow(values) {
    const boxes = columns.map((column, i) => textBox({
      value: values[i] ?? "", "aria-label": `${label}: ${column.toLowerCase()}`,
      oninput: () => control.type(typed()), onchange: () => settings.finish(),
    }));
    const remove = () => {
      row.remove();
      if (typed().length) control.set(typed());
      else control.clear();
      add.focus();
    };
    const row = h("div", { className: "row" }, ...boxes, button("×", remove, { className: "remove", "aria-label": `Remove from ${label}` }));
    return list.appendChild(row);
  }

  const headings = columns.length > 1 && h("div", { className: "columns", "aria-hidden": true },
    ...columns.map((column) => h("span", {}, column.toLowerCase())));
  return {
    elements: [h("div", { ...about, className: "table", role: "group" }, headings, list, add)],
    show(value, usual = []) {
      if (same(value ?? usual, typed())) return;
      list.replaceChildren();
      for (const row of value ?? usual) addRow(row);
    },
  };
}

const WIDGETS = { text, choice: select, either, several, switch: toggle, colour, share, file, figure, rows, ways, stages };

export function widgetFor(control) {
  const { name, sort, samples: drawn, captions } = control.spec;
  if (name === "count") return count(control);
  if (drawn) return pictured(control);
  return (sort === "text" && Object.keys(captions).length ? select : WIDGETS[sort])(control);
}
