// What the solver adds to the picture by hand: pencil strokes and a bookmark.

const STEPS = { N: [0, -1], E: [1, 0], S: [0, 1], W: [-1, 0] };
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#7b4fd6", "#56b4e9"];

function makePath(outline, colour) {
  const path = document.createElementNS(byId("marks").namespaceURI, "path");
  path.setAttribute("d", outline);
  path.style.stroke = colour;
  return path;
}

function moveMark(id, point, turn = 0) {
  byId(id).style.visibility = point ? "visible" : "hidden";
  if (point) byId(id).setAttribute("transform", `translate(${point}) rotate(${turn})`);
}

/** Ring the tip of what is being traced. If the pointer has left it behind, tie the two together. */
function showTip(point, pointer) {
  moveMark("trace-tip", point);
  byId("trace-tip").classList.toggle("stalled", Boolean(pointer));
  if (pointer) byId("tether").setAttribute("d", `M${point}L${pointer}`);
  else byId("tether").removeAttribute("d");
}

/** A few words over the labyrinth, since the answer box may be out of sight. */
function showBanner(className, textContent) {
  const banner = Object.assign(byId("banner"), { className, textContent });
  for (const fading of banner.getAnimations()) fading.currentTime = 0;
}

/** The end whose word, number or picture is at a point, or -1. */
function endLabelledAt([x, y], margin) {
  const outside = ({ box: [left, top, right, bottom] }) =>
    Math.hypot(x - clamp(x, left, right), y - clamp(y, top, bottom));
  const gaps = puzzle.ends.map(outside), least = gaps.reduce((a, b) => Math.min(a, b), margin);
  return gaps.indexOf(least);
}

class Pencil {
  constructor(work) {
    Object.assign(this, { work, name: null });
    this.firstColour();
  }

  /** Each is a list of strokes. The first release kept them all in one. */
  get names() { return this.work.names("strokes"); }
  get drawing() { return Boolean(this.name && this.work.step); }

  firstColour() {
    this.colour = -1;
    this.nextColour();
  }

  nextColour() {
    this.colour = (this.colour + 1) % COLOURS.length;
    byId("swatch").style.background = COLOURS[this.colour];
    return this.colour;
  }

  begin(point) {
    this.lift();
    this.name = this.work.newName("strokes");
    this.drawTo(point);
    return { move: (next) => this.drawTo(next), end: () => this.lift(), cancel: () => this.work.abandon() };
  }

  drawTo(point) {
    const place = point.map((p) => +p.toFixed(2)).join(" ");
    const [{ d, stroke }] = this.work.get(this.name) ?? [{ d: `M${place}`, stroke: COLOURS[this.colour] }];
    this.work.change({ [this.name]: [{ d: `${d}L${place}`, stroke }] });
  }

  lift() {
    this.name = null;
    this.work.finish();
    this.render();
  }

  render() {
    const strokes = this.names.flatMap((name) => this.work.get(name)).filter((stroke) => stroke?.d);
    byId("strokes").replaceChildren(...strokes.map(({ d, stroke }) => makePath(d, stroke)));
    byId("pencil-tip").classList.toggle("down", this.drawing);
  }
}

/** A tile and the side by which the solver is about to leave it, written ROW,COL,HEADING. */
class Bookmark {
  // Where cells are not square it is a place, with decimals, which names a maze's cell but no one line.
  static isPlace = Boolean(puzzle.lattice);
  static offered = !Bookmark.isPlace || puzzle.entry === "route";

  constructor(work) {
    this.work = work;
    this.inside = puzzle.inside && fromBase64(puzzle.inside);
    this.field = byId("bookmark");
    this.field.oninput = () => work.keep({ bookmark: this.field.value });
    this.field.addEventListener("keydown", typeLatin);
    this.field.onchange = () => this.tidy();
  }

  holds(row, col) {
    const { rows, cols } = puzzle.grid, bit = row * cols + col;
    if (!(row >= 0 && row < rows && col >= 0 && col < cols)) return false;
    if (Bookmark.isPlace) return true;
    return !this.inside || Boolean(this.inside[bit >> 3] & (128 >> (bit & 7)));
  }

  render() {
    const text = String(this.work.get("bookmark") ?? "");
    if (this.field.value !== text) this.field.value = text;
    const form = Bookmark.isPlace ? /^(\d+(?:\.\d+)?)[\s,;]+(\d+(?:\.\d+)?)[\s,;]*([NESW])$/ : /^(\d+)[\s,;]+(\d+)[\s,;]*([NESW])$/;
    const [, row, col, heading] = form.exec(plainTyping(text).trim().toUpperCase()) ?? [];
    Object.assign(this, { row: +row, col: +col, heading });
    this.centre = this.holds(+row, +col) ? [+col + 0.5, +row + 0.5] : null;
    if (this.centre || !text) byId("bookmark-fault").textContent = "";
    byId("copy-bookmark").disabled = !this.centre;
    moveMark("flag", this.centre, 90 * "NESW".indexOf(heading));
  }

  tidy() {
    const { row, col, heading } = this, { rows, cols } = puzzle.grid;
    if (this.centre) this.work.keep({ bookmark: [row, col, heading].join() });
    else if (this.field.value.trim()) {
      const fault = row < rows && col < cols ? "bookmark_outside" : "bookmark_fault";
      byId("bookmark-fault").textContent = say(fault, { row: rows - 1, col: cols - 1 });
    }
  }

  /** Mark the tile nearest a point, heading for that point unless told otherwise. */
  put([x, y], heading) {
    const [row, col] = Bookmark.isPlace ? this.placeOf(x, y) : this.tileNearest(x, y);
    const dx = x - col - 0.5, dy = y - row - 0.5;
    const side = Math.abs(dx) > Math.abs(dy) ? (dx > 0 ? "E" : "W") : (dy > 0 ? "S" : "N");
    this.work.change({ bookmark: [row, col, heading ?? (Bookmark.isPlace ? "N" : side)].join() });
  }

  placeOf(x, y) {
    const { rows, cols } = puzzle.grid;
    return [clamp(y - 0.5, 0, rows - 0.5), clamp(x - 0.5, 0, cols - 0.5)].map((p) => +p.toFixed(1));
  }

  tileNearest(x, y) {
    const { rows, cols } = puzzle.grid;
    let [least, row, col] = [Infinity, 0, 0];
    for (let r = 0; r < rows; r++) {
      for (let c = 0; c < cols; c++) {
        const apart = (x - c - 0.5) ** 2 + (y - r - 0.5) ** 2;
        if (apart < least && this.holds(r, c)) [least, row, col] = [apart, r, c];
      }
    }
    return [row, col];
  }

  /** Turn to a heading, or step forward if already facing that way. */
  steer(heading) {
    const stride = heading === this.heading ? 1 : 0;
    this.put(this.centre.map((p, i) => p + stride * STEPS[heading][i]), heading);
  }
}
