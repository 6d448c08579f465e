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

/** The view stays as it is unless the sheets' sizes change. */
export function showPictures(pictures) {
  const gap = 0.04 * Math.max(1, ...pictures.map(({ size }) => size[1]));
  const widths = pictures.map((_, n) => pictures.slice(0, n + 1).reduce((sum, { size }) => sum + size[0] + gap, 0));
  const scale = ({ size }) => Math.min(view.room[0] / size[0], view.room[1] / size[1]);
  const { boxes, size } = widths.map((most) => inRows(pictures, most, gap))
    .reduce((best, it) => (scale(it) > scale(best) ? it : best), inRows(pictures, 0, gap));
  byId("sheets").replaceChildren(...boxes.flatMap((box, n) => [shape("rect", box), shape("image", { ...box, href: pictures[n].url })]));
  if (!same(size, view.size)) view.frame([-gap, -gap], size);
}

function inRows(pictures, widest, gap) {
  let [x, y, right, bottom] = [0, 0, 0, 0];
  const boxes = pictures.map(({ size: [width, height] }) => {
    if (x + width > widest) [x, y] = [0, bottom];
    const box = { x, y, width, height };
    x += width + gap;
    [right, bottom] = [Math.max(right, x), Math.max(bottom, y + height + gap)];
    return box;
  });
  return { boxes, size: [right + gap, bottom + gap] };
}
