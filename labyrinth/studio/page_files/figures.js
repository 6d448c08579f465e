// Picking a figure by sight.

import { h, notify } from "./dom.js";
import { job } from "./server.js";
import { chooseFiles } from "./uploads.js";

const FAVOURITES = `heart star circle dog cat fish horse dove frog dragon hippo paw bone tree leaf apple-whole
  carrot moon sun cloud snowman ghost crown gift cake-candles bell house church rocket car plane sailboat
  anchor key music puzzle-piece graduation-cap egg gem shield`.split(/\s+/);

const dialog = byId("figures"), search = byId("figure-search"), words = byId("figure-words");
let loaded, onPick;

function pick(figure) {
  dialog.close();
  onPick(figure);
}

async function load() {
  const { glyphs, font } = await job("silhouettes", {});
  document.fonts.add(await new FontFace("silhouettes", Uint8Array.from(atob(font), (c) => c.charCodeAt(0))).load());
  const names = new Set([...FAVOURITES.filter((name) => name in glyphs), ...Object.keys(glyphs)]);
  const tile = (name) => h("button", { type: "button", value: name, title: name, onclick: () => pick(name) },
    h("span", { "aria-hidden": true }, glyphs[name]), h("small", {}, name));
  byId("silhouettes").replaceChildren(...[...names].map(tile));
  filter();
}

function filter() {
  const typed = search.value.trim(), wanted = typed.toLowerCase().replaceAll(" ", "-");
  for (const tile of byId("silhouettes").children) tile.hidden = !tile.value.includes(wanted);
  words.hidden = !typed;
  words.textContent = `Use the letters “${typed}”`;
}

search.oninput = filter;
words.onclick = () => pick(`text:${search.value.trim()}`);

export function pickFigure(onFigure, onFiles) {
  onPick = onFigure;
  search.value = "";
  filter();
  byId("figure-upload").onclick = () => chooseFiles((files) => {
    dialog.close();
    onFiles(files);
  });
  dialog.showModal();
  loaded ??= load().catch((error) => {
    loaded = null;
    dialog.close();
    notify(error.message);
  });
}
