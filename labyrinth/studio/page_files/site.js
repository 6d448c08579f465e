// What is placed by hand on the picture: figures' boxes, a wall's openings, and a field's gates.

import { button, h, shape } from "./dom.js";
import { itemsOf, joined, split, valueFor } from "./figures.js";
import { controlFor } from "./panel.js";
import { settings } from "./settings.js";

const REACH_PIXELS = 14, GATE_INSET_PIXELS = 7;
const INCH = 25.4;
const BOXED = ["tone", "reveal", "aerial", "art"];
// Bottom, width and height in millimetres, for metric and imperial walls.
const USUAL = {
  door: [[0, 900, 2000], [0, 36 * INCH, 80 * INCH]],
  window: [[900, 1000, 1000], [36 * INCH, 36 * INCH, 36 * INCH]],
};

const measures = new Map(); // what each typed length comes to
let site = null, scale = 1, dragged = null;

const reach = () => REACH_PIXELS / scale;
const dot = ([cx, cy], pixels, className) => shape("circle", { cx, cy, r: pixels / scale, class: className });
const rowsOf = (name) => [settings.valueOf(name) ?? settings.usual[name]].find(Array.isArray) ?? [];

// A box is [left, bottom, right, top] in millimetres, upwards from the frame's bottom left corner.
const size = () => site.frame.slice(2);
const inFrame = ([x, y]) => [x - site.frame[0], site.frame[1] + site.frame[3] - y];
const onSheet = ([x, y]) => [x + site.frame[0], site.frame[1] + site.frame[3] - y];
const corners = ([left, bottom, right, top]) => [[left, bottom], [right, bottom], [right, top], [left, top]];

function lengthsOf([left, bottom, right, top]) {
  return [left, bottom, right - left, top - bottom].map((length) => {
    const typed = site.imperial ? `${+(length / INCH).toFixed(2)}in` : `${+(length / 1000).toFixed(3)}m`;
    measures.set(typed, length);
    return typed;
  });
}

/** Each thing that can be dragged has a box, the steps that it moves in, and a way to be put. */
function openings() {
  const step = site.imperial ? INCH : 10;
  return (site.isWall ? rowsOf("opening") : []).map((row, n, rows) => {
    const [left, bottom, width, height] = row.map((typed) => measures.get(typed));
    const put = (box) => settings.set({ opening: rows.with(n, lengthsOf(box)) });
    return { key: `opening ${n}`, sort: "opening", box: [left, bottom, left + width, bottom + height], steps: [step, step], put };
  });
}

function figures() {
  const [across, up] = size().map((length) => length / 100);
  return BOXED.map(controlFor).filter(Boolean).flatMap((control) => itemsOf(control.spec, control.value).map((item, n, items) => {
    const [source, [x, y, width, height] = []] = split(item);
    const put = ([left, bottom, right, top]) => {
      const box = [left / across, 100 - top / up, (right - left) / across, (top - bottom) / up];
      control.set(valueFor(control.spec, items.with(n, joined(source, box))));
    };
    const box = [x * across, (100 - y - height) * up, (x + width) * across, (100 - y) * up];
    return { key: `${control.name} ${n}`, sort: "box", box, steps: [across / 2, up / 2], put };
  }));
}

const things = () => (site ? [...openings(), ...figures()].filter(({ box }) => box.every(Number.isFinite)) : []);

/** The thing at a point, and the corner that stays if another corner is there. */
function thingAt(point) {
  const all = things().reverse(), [x, y] = all.length ? inFrame(point) : point;
  const inside = all.find(({ box: [left, bottom, right, top] }) => left < x && x < right && bottom < y && y < top);
  for (const thing of all) {
    // A small thing keeps a middle to be moved by.
    const near = thing === inside ? Math.min(reach(), distance(thing.box, thing.box.slice(2)) / 4) : reach();
    const corner = corners(thing.box).findIndex((it) => distance(it, [x, y]) < near);
    if (corner >= 0) return { ...thing, fixed: corners(thing.box)[(corner + 2) % 4] };
  }
  return inside;
}

function moved({ box, fixed, steps }, from, to) {
  const [[left, right], [bottom, top]] = [0, 1].map((i) => {
    const snapped = (length, most) => clamp(Math.round(length / steps[i]) * steps[i], 0, most);
    if (fixed) {
      const [low, high] = [fixed[i], snapped(to[i], size()[i])].sort((a, b) => a - b);
      return high - low < steps[i] ? [box[i], box[i + 2]] : [low, high];
    }
    const side = box[i + 2] - box[i], low = box[i] + to[i] - from[i];
    // A door stays on the floor unless it is clearly lifted.
    const placed = snapped(low < reach() ? 0 : low, Math.max(0, size()[i] - side));
    return [placed, placed + side];
  });
  return [left, bottom, right, top];
}

/** In the middle of the widest stretch that is still bare. */
function addOpening(sort) {
  const [bottom, width, height] = USUAL[sort][Number(site.imperial)], taken = openings().map(({ box }) => box);
  const stretches = [0, ...taken.map((box) => box[2])].map((from) =>
    [from, Math.min(size()[0], ...taken.filter((box) => box[2] > from).map((box) => box[0]))]);
  const [from, to] = stretches.reduce((best, it) => (it[1] - it[0] > best[1] - best[0] ? it : best));
  const step = site.imperial ? INCH : 10, thing = { box: [0, bottom, width, bottom + height], steps: [step, step] };
  settings.set({ opening: [...rowsOf("opening"), lengthsOf(moved(thing, [0, 0], [(from + to - width) / 2, 0]))] });
}

/** Each gate as it is typed, and where it lies. */
function gates() {
  const places = new Map([...site.edge, ...site.gates]);
  return rowsOf("gate").map(([typed]) => [typed, places.get(typed)]).filter(([, place]) => place);
}

/** A gate's mark lies here, clear of the label that is printed outside the field. */
function justInside(place) {
  const points = site.edge.map(([, point]) => point), far = points.map((point) => distance(point, place));
  const n = far.indexOf(Math.min(...far)), [from, to] = [points.at(n - 1), points[(n + 1) % points.length]];
  const step = GATE_INSET_PIXELS / scale / distance(from, to);
  return [place[0] - step * (to[1] - from[1]), place[1] + step * (to[0] - from[0])];
}

/** The text of the nearest of these places, if one is within reach. */
function nearest(places, point) {
  const near = places.filter(([, place]) => distance(place, point) < reach());
  return near.sort((a, b) => distance(a[1], point) - distance(b[1], point))[0]?.[0];
}

const wallTools = Object.keys(USUAL).map((sort) => button(`Add a ${sort}`, () => addOpening(sort)));
const hint = h("span", { className: "help" });
byId("site-tools").append(...wallTools, hint);

function draw() {
  const all = settings.order ? things() : [];
  const shapes = all.flatMap(({ key, sort, box }) => {
    const points = corners(dragged?.key === key ? dragged.box : box).map(onSheet);
    return [shape("polygon", { points: points.join(" "), class: sort }), ...points.map((point) => dot(point, 4.5, `handle of-${sort}`))];
  });
  const isField = site?.edge && settings.order;
  if (isField) {
    shapes.push(shape("polygon", { points: site.edge.map(([, place]) => place).join(" "), class: "edge" }));
    shapes.push(...gates().map(([, place]) => dot(justInside(place), 5, "gate")));
  }
  byId("site").replaceChildren(...shapes);
  for (const tool of wallTools) tool.hidden = !site?.isWall;
  hint.textContent = isField ? "Click the outline to add a gate, or a gate to remove it." : all.length && !site.isWall ? "Drag to move; drag a corner to resize." : "";
}

settings.addEventListener("change", draw);

export function showSite(described) {
  site = described;
  draw();
}

export function learn(lengths) {
  for (const [typed, millimetres] of Object.entries(lengths)) measures.set(typed, millimetres);
  draw();
}

export const siteTool = {
  begin(start) {
    const held = !(site?.edge && nearest(site.edge, start)) && thingAt(start);
    const finish = () => {
      dragged = null;
      draw();
    };
    return held ? {
      move(point) {
        dragged = { key: held.key, box: moved(held, inFrame(start), inFrame(point)) };
        draw();
      },
      end() {
        if (dragged) held.put(dragged.box);
        finish();
      },
      cancel: finish,
    } : null;
  },
  tap(point) {
    if (!site?.edge) return;
    const gate = nearest(gates(), point), place = nearest(site.edge, point);
    if (gate) settings.set({ gate: rowsOf("gate").filter(([typed]) => typed !== gate) });
    else if (place) settings.set({ gate: [...rowsOf("gate"), [place]] });
  },
  hover(point) {
    const held = thingAt(point), isOnEdge = site?.edge && nearest(site.edge, point);
    byId("board").style.cursor = isOnEdge ? "pointer" : held?.fixed ? "crosshair" : held ? "move" : "";
  },
  rescale(pixelsAMillimetre) {
    if (scale === pixelsAMillimetre) return;
    scale = pixelsAMillimetre;
    draw();
  },
};
