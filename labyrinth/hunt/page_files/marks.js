// What the solver adds to the picture: pencil strokes and a bookmark. Places are [x, y] in tiles.

const STEPS = { N: [0, -1], E: [1, 0], S: [0, 1], W: [-1, 0] };

class Pencil {
  static COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00"];

  constructor(store) {
    this.store = store;
    const saved = store.load("strokes");
    this.strokes = Array.isArray(saved) ? saved.filter((stroke) => stroke?.d) : [];
    this.cleared = [];
    this.drawing = null;
    this.colour = -1;
    this.nextColour();
    this.redraw();
  }

  nextColour() {
    this.lift();
    this.colour = (this.colour + 1) % Pencil.COLOURS.length;
    byId("swatch").style.background = Pencil.COLOURS[this.colour];
  }

  /** Draw on to a place, or start a stroke there. */
  drawTo(place) {
    const point = place.map((p) => +p.toFixed(2)).join(" ");
    if (!this.drawing) {
      this.drawing = { d: `M${point}`, stroke: Pencil.COLOURS[this.colour] };
      this.strokes.push(this.drawing);
      this.redraw();
    }
    this.drawing.d += `L${point}`;
    byId("strokes").lastChild.setAttribute("d", this.drawing.d);
  }

  lift() {
    if (this.drawing) this.commit();
  }

  undo() {
    if (!this.strokes.pop()) this.strokes = this.cleared.pop() ?? [];
    this.commit();
  }

  clear() {
    if (this.strokes.length) this.cleared.push(this.strokes);
    this.strokes = [];
    this.commit();
  }

  commit() {
    this.drawing = null;
    this.store.save("strokes", this.strokes);
    this.redraw();
  }

  redraw() {
    const layer = byId("strokes");
    layer.replaceChildren(...this.strokes.map(({ d, stroke }) => {
      const path = document.createElementNS(layer.namespaceURI, "path");
      path.setAttribute("d", d);
      path.style.stroke = stroke;
      return path;
    }));
    byId("pencil-tip").classList.toggle("down", Boolean(this.drawing));
    // Truly disabled, these buttons would drop the keyboard's focus as they were used.
    byId("clear").setAttribute("aria-disabled", !this.strokes.length);
    byId("undo").setAttribute("aria-disabled", !this.strokes.length && !this.cleared.length);
  }
}

/** A tile and the side by which the solver is about to leave it, written ROW,COL,HEADING. */
class Bookmark {
  constructor(store, grid) {
    this.store = store;
    this.grid = grid;
    this.field = byId("bookmark");
    this.field.value = store.load("bookmark") ?? "";
    this.field.onchange = () => this.read();
    this.read();
  }

  /** Take the bookmark from its text field. */
  read() {
    const text = this.field.value.trim().toUpperCase(), { rows, cols } = this.grid;
    const [, row, col, heading] = /^(\d+)[\s,;]+(\d+)[\s,;]*([NESW])$/.exec(text) ?? [];
    this.centre = row < rows && col < cols ? [+col + 0.5, +row + 0.5] : null;
    this.heading = heading;
    byId("bookmark-fault").textContent = this.centre || !text ? "" :
      `Write a row up to ${rows - 1}, a column up to ${cols - 1}, and N, E, S or W.`;
    byId("copy-bookmark").disabled = !this.centre;
    byId("flag").style.display = this.centre ? "" : "none";
    this.store.save("bookmark", text);
    if (!this.centre) return;
    this.field.value = [+row, +col, heading].join();
    const turn = 90 * "NESW".indexOf(heading);
    byId("flag").setAttribute("transform", `translate(${this.centre}) rotate(${turn})`);
  }

  /** Mark the tile at a place, heading for the nearest side unless told otherwise. */
  put([x, y], heading) {
    const col = clamp(Math.floor(x), 0, this.grid.cols - 1);
    const row = clamp(Math.floor(y), 0, this.grid.rows - 1);
    const dx = x - col - 0.5, dy = y - row - 0.5;
    heading ??= Math.abs(dx) > Math.abs(dy) ? (dx > 0 ? "E" : "W") : (dy > 0 ? "S" : "N");
    this.field.value = [row, col, heading].join();
    this.read();
  }

  /** Turn to a heading, or step forward if already facing that way. */
  steer(heading) {
    const stride = heading === this.heading ? 1 : 0;
    this.put(this.centre.map((p, i) => p + stride * STEPS[heading][i]), heading);
  }
}
