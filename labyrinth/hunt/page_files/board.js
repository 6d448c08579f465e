// Mouse, touch and keyboard on the labyrinth.

const TOOL_HELP = {
  move: "Drag to pan. Scroll or pinch to zoom.",
  pencil: "Drag to draw. Pan with two fingers, or hold Shift.",
  bookmark: "Tap a tile near the side by which you are leaving it.",
};
const ARROW_KEYS = { ArrowUp: "N", ArrowRight: "E", ArrowDown: "S", ArrowLeft: "W" };

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

class Board {
  static TAP_PIXELS = 6;
  static KEY_PAN_PIXELS = 60;

  constructor(store, grid) {
    this.element = byId("board");
    this.grid = grid;
    this.view = new View(grid);
    this.pencil = new Pencil(store);
    this.bookmark = new Bookmark(store, grid);
    this.pointers = new Map();
    this.bindButtons();
    this.bindPointers();
    this.choose("move");
  }

  bindButtons() {
    const { view, pencil } = this;
    const actions = {
      "zoom-in": () => view.zoom(1.5), "zoom-out": () => view.zoom(1 / 1.5), "zoom-fit": () => view.fit(),
      colour: () => pencil.nextColour(), undo: () => pencil.undo(), clear: () => pencil.clear(),
      "show-bookmark": () => this.showBookmark(),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
    for (const button of document.querySelectorAll("[data-tool]")) {
      button.onclick = () => {
        this.choose(button.dataset.tool);
        this.element.focus({ preventScroll: true });
      };
    }
    this.bookmark.field.onkeydown = (event) => { if (event.key === "Enter") this.showBookmark(); };
    this.element.closest(".stage").onkeydown = (event) => this.press(event);
  }

  bindPointers() {
    const board = this.element;
    board.onpointerdown = (event) => this.pointerDown(event);
    board.onpointermove = (event) => this.pointerMove(event);
    board.onpointerup = board.onpointercancel = (event) => this.pointerUp(event);
    board.addEventListener("wheel", (event) => {
      event.preventDefault();
      // Wheels may count in lines, and a pinch on a trackpad comes as small steps with Ctrl.
      const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 5 : 1);
      this.view.zoom(2 ** (-clamp(pixels, -150, 150) / 300), this.pointOf(event));
    }, { passive: false });
  }

  choose(tool) {
    this.pencil.lift();
    this.tool = this.element.className = tool;
    this.tip = null;
    byId("tool-help").textContent = TOOL_HELP[tool];
    for (const button of document.querySelectorAll("[data-tool]")) {
      button.setAttribute("aria-pressed", button.dataset.tool === tool);
    }
  }

  showBookmark() {
    this.bookmark.read();
    if (!this.bookmark.centre) return;
    this.view.show(this.bookmark.centre);
    this.element.scrollIntoView({ block: "nearest" });
  }

  pointOf(event) {
    const { left, top } = this.element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  pointerDown(event) {
    if (event.button > 1) return;
    const point = this.pointOf(event);
    this.element.setPointerCapture(event.pointerId);
    this.element.classList.remove("steered");
    this.pointers.set(event.pointerId, point);
    const usesTool = this.pointers.size === 1 && event.button === 0 && !event.shiftKey;
    // A pinch's first finger has begun a stroke that nobody wanted.
    if (this.pointers.size === 2 && this.pencil.drawing) this.pencil.undo();
    this.pencil.lift();
    this.tap = usesTool ? point : null;
    if (usesTool && this.tool === "pencil") this.pencil.drawTo(this.view.toTiles(point));
  }

  pointerMove(event) {
    const last = this.pointers.get(event.pointerId), point = this.pointOf(event);
    if (!last) return;
    const other = [...this.pointers.values()].find((held) => held !== last);
    this.pointers.set(event.pointerId, point);
    if (this.tap && distance(this.tap, point) > Board.TAP_PIXELS) this.tap = null;
    if (this.pencil.drawing) return this.pencil.drawTo(this.view.toTiles(point));
    this.view.pan(point.map((p, i) => (p - last[i]) / this.pointers.size));
    if (other) {
      const between = point.map((p, i) => (p + other[i]) / 2);
      this.view.zoom(distance(point, other) / Math.max(distance(last, other), 1), between);
    }
  }

  pointerUp(event) {
    if (!this.pointers.delete(event.pointerId)) return;
    this.pencil.lift();
    if (this.tap && this.tool === "bookmark" && event.type === "pointerup") {
      this.bookmark.put(this.view.toTiles(this.pointOf(event)));
    }
  }

  press(event) {
    const key = event.key.toLowerCase(), heading = ARROW_KEYS[event.key];
    if (event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z")) return;
    const tool = { m: "move", p: "pencil", b: "bookmark" }[key];
    const button = { "+": "zoom-in", "=": "zoom-in", "-": "zoom-out", 0: "zoom-fit", c: "colour", z: "undo" }[key];
    if (heading) this.steer(heading, event.shiftKey ? "move" : this.tool);
    else if (tool) this.choose(tool);
    else if (button) byId(button).click();
    else if (key === " " && this.tool === "pencil" && event.target === this.element) this.togglePencil();
    else return;
    event.preventDefault();
    this.element.focus({ preventScroll: true });
  }

  steer(heading, tool) {
    const { view, bookmark } = this, step = STEPS[heading];
    if (tool === "move") return view.pan(step.map((s) => -s * Board.KEY_PAN_PIXELS));
    if (tool === "pencil") return this.moveTip(step);
    if (bookmark.centre) bookmark.steer(heading);
    else bookmark.put(view.toTiles(view.middle), heading);
    view.follow(bookmark.centre);
  }

  /** The keyboard's pencil moves by half tiles, so that it meets every side's midpoint. */
  moveTip(step) {
    const limits = [this.grid.cols, this.grid.rows];
    const from = this.tip ?? this.view.toTiles(this.view.middle).map((p) => Math.floor(p) + 0.5);
    this.tip = from.map((p, i) => clamp(p + step[i] / 2, -0.5, limits[i] + 0.5));
    byId("pencil-tip").setAttribute("transform", `translate(${this.tip})`);
    this.element.classList.add("steered");
    this.view.follow(this.tip);
    if (this.pencil.drawing) this.pencil.drawTo(this.tip);
  }

  togglePencil() {
    if (this.pencil.drawing) return this.pencil.lift();
    this.moveTip([0, 0]);
    this.pencil.drawTo(this.tip);
  }
}
