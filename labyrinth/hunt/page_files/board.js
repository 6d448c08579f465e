// The labyrinth, its tools and their keys.

class Board {
  static KEY_PAN_PIXELS = 60;

  constructor(work) {
    this.work = work;
    this.element = byId("board");
    this.view = this.openView();
    this.pencil = new Pencil(work);
    this.bookmark = new Bookmark(work);
    this.tracer = null; // A Route or Lines, once the course is unpacked.
    this.bindButtons();
    new Gestures(this.view, { begin: (...press) => this.begin(...press), tap: (point) => this.tap(point) });
    document.addEventListener("keydown", (event) => this.press(event));
    for (const part of document.querySelectorAll(".tracing")) part.hidden = !puzzle.aided;
    for (const part of document.querySelectorAll(".labelled")) part.hidden = puzzle.entry === "route";
    for (const part of document.querySelectorAll(".forked")) part.hidden = !puzzle.aided || puzzle.entry !== "route";
    for (const part of [byId("bookmark").closest("section"), document.querySelector("[data-tool=bookmark]")]) part.hidden = !Bookmark.offered;
    this.reset();
  }

  /** The tool, the colour and the view of a page that nobody has touched. */
  reset() {
    this.choose(puzzle.aided ? "trace" : "move");
    this.pencil.firstColour();
    this.view.fit();
    this.visited = -1;
    moveMark("halo", null);
    this.tracer?.reset();
  }

  openView() {
    const sheet = byId("sheet"), picture = sheet.firstElementChild, box = picture.viewBox.baseVal;
    const { x, y, pitch } = puzzle.grid;
    byId("marks").setAttribute("viewBox", picture.getAttribute("viewBox"));
    byId("on-grid").setAttribute("transform", `translate(${x} ${y}) scale(${pitch})`);
    document.body.style.setProperty("--aspect", box.width / box.height);
    document.body.classList.toggle("wide", box.width > 1.1 * box.height);
    const view = new View(this.element, ({ size, fitted, scale, offset }) => {
      [sheet.style.width, sheet.style.height] = size.map((length) => `${length * fitted}px`);
      byId("marks").style.setProperty("--pixel", 1 / scale);
      const transform = `translate(${offset[0]}px, ${offset[1]}px) scale(${scale / fitted})`;
      if (transform === this.transform) return;
      sheet.style.transform = this.transform = transform;
      // While it moves, the browser slides a bitmap; at rest it draws the lines sharp again.
      sheet.classList.add("moving");
      clearTimeout(this.settling);
      this.settling = setTimeout(() => sheet.classList.remove("moving"), 150);
    });
    view.frame([(box.x - x) / pitch, (box.y - y) / pitch], [box.width / pitch, box.height / pitch]);
    return view;
  }

  bindButtons() {
    byId("colour").onclick = () => this.nextColour();
    byId("clear").onclick = () => this.work.commit(Object.fromEntries(this.drawn.map((name) => [name, null])));
    byId("show-bookmark").onclick = () => this.showBookmark();
    this.bookmark.field.onkeydown = (event) => { if (event.key === "Enter") this.showBookmark(); };
    for (const button of document.querySelectorAll("[data-tool]")) {
      button.onclick = () => {
        this.choose(button.dataset.tool);
        this.element.focus({ preventScroll: true });
      };
    }
  }

  /** What Clear removes. */
  get drawn() { return ["answer", ...this.pencil.names, ...this.work.names("line/")].filter((name) => this.work.get(name)); }

  render() {
    for (const part of [this.pencil, this.bookmark, this.tracer]) part?.render();
    byId("clear").setAttribute("aria-disabled", !this.drawn.length);
  }

  choose(tool) {
    this.pencil.lift();
    this.tool = this.element.className = tool;
    this.tip = null;
    const traced = puzzle.entry === "route" ? "route" : "line";
    byId("tool-help").textContent = say(`help_${tool === "trace" ? traced : tool}`);
    for (const button of document.querySelectorAll("[data-tool]")) {
      button.setAttribute("aria-pressed", button.dataset.tool === tool);
    }
  }

  nextColour() {
    this.pencil.lift();
    this.pencil.nextColour();
  }

  show(point) {
    this.view.show(point);
    this.element.scrollIntoView({ block: "nearest" });
  }

  showBookmark() {
    this.bookmark.tidy();
    if (this.bookmark.centre) this.show(this.bookmark.centre);
  }

  /** Go to one of the puzzle's ends. With `resuming`, to where its line was left. */
  visit(end, resuming = false) {
    const { label, point } = puzzle.ends[end], reached = this.tracer?.visit(end);
    this.visited = end;
    moveMark("halo", point);
    this.show((resuming && reached) || point);
    this.element.focus({ preventScroll: true });
    byId("news").textContent = say("at_label", { label });
  }

  begin(point, pointer) {
    this.element.classList.remove("steered");
    this.pencil.lift();
    return { trace: this.tracer, pencil: this.pencil }[this.tool]?.begin(point, pointer);
  }

  tap(point) {
    if (this.tool !== "bookmark") return;
    this.bookmark.put(point);
    this.work.finish();
  }

  press(event) {
    const { target, shiftKey } = event, key = latinKey(event), step = ARROW_STEPS[event.key];
    const isOurs = target === document.body || target.closest(".stage");
    if (!isOurs || event.altKey || event.ctrlKey || event.metaKey) return;
    const tool = { t: puzzle.aided && "trace", m: "move", p: "pencil", b: Bookmark.offered && "bookmark" }[key];
    const labels = puzzle.entry === "route" ? 0 : puzzle.ends.length;
    if (step) this.steer(step, shiftKey ? "move" : this.tool);
    else if (tool) this.choose(tool);
    else if (key === "c") this.nextColour();
    else if (key === "z") byId(shiftKey ? "redo" : "undo").click();
    else if (key === "n" && labels) this.visit((shiftKey ? Math.max(this.visited, 0) + labels - 1 : this.visited + 1) % labels, true);
    else if (key === "backspace" && this.tool === "trace") this.tracer?.back();
    else if (key === "x" && this.tool === "trace") this.tracer?.other?.();
    else if (key === " " && this.tool === "pencil" && target === this.element) this.togglePencil();
    else if (!this.view.press(key)) return;
    event.preventDefault();
    this.element.focus({ preventScroll: true });
  }

  steer(step, tool) {
    const { view, bookmark } = this;
    if (tool === "move") view.pan(step.map((s) => -s * Board.KEY_PAN_PIXELS));
    else if (tool === "trace") this.tracer?.steer(step);
    else if (tool === "pencil") this.moveTip(step);
    else {
      const heading = Object.keys(STEPS).find((name) => !distance(STEPS[name], step));
      if (bookmark.centre) bookmark.steer(heading);
      else bookmark.put(view.toPoint(view.middle), heading);
      view.follow(bookmark.centre);
    }
  }

  /** The keyboard's pencil moves by half tiles, so that it meets every side's midpoint. */
  moveTip(step) {
    const limits = [puzzle.grid.cols, puzzle.grid.rows];
    const from = this.tip ?? this.view.toPoint(this.view.middle).map((p) => Math.floor(p) + 0.5);
    this.tip = from.map((p, i) => clamp(p + step[i] / 2, -0.5, limits[i] + 0.5));
    moveMark("pencil-tip", this.tip);
    this.element.classList.add("steered");
    this.view.follow(this.tip);
    if (this.pencil.drawing) this.pencil.drawTo(this.tip);
  }

  togglePencil() {
    if (this.pencil.drawing) this.pencil.lift();
    else {
      this.moveTip([0, 0]);
      this.pencil.begin(this.tip);
    }
  }
}
