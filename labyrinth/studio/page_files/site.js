// What is placed by hand on the picture: a wall's openings, and a field's gates.

import { button, h, shape } from "./dom.js";
import { settings } from "./settings.js";

const REACH_PIXELS = 16;
const INCH = 25.4;
// Bottom, width and height in millimetres, for metric and imperial walls.
const USUAL = {
  door: [[0, 900, 2000], [0, 36 * INCH, 80 * INCH]],
  window: [[900, 1000, 1000], [36 * INCH, 36 * INCH, 36 * INCH]],
};

const measures = new Map(); // what each typed length comes to
let scale = 1;

const reach = () => REACH_PIXELS / scale;
const dot = ([cx, cy], pixels, className) => shape("circle", { cx, cy, r: pixels / scale, class: className });
const rowsOf = (name) => settings.order?.values[name] ?? [];

/** An opening is [left, bottom, right, top] in millimetres, upwards from the wall's corner. */
class Wall {
  constructor({ wall, bleed, imperial }) {
    Object.assign(this, { size: wall, bleed, imperial, step: imperial ? INCH : 10, dragged: null });
    this.tools = [...Object.keys(USUAL).map((sort) => button(`Add a ${sort}`, () => this.add(sort))),
      h("span", { className: "help" }, "Drag one to move it, or its corner to resize it.")];
  }

  flipped([x, y]) { return [x - this.bleed, this.size[1] + this.bleed - y]; }
  onSheet([x, y]) { return [x + this.bleed, this.size[1] + this.bleed - y]; }
  corners([left, bottom, right, top]) { return [[left, bottom], [right, bottom], [right, top], [left, top]]; }

  get openings() {
    return rowsOf("opening").map((row, index) => {
      const [left, bottom, width, height] = row.map((typed) => measures.get(typed));
      return this.dragged?.index === index ? this.dragged.box : [left, bottom, left + width, bottom + height];
    });
  }

  shapes() {
    return this.openings.filter((box) => box.every(Number.isFinite)).flatMap((box) => {
      const points = this.corners(box).map((corner) => this.onSheet(corner));
      return [shape("polygon", { points: points.join(" "), class: "opening" }), ...points.map((point) => dot(point, 5, "handle"))];
    });
  }

  /** The opening at a point, and the corner that stays if another corner is there. */
  at(point) {
    const [x, y] = this.flipped(point), { openings } = this;
    for (const [index, box] of openings.entries()) {
      const corner = this.corners(box).findIndex((it) => distance(it, [x, y]) < reach());
      if (corner >= 0) return { index, box, fixed: this.corners(box)[(corner + 2) % 4] };
    }
    const index = openings.findLastIndex(([left, bottom, right, top]) => left < x && x < right && bottom < y && y < top);
    return index < 0 ? null : { index, box: openings[index] };
  }

  cursor(point) {
    const held = this.at(point);
    return held && (held.fixed ? "crosshair" : "move");
  }

  begin(start) {
    const held = this.at(start);
    if (!held) return null;
    const finish = () => {
      this.dragged = null;
      draw();
    };
    return {
      move: (point) => {
        this.dragged = { index: held.index, box: this.moved(held, this.flipped(start), this.flipped(point)) };
        draw();
      },
      end: () => {
        if (this.dragged) settings.set("opening", rowsOf("opening").with(held.index, this.typed(this.dragged.box)));
        finish();
      },
      cancel: finish,
    };
  }

  moved({ box, fixed }, from, to) {
    const snapped = (length, most) => clamp(Math.round(length / this.step) * this.step, 0, most);
    const [[left, right], [bottom, top]] = [0, 1].map((i) => {
      if (fixed) {
        const [low, high] = [fixed[i], snapped(to[i], this.size[i])].sort((a, b) => a - b);
        return [low, Math.max(high, low + this.step)];
      }
      const side = box[i + 2] - box[i], low = box[i] + to[i] - from[i];
      // A door stays on the floor unless it is clearly lifted.
      const placed = snapped(low < reach() ? 0 : low, Math.max(0, this.size[i] - side));
      return [placed, placed + side];
    });
    return [left, bottom, right, top];
  }

  typed([left, bottom, right, top]) {
    return [left, bottom, right - left, top - bottom].map((length) => {
      const typed = this.imperial ? `${+(length / INCH).toFixed(2)}in` : `${+(length / 1000).toFixed(3)}m`;
      measures.set(typed, length);
      return typed;
    });
  }

  /** In the middle of the widest stretch that is still bare. */
  add(sort) {
    const [bottom, width, height] = USUAL[sort][Number(this.imperial)], taken = this.openings;
    const stretches = [0, ...taken.map((box) => box[2])].map((from) =>
      [from, Math.min(this.size[0], ...taken.filter((box) => box[2] > from).map((box) => box[0]))]);
    const [from, to] = stretches.reduce((best, it) => (it[1] - it[0] > best[1] - best[0] ? it : best));
    const box = this.moved({ box: [0, bottom, width, bottom + height] }, [0, 0], [(from + to - width) / 2, 0]);
    settings.set("opening", [...rowsOf("opening"), this.typed(box)]);
  }

  tap() {}
}

class Field {
  constructor({ edge, gates }) {
    Object.assign(this, { edge, places: new Map([...edge, ...gates]) });
    this.tools = [h("span", { className: "help" }, "Click the outline to add a gate, or a gate to remove it.")];
  }

  get gates() { return rowsOf("gate").map(([typed]) => [typed, this.places.get(typed)]).filter(([, place]) => place); }

  shapes() {
    const points = this.edge.map(([, place]) => place).join(" ");
    return [shape("polygon", { points, class: "edge" }), ...this.gates.map(([, place]) => dot(place, 8, "gate"))];
  }

  /** The text of the nearest of these places, if one is within reach. */
  nearest(places, point) {
    const near = places.filter(([, place]) => distance(place, point) < reach());
    return near.sort((a, b) => distance(a[1], point) - distance(b[1], point))[0]?.[0];
  }

  cursor(point) { return this.nearest(this.edge, point) && "pointer"; }
  begin() { return null; }

  tap(point) {
    const gate = this.nearest(this.gates, point), place = this.nearest(this.edge, point);
    if (gate) settings.set("gate", rowsOf("gate").filter(([typed]) => typed !== gate));
    else if (place) settings.set("gate", [...rowsOf("gate"), [place]]);
  }
}

let site = null;

function draw() { byId("site").replaceChildren(...(site?.shapes() ?? [])); }

settings.addEventListener("change", draw);

export function showSite(described) {
  const before = site;
  site = described && new (described.wall ? Wall : Field)(described);
  // A wall that stays a wall keeps its buttons, and any drag that is under way.
  if (before instanceof Wall && site instanceof Wall) site = Object.assign(before, site, { tools: before.tools, dragged: before.dragged });
  else byId("site-tools").replaceChildren(...(site?.tools ?? []));
  draw();
}

export function learn(lengths) {
  for (const [typed, millimetres] of Object.entries(lengths)) measures.set(typed, millimetres);
  draw();
}

export const siteTool = {
  begin: (point) => site?.begin(point),
  tap: (point) => site?.tap(point),
  hover(point) { byId("board").style.cursor = site?.cursor(point) ?? ""; },
  rescale(pixelsAMillimetre) {
    if (scale === pixelsAMillimetre) return;
    scale = pixelsAMillimetre;
    draw();
  },
};
