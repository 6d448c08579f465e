// Pan and zoom. A point is [x, y] in the picture's own units; pixels count from the element's corner.

const byId = (id) => document.getElementById(id);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const between = (a, b, share) => a.map((p, i) => p + (b[i] - p) * share);

const ARROW_STEPS = { ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0] };

/** The key in lower case. Under a layout of another script, it is the Latin one in that place. */
function latinKey({ key = "", code = "" }) {
  const isForeign = /[^\p{ASCII}\p{Script=Latin}]/u.test(key);
  return ((isForeign && /^(?:Key|Digit|Numpad)(.)$/.exec(code)?.[1]) || key).toLowerCase();
}

class View {
  static MARGIN = 12;
  static LARGEST_UNIT = 160;
  static READABLE_UNIT = 40;

  /** `onMove` is to draw the picture at `scale`, with its corner at `offset`. */
  constructor(element, onMove) {
    this.element = element;
    this.onMove = onMove;
    new ResizeObserver(() => this.resize()).observe(element);
    byId("zoom-in").onclick = () => this.zoom(1.5);
    byId("zoom-out").onclick = () => this.zoom(1 / 1.5);
    byId("zoom-fit").onclick = () => this.fit();
  }

  get room() { return [this.element.clientWidth, this.element.clientHeight]; }
  get middle() { return this.room.map((length) => length / 2); }

  toPoint(pixels) { return pixels.map((p, i) => (p - this.offset[i]) / this.scale + this.corner[i]); }
  toPixels(point) { return point.map((p, i) => (p - this.corner[i]) * this.scale + this.offset[i]); }

  /** Take a picture with this top left corner and size, and show all of it. */
  frame(corner, size) {
    Object.assign(this, { corner, size });
    this.fit();
  }

  fit() {
    this.scale = 0;
    this.offset = [0, 0];
    this.resize();
  }

  resize() {
    const wasFitted = this.scale === this.fitted;
    const fits = this.room.map((length, i) => Math.max(length - 2 * View.MARGIN, 1) / this.size[i]);
    this.fitted = Math.min(...fits);
    this.scale = wasFitted ? this.fitted : Math.max(this.scale, this.fitted);
    this.pan([0, 0]);
  }

  zoom(factor, about = this.middle) {
    const before = this.scale;
    this.scale = clamp(before * factor, this.fitted, Math.max(View.LARGEST_UNIT, 2 * this.fitted));
    this.pan(about.map((p, i) => (p - this.offset[i]) * (1 - this.scale / before)));
  }

  pan(step) {
    this.offset = this.room.map((length, i) => {
      const spare = length - this.size[i] * this.scale;
      // Zoomed in, an edge may come as far as the middle, so that any point can be centred.
      if (this.scale === this.fitted) return spare / 2;
      return clamp(this.offset[i] + step[i], spare - length / 2, length / 2);
    });
    this.onMove(this);
  }

  /** Pan just enough to bring a point well into sight. */
  follow(point) {
    const { room } = this;
    this.pan(this.toPixels(point).map((p, i) => clamp(p, room[i] * 0.15, room[i] * 0.85) - p));
  }

  /** Centre a point, at a size where single units can be read. */
  show(point) {
    this.zoom(Math.max(1, View.READABLE_UNIT / this.scale));
    this.pan(this.toPixels(point).map((p, i) => this.middle[i] - p));
  }

  /** Zoom if this is one of the keys for it, and say whether it was. */
  press(key) {
    const button = { "+": "zoom-in", "=": "zoom-in", "-": "zoom-out", 0: "zoom-fit" }[key];
    if (button) byId(button).click();
    return Boolean(button);
  }
}
