// The picture, with pan and zoom. Its units are the sheets' millimetres.

import { same, shape } from "./dom.js";
import { siteTool } from "./site.js";

const PAN_PIXELS = 60;

const board = byId("board");
const view = new View(board, ({ room, scale }) => {
  const corner = view.toPoint([0, 0]);
  byId("canvas").setAttribute("viewBox", [...corner, ...room.map((length) => length / scale)].join(" "));
  siteTool.rescale(scale);
});
view.frame([0, 0], [1, 1]);
new Gestures(view, siteTool);

board.onkeydown = (event) => {
  const step = ARROW_STEPS[event.key];
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (step) view.pan(step.map((p) => -p * PAN_PIXELS));
  if (step || view.press(event.key)) event.preventDefault();
};
board.onmousemove = (event) => siteTool.hover(view.toPoint([event.offsetX, event.offsetY]));

/** Have the browser read the pictures, so that showing them does not flicker. */
export const decoded = (pictures) => Promise.all(pictures.map(({ url }) => Object.assign(new Image(), { src: url }).decode()));

/** Lay sheets out in rows. The view stays as it is unless their size changes. */
export function showPictures(pictures) {
  const cell = [0, 1].map((i) => Math.max(1, ...pictures.map(({ size }) => size[i])));
  const gap = 0.035 * Math.max(...cell), columns = bestColumns(pictures.length, cell);
  const sheets = pictures.flatMap(({ url, size: [width, height] }, n) => {
    const box = { x: (n % columns) * (cell[0] + gap), y: Math.floor(n / columns) * (cell[1] + gap), width, height };
    return [shape("rect", box), shape("image", { ...box, href: url })];
  });
  byId("sheets").replaceChildren(...sheets);
  const size = [columns, Math.ceil(pictures.length / columns) || 1].map((count, i) => count * (cell[i] + gap) + gap);
  if (!same(size, view.size)) view.frame([-gap, -gap], size);
}

function bestColumns(count, [width, height]) {
  const scale = (columns) => Math.min(view.room[0] / (columns * width), view.room[1] / (Math.ceil(count / columns) * height));
  return Array.from({ length: count }, (_, n) => n + 1).reduce((best, n) => (scale(n) > scale(best) ? n : best), 1);
}
