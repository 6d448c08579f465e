// Small pictures to pick from: recent work, the starts, and variations of one puzzle.

import { button, given, h, notify } from "./dom.js";
import { lastGood } from "./preview.js";
import { job, Latest } from "./server.js";
import { allWork, forget, freshSeed, orderFor, settings } from "./settings.js";

const VARIATIONS = 6;

const latest = new Latest();
const scene = () => h("span", { className: "scene", "aria-busy": true });
const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function showIn(element, pictures) {
  element.replaceChildren(...pictures.map(({ url }) => h("img", { src: url, alt: "" })));
  element.ariaBusy = false;
}

/** One at a time, in the order in which they are seen. */
async function fill(scenes, signal) {
  for (const [element, order] of scenes.filter(([element]) => !element.childElementCount)) {
    showIn(element, (await job("thumbnail", { order }, signal)).pictures);
  }
}

export const stopDrawing = () => latest.cancel();

const card = (picture, title, about, properties) => h("button", { type: "button", className: "card", ...properties },
  picture, h("strong", {}, title), h("span", { className: "help" }, about));

const starts = Object.entries(given.starts).map(([name, { title, about }]) => {
  const element = scene();
  byId("open").before(card(element, title, about, { "data-start": name, onclick: () => settings.begin(orderFor(name)) }));
  return [element, orderFor(name, name)];
});

function recent({ id, order, when: time }) {
  const element = scene(), { title } = given.starts[order.start];
  const own = order.values.title || order.file?.split("/").at(-1);
  lastGood(id).then((told) => showIn(element, told?.pictures.slice(0, 1) ?? []));
  const remove = () => {
    if (!confirm(`Remove this ${title.toLowerCase()} from the list? Files that you have downloaded stay.`)) return;
    forget(id);
    lastGood(id, null);
    showHome();
  };
  return h("li", {}, card(element, own ?? title, `${own ? `${title} · ` : ""}${when.format(time)}`, { onclick: () => settings.go(id) }),
    button("×", remove, { className: "remove", "aria-label": `Remove ${own ?? title}` }));
}

export function showHome() {
  const work = allWork();
  byId("recent").hidden = !work.length;
  byId("works").replaceChildren(...work.map(recent));
  latest.run((signal) => fill(starts, signal), (error) => notify(error.message));
}

function vary() {
  const { order } = settings, seeds = Array.from({ length: VARIATIONS }, freshSeed);
  const scenes = seeds.map((seed) => [scene(), { ...order, values: { ...order.values, seed } }]);
  const pick = (seed, n) => h("button", {
    type: "button", className: "card", "aria-label": `Variation ${n + 1}`,
    onclick() {
      byId("variations").close();
      stopDrawing();
      settings.set({ seed });
    },
  }, scenes[n][0]);
  byId("contacts").replaceChildren(...seeds.map(pick));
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
byId("variations").onclose = () => settings.order && stopDrawing();
