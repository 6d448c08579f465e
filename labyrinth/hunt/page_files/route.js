// Solving a maze by drawing. The route that is drawn and the moves that are typed are one value.

class Route {
  static REACH = 0.9; // Walls keep the route true, so the pointer may be sloppy.
  static GRASP_PIXELS = 22;

  constructor(course, { work, view, onSolved }) {
    Object.assign(this, { course, work, view, onSolved });
    this.goals = new Set(course.ends.slice(1));
    if (puzzle.picture) byId("marks").classList.add("picture", puzzle.lattice ?? "square");
  }

  /** As much of some moves as the passages allow: how many, and how many letters are left over. */
  walk(moves) {
    const { course } = this, trail = new Trail(course, course.ends[0]);
    let [done, steps] = [0, 0];
    for (;;) {
      const ahead = trail.ways.length ? course.onward(trail.ways.at(-1)) : [];
      const named = (open) => course.letters(open) && moves.startsWith(course.letters(open), done);
      const way = ahead.find((open) => !course.letters(open)) ?? course.ways(trail.tip).find(named);
      if (way === undefined) return { trail, steps, left: moves.length - done };
      trail.ways.push(way);
      done += course.letters(way).length;
      steps += +Boolean(course.letters(way));
    }
  }

  /** The walk that typed text stands for, without any step in at Start or out at Finish. */
  read(text) {
    const walks = withinGates(parseRoute(text), puzzle.gates).map((moves) => this.walk(moves));
    const solves = ({ trail, left }) => !left && this.goals.has(trail.tip);
    const best = walks.find(solves) ?? walks.reduce((a, b) => (b.trail.ways.length > a.trail.ways.length ? b : a));
    return { ...best, solved: solves(best) };
  }

  reset() { showTip(this.course.point(this.trail.tip)); }

  render() {
    const text = this.work.get("answer") ?? "";
    if (text === this.shown) return;
    try {
      this.trail = this.read(text).trail;
    } catch {
      this.trail = this.walk("").trail; // The answer box says what is amiss.
    }
    this.draw(text);
  }

  draw(text) {
    this.shown = text;
    byId("traces").replaceChildren(makePath(this.course.outline(this.trail), COLOURS[0]));
    showTip(this.course.point(this.trail.tip));
  }

  save() {
    const { ways, places, tip } = this.trail;
    ways.length = places.indexOf(tip); // Coming round a loop rubs it out.
    const moves = this.trail.ways.map((way) => this.course.letters(way)).join("");
    this.draw(moves);
    this.work.change({ answer: moves });
    if (this.goals.has(this.trail.tip)) this.onSolved();
  }

  /** Where a drag from this point takes up the route: at its tip, along it, or at Start. */
  placeGrasped(point) {
    const { course, view } = this, { start, places, tip } = this.trail;
    const grasp = Route.GRASP_PIXELS / view.scale, along = course.nearest(point, 0.6, places);
    if (distance(course.point(tip), point) < Math.max(grasp, along === undefined ? 1.1 : 0)) return tip;
    return along ?? (endLabelledAt(point, grasp) === 0 ? start : course.nearest(point, Math.max(grasp, 1.1), places));
  }

  begin(point, { finger, held }) {
    const { course, view, work, goals } = this, { start, ways, places, tip } = this.trail;
    const from = this.placeGrasped(point);
    // To cut the route short, or to spoil a finished one, a finger must rest on it first.
    if (from === undefined || (finger && !held && (from !== tip || goals.has(tip)))) return null;
    const trail = new Trail(course, start, ways.slice(0, places.lastIndexOf(from)));
    return new Drag(trail, point, {
      view, work, goals,
      reach: Route.REACH,
      mayBeSwipe: finger && !held,
      onMove: () => {
        this.trail = trail;
        this.save();
      },
      onEnd: () => showTip(course.point(this.trail.tip)),
    });
  }

  steer(step) { this.go(this.trail.wayFor(step)); }

  back() {
    if (this.trail.ways.length) this.go(this.trail.ways.at(-1) ^ 1);
  }

  /** Four arrow keys cannot tell apart all the ways out of a cell that is not square. */
  other() {
    if (!this.trail.ways.length) return;
    const way = this.trail.otherWay();
    this.trail.ways.pop();
    this.go(way);
  }

  go(way) {
    if (way === undefined) return;
    this.trail.take(way);
    this.save();
    // Undo goes back to the last fork.
    if (this.course.ways(this.trail.tip).length !== 2) this.work.finish();
    this.view.follow(this.course.point(this.trail.tip));
  }
}
