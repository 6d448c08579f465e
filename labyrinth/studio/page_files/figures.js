// Figures: picking one by sight, and the control that lists those in use.

import { button, h, notify, same, textBox } from "./dom.js";
import { job, Latest } from "./server.js";
import { settings } from "./settings.js";
import { addressOf, chooseFiles } from "./uploads.js";

const WORDS = "text:";
const FAVOURITES = `heart star circle dog cat fish horse dove frog dragon tree house rocket tractor crown gift snowman ghost bell
  bone carrot apple-whole moon anchor 🐘 🐰 🦕 🐶 🐱 🦊 🐻 🐼 🦁 🐢 🐳 🦋 🐝 🦄 🎃 🎄 🎂 🎁 🌻 🍎 🥕 🦴 🚜 🚀 🏰 ⚽ 🌈 ⭐`.split(/\s+/);
const QUICK_SHAPES = ["heart", "star", "circle", "cat"];
// Where a figure lies, in percent, until it is dragged elsewhere.
const PLACES = {
  picture: [[74, 4, 20, 14], [6, 4, 20, 14], [74, 72, 20, 14], [6, 72, 20, 14]],
  words: [[15, 88, 70, 7], [28, 5, 44, 7], [15, 80, 70, 7]],
  middle: [20, 20, 60, 60],
};

const dialog = byId("figures"), search = byId("figure-search"), words = byId("figure-words"), latest = new Latest();
const known = new Map();
let onPick;

/** A figure, and its box if it has one. */
export function split(item) {
  const [, source, box] = /^(.*?)(?:@([\d.]+(?:,[\d.]+){3}))?$/s.exec(item);
  return [source, box?.split(",").map(Number)];
}

export const joined = (source, box) => (box ? `${source}@${box.map((share) => +share.toFixed(1))}` : source);

export function itemsOf({ isList, isRepeated }, value) {
  if (!value || value === "none") return [];
  if (Array.isArray(value)) return value.flat();
  return isList && !isRepeated ? value.split(/, ?/) : [value];
}

export const valueFor = ({ isRepeated }, items) => (isRepeated ? items.map((item) => [item]) : items.join());

const drawing = ({ url, glyph }) => (url ? h("img", { src: url, alt: "" }) : h("span", { className: "glyph", "aria-hidden": true }, glyph));

/** A small picture of a built-in or uploaded figure, filled in when it is known. */
function likeness(source) {
  const holder = h("span", { className: "likeness" });
  const find = async () => (/\.\w+$/.test(source) ? { url: !source.endsWith(".pdf") && await addressOf(source) }
    : (await job("figures", { words: [source], is_search: false })).figures[0]);
  if (!known.has(source)) known.set(source, find().catch(() => null));
  known.get(source).then((found) => found && holder.append(drawing(found)));
  return holder;
}

function pick(source) {
  dialog.close();
  onPick(source);
}

/** On Enter, words that name no figure are taken as letters. */
function look(isEntered = false) {
  const typed = search.value.trim();
  words.hidden = !typed;
  words.textContent = `Use the letters “${typed}”`;
  latest.run(async (signal) => {
    const { figures } = await job("figures", { words: typed ? [typed] : FAVOURITES, is_search: Boolean(typed) }, signal);
    if (isEntered && !figures.length && dialog.open) return words.click();
    const tile = (found) => h("button", { type: "button", value: found.value, onclick: () => pick(found.value) },
      drawing(found), h("small", {}, found.name.replaceAll("-", " ")));
    byId("silhouettes").replaceChildren(...figures.map(tile));
  }, (error) => notify(error.message));
}

search.oninput = () => look();
search.onkeydown = ({ key, isComposing }) => {
  if (key === "Enter" && !isComposing) look(true);
};
words.onclick = () => pick(WORDS + search.value.trim());

function pickFigure(title, control) {
  onPick = control.take;
  [byId("figures-title").textContent, search.value] = [title, ""];
  byId("figure-upload").onclick = () => chooseFiles((files) => {
    dialog.close();
    control.takeFiles(files);
  });
  dialog.showModal();
  look();
}

/** The widget. */
export function figure(control) {
  const { spec, name, label } = control, list = h("div", { className: "chips" }), isArt = name === "art";
  let items = [], firstOfPair = null;

  function put(changed) {
    const isEmpty = changed.length < (name === "icons" ? 2 : 1);
    return isEmpty ? control.clear() : control.set(valueFor(spec, changed));
  }

  function take(source) {
    const own = items.filter((item) => item !== "varies");
    if (name !== "icons") {
      if (!spec.isRepeated) return put([joined(source, split(own[0] ?? "")[1])]);
      const places = source.startsWith(WORDS) ? PLACES.words : PLACES.picture;
      const free = places.find((box) => !own.some((item) => same(split(item)[1], box))) ?? PLACES.middle;
      return put([...own, joined(source, isArt || own.length ? free : null)]);
    }
    if (own.length) return put(own.toSpliced(-1, 0, source));
    if (firstOfPair) return put([firstOfPair, source]);
    firstOfPair = source;
    return pickFigure("Now pick the goal", control);
  }

  function chip(item, n) {
    const [source, box] = split(item), caption = { varies: "Varies by page" }[source] ?? source.split("/").at(-1);
    let what = [likeness(source), h("span", { className: "name" }, caption)];
    if (source.startsWith("saved:")) what = [h("span", { className: "name" }, "The saved picture")];
    if (source.startsWith(WORDS)) {
      const input = textBox({ value: source.slice(WORDS.length), "aria-label": `${label}: words`, onchange: () => settings.finish() });
      input.oninput = () => {
        items = items.with(n, joined(WORDS + input.value, split(items[n])[1]));
        if (input.value.trim()) control.type(valueFor(spec, items));
      };
      what = [input];
    }
    const canFill = spec.takesBox && !(isArt && box && source.startsWith(WORDS));
    const place = () => put(items.with(n, joined(split(items[n])[0], box ? null : isArt ? PLACES.picture[0] : PLACES.middle)));
    return h("div", { className: "chip" }, ...what,
      canFill && button(box ? (isArt ? "Use as a frame" : "Fill") : "Move", place, { className: "link" }),
      button("×", () => put(items.toSpliced(n, 1)), { className: "remove", "aria-label": `Remove ${caption}` }));
  }

  const open = () => {
    firstOfPair = null;
    pickFigure(name === "icons" ? "Pick who sets out" : label, control);
  };
  const choose = button("", open, { id: control.id, "aria-describedby": `${control.id}-help` });
  const addWords = (isArt || name === "aerial") && button("Add words", () => {
    take(`${WORDS}Your words`);
    list.querySelector(".chip:last-child input")?.select();
  });
  const quick = name === "mask" ? QUICK_SHAPES.map((it) => button(likeness(it), () => take(it), { "aria-label": it })) : [];
  return {
    elements: [list, ...quick, choose, addWords],
    take,
    show(value, usual) {
      const inForce = itemsOf(spec, value ?? usual), isMany = spec.isList || spec.isRepeated;
      choose.textContent = isMany ? "Add a picture…" : inForce.length ? "Change…" : quick.length ? "Others…" : "Choose…";
      for (const it of quick) it.hidden = inForce.length > 0;
      if (same(inForce, items)) return;
      items = inForce;
      list.replaceChildren(...items.map(chip));
    },
  };
}
