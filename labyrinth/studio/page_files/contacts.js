// Small pictures to pick from: the starting points, and variations of one puzzle.

import { given, h } from "./dom.js";
import { job, Latest } from "./server.js";
import { freshSeed, seeded, settings } from "./settings.js";

const VARIATIONS = 6;

const latest = new Latest();
const scene = () => h("span", { className: "scene", "aria-busy": true });

/** One at a time, in the order in which they are seen. */
async function fill(scenes, signal) {
  for (const [element, order] of scenes.filter(([element]) => !element.childElementCount)) {
    const { pictures } = await job("thumbnail", { order }, signal);
    element.replaceChildren(...pictures.map(({ url }) => h("img", { src: url, alt: "" })));
    element.ariaBusy = false;
  }
}

export const stopDrawing = () => latest.cancel();

/** Returns a function that draws whichever pictures are still missing. */
export function offerStarts(onPick, onError) {
  const scenes = Object.entries(given.starts).map(([name, { title, about, order }]) => {
    const element = scene();
    byId("open").before(h("button", { type: "button", className: "card", "data-start": name, onclick: () => onPick(name) },
      element, h("strong", {}, title), h("span", { className: "help" }, about)));
    return [element, seeded(order, name)];
  });
  return () => latest.run((signal) => fill(scenes, signal), onError);
}

function vary() {
  const { order } = settings, seeds = Array.from({ length: VARIATIONS }, freshSeed);
  const scenes = seeds.map((seed) => [scene(), { ...order, values: { ...order.values, seed } }]);
  const card = (seed, n) => h("button", {
    type: "button", className: "card", "aria-label": `Variation ${n + 1}`,
    onclick() {
      byId("variations").close();
      stopDrawing();
      settings.set("seed", seed);
    },
  }, scenes[n][0]);
  byId("contacts").replaceChildren(...seeds.map(card));
  byId("variations-fault").textContent = "";
  latest.run((signal) => fill(scenes, signal), (error) => {
    byId("variations-fault").textContent = error.message;
    for (const [element] of scenes) if (!element.childElementCount) element.parentElement.remove();
  });
}

byId("more").onclick = vary;
byId("vary").onclick = () => {
  vary();
  byId("variations").showModal();
};
byId("variations").onclose = stopDrawing;
