// Colouring a spaghetti labyrinth's lines. Only passages that the solver has been along are ever
// walked here, so the page knows a pair no sooner than the solver does.

class Lines {
  static REACH = 0.45;
  static GRASP = 0.75;

  constructor(course, { work, view, pencil, onJoined }) {
    Object.assign(this, { course, work, view, pencil, onJoined });
    this.endAt = new Map(course.ends.map((place, end) => [place, end]));
    this.strokes = new Map(); // By name: the saved value, its trail, and its picture.
    this.cover = new Uint16Array(course.one.length); // How many strokes colour each passage.
    this.cursor = null; // The keyboard's stroke.
    this.stars = course.ends.filter((_, end) => puzzle.ends[end].mark === "star");
  }

  reset() {
    this.cursor = null;
    showTip(null);
  }

  get names() { return this.work.names("line/"); }

  render() {
    for (const [name, { saved, trail, path }] of this.strokes) {
      if (this.work.get(name) === saved) continue;
      for (const way of trail.ways) this.cover[way >> 1]--;
      path.remove();
      this.strokes.delete(name);
    }
    for (const name of this.names.filter((known) => !this.strokes.has(known))) {
      const saved = this.work.get(name), trail = this.retrace(saved);
      const path = byId("traces").appendChild(makePath(this.course.outline(trail), COLOURS[saved.colour]));
      for (const way of trail.ways) this.cover[way >> 1]++;
      this.strokes.set(name, { saved, trail, path });
    }
    if (puzzle.picture) this.showPicture();
    const { cursor } = this;
    if (cursor && this.work.get(cursor.name) !== cursor.saved) this.rest(cursor.trail.start); // Undone.
  }

  /** What is coloured from a star is bold and the rest pale, or the picture is lost in the colours. */
  showPicture() {
    const starred = new Set(this.stars.flatMap((place) => this.run(this.course.ways(place)[0])).map((way) => way >> 1));
    for (const { trail, path } of this.strokes.values()) {
      path.setAttribute("class", trail.ways.some((way) => starred.has(way >> 1)) ? "starred" : "pale");
    }
  }

  /** Whether every line from a star is coloured to its other end. */
  get hasPicture() {
    const isWhole = (run) => run.length > 0 && this.endAt.has(this.course.target(run.at(-1)));
    return puzzle.picture && this.stars.every((place) => isWhole(this.run(this.course.ways(place)[0])));
  }

  /** Lines never branch, so a stroke is saved as its first way and its length. */
  retrace({ way, length }) {
    if (!(way < this.course.nextWay.length)) return new Trail(this.course, 0);
    const ways = [way];
    while (ways.length < length) {
      const [next] = this.course.onward(ways.at(-1));
      if (next === undefined) break;
      ways.push(next);
    }
    return new Trail(this.course, this.course.source(way), ways);
  }

  /** The coloured run that goes on from a way, which may be none. */
  run(first) {
    const ways = [];
    for (let way = first; way !== undefined && this.cover[way >> 1]; [way] = this.course.onward(way)) {
      if (way === first && ways.length) break;
      ways.push(way);
    }
    return ways;
  }

  /** A stroke from a place, in the colour of any that it carries on. */
  open(place) {
    const touched = [...this.strokes.values()].find(({ trail }) => trail.places.includes(place));
    return { name: this.work.newName("line"), saved: null, trail: new Trail(this.course, place), colour: touched?.saved.colour };
  }

  save(stroke) {
    const { ways, tip } = stroke.trail;
    stroke.colour ??= this.strokes.size ? this.pencil.nextColour() : this.pencil.colour;
    stroke.saved = ways.length ? { way: ways[0], length: ways.length, colour: stroke.colour } : null;
    this.work.change({ [stroke.name]: stroke.saved });
    stroke.saved = this.work.get(stroke.name);
    showTip(this.course.point(tip));
    if (!ways.length) return;
    const runs = [ways.at(-1), ways.at(-1) ^ 1].map((way) => this.run(way));
    const ends = runs.map((run) => this.endAt.get(this.course.target(run.at(-1))));
    if (!ends.includes(undefined)) this.onJoined(...ends.reverse());
  }

  /** The ends, and the tips of strokes, from which a line goes on uncoloured. */
  loosePlaces() {
    const tips = [...this.strokes.values()].flatMap(({ trail }) => [trail.start, trail.tip]);
    const isLoose = (place) => this.course.ways(place).some((way) => !this.cover[way >> 1]);
    return new Set([...this.course.ends, ...tips].filter(isLoose));
  }

  /** Where a drag from this point starts. Beside a label or a loose place, it leaves no gap. */
  placeGrasped(point, loose) {
    const { course } = this, wobble = Drag.WOBBLE_PIXELS / this.view.scale;
    const under = course.nearest(point, Lines.GRASP);
    const beside = under === undefined ? [] : [under, ...course.ways(under).map((way) => course.target(way))];
    return course.ends[endLabelledAt(point, 0)]
      ?? course.nearest(point, 2, beside.filter((place) => loose.has(place)))
      ?? course.nearest(point, wobble, loose)
      ?? under
      ?? course.ends[endLabelledAt(point, 0.3 + wobble)];
  }

  begin(point, { finger }) {
    const { course, view, work } = this, homes = this.loosePlaces(), start = this.placeGrasped(point, homes);
    if (start === undefined) return null;
    const stroke = this.open(start);
    this.cursor = null;
    return new Drag(stroke.trail, point, {
      view, work, homes,
      goals: new Set([...course.ends, start]),
      reach: Lines.REACH,
      mayBeSwipe: finger,
      onMove: () => this.save(stroke),
      onEnd: () => { if (work.get(stroke.name)) this.rest(stroke.trail.tip); },
    });
  }

  isOver({ ways, tip, start }) { return ways.length > 0 && (this.endAt.has(tip) || tip === start); }

  /** Put the keyboard's cursor at a place. */
  rest(place) {
    this.cursor = this.open(place);
    showTip(this.course.point(place));
  }

  /** Go to a label. The keyboard carries on from as far as its line is coloured. */
  visit(end) {
    const place = this.course.ends[end], run = this.run(this.course.ways(place)[0]);
    const reached = run.length ? this.course.target(run.at(-1)) : place;
    this.work.finish();
    this.rest(this.endAt.has(reached) ? place : reached);
    return this.course.point(this.cursor.trail.tip);
  }

  steer(step) {
    if (!this.cursor) this.visit(0);
    const { trail } = this.cursor, fresh = (way) => !this.cover[way >> 1] && this.course.agreement(way, step) > 0.3;
    this.go(this.course.ways(trail.tip).find(fresh) ?? trail.wayFor(step));
  }

  back() {
    if (this.cursor?.trail.ways.length) this.go(this.cursor.trail.ways.at(-1) ^ 1);
  }

  go(way) {
    const stroke = this.cursor;
    if (way !== undefined) {
      stroke.trail.take(way);
      this.cursor = null; // Or `render` would take this change for an undoing.
      this.save(stroke);
      this.cursor = stroke;
    }
    this.view.follow(this.course.point(stroke.trail.tip));
    if (!this.isOver(stroke.trail)) return;
    this.work.finish();
    this.rest(stroke.trail.tip);
  }
}
