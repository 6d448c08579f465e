// Pan and zoom. Points are [x, y]: in pixels from the board's corner, or in tiles from tile 0,0.

const byId = (id) => document.getElementById(id);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

class View {
  static MARGIN = 12;
  static LARGEST_TILE = 160;

  constructor(grid) {
    this.board = byId("board");
    this.sheet = byId("sheet");
    const picture = this.sheet.firstElementChild, box = picture.viewBox.baseVal;
    byId("marks").setAttribute("viewBox", picture.getAttribute("viewBox"));
    byId("on-grid").setAttribute("transform", `translate(${grid.x} ${grid.y}) scale(${grid.pitch})`);
    this.size = [box.width / grid.pitch, box.height / grid.pitch];
    this.corner = [(box.x - grid.x) / grid.pitch, (box.y - grid.y) / grid.pitch];
    this.fit();
    new ResizeObserver(() => this.resize()).observe(this.board);
  }

  get room() { return [this.board.clientWidth, this.board.clientHeight]; }
  get middle() { return this.room.map((length) => length / 2); }

  toTiles(point) { return point.map((p, i) => (p - this.offset[i]) / this.scale + this.corner[i]); }
  toPixels(place) { return place.map((p, i) => (p - this.corner[i]) * this.scale + this.offset[i]); }

  fit() {
    this.scale = 0;
    this.offset = [0, 0];
    this.resize();
  }

  resize() {
    const wasFitted = this.scale === this.fitted;
    this.fitted = Math.min(...this.room.map((length, i) => (length - 2 * View.MARGIN) / this.size[i]));
    this.scale = wasFitted ? this.fitted : Math.max(this.scale, this.fitted);
    [this.sheet.style.width, this.sheet.style.height] = this.size.map((n) => `${n * this.fitted}px`);
    this.pan([0, 0]);
  }

  zoom(factor, about = this.middle) {
    const before = this.scale;
    this.scale = clamp(before * factor, this.fitted, Math.max(View.LARGEST_TILE, 2 * this.fitted));
    this.pan(about.map((p, i) => (p - this.offset[i]) * (1 - this.scale / before)));
  }

  pan(step) {
    this.offset = this.room.map((length, i) => {
      const spare = length - this.size[i] * this.scale;
      // Zoomed in, an edge may come as far as the middle, so that any tile can be centred.
      if (this.scale === this.fitted) return spare / 2;
      return clamp(this.offset[i] + step[i], spare - length / 2, length / 2);
    });
    const [x, y] = this.offset;
    this.sheet.style.transform = `translate(${x}px, ${y}px) scale(${this.scale / this.fitted})`;
    // While it moves, the browser slides a bitmap; at rest it draws the lines sharp again.
    this.sheet.classList.add("moving");
    clearTimeout(this.settling);
    this.settling = setTimeout(() => this.sheet.classList.remove("moving"), 150);
  }

  /** Pan just enough to bring a place well into sight. */
  follow(place) {
    this.pan(this.toPixels(place).map((p, i) => clamp(p, this.room[i] * 0.15, this.room[i] * 0.85) - p));
  }

  /** Centre a place, at a size where single tiles can be read. */
  show(place) {
    this.zoom(Math.max(1, 40 / this.scale));
    this.pan(this.toPixels(place).map((p, i) => this.middle[i] - p));
  }
}
