// A pointer that leads a trail along a course. It forgives an unsteady hand at any zoom.

class Drag {
  static WOBBLE_PIXELS = 14;
  static SWIPE_PIXELS = 40;
  static DETOUR_COST = 0.05; // Of two places about as near the pointer, the trail takes the sooner.

  /**
   * The trail keeps up while the pointer is within `reach` of it, and stops for good at one of the
   * `goals`. Let go just short of one of the `homes`, it goes there. `onMove` hears of each change.
   */
  constructor(trail, point, { view, work, reach, goals, homes = goals, mayBeSwipe, onMove, onEnd }) {
    Object.assign(this, { trail, point, view, work, goals, homes, mayBeSwipe, onMove, onEnd });
    this.wobble = Drag.WOBBLE_PIXELS / view.scale;
    this.reach = reach + this.wobble;
    this.givenLength = trail.length;
    this.walked = new Set(trail.ways.map((way) => way >> 1));
    this.show();
  }

  get gap() { return distance(this.trail.course.point(this.trail.tip), this.point); }
  get isStalled() { return !this.arrived && this.gap > this.reach + 0.5; }

  /** A finger that leaves the trail before it has added anything much was scrolling the page. */
  get isSwipe() {
    if (!this.mayBeSwipe || this.arrived) return false;
    const far = Drag.SWIPE_PIXELS / this.view.scale;
    return this.gap > this.reach + far && this.trail.length < this.givenLength + far;
  }

  /** The walks from the tip that are too short to solve anything. Over old ground they go further. */
  walks() {
    const { course, tip } = this.trail, seen = new Set([tip]);
    const [mostNew, most] = [3, 12].map((wobbles) => Math.max(2, wobbles * this.wobble));
    const walks = [{ place: tip, ways: [], length: 0, fresh: 0 }];
    for (const walk of walks) {
      for (const way of course.ways(walk.place)) {
        const place = course.target(way), step = course.length(way);
        const length = walk.length + step, fresh = walk.fresh + (this.walked.has(way >> 1) ? 0 : step);
        if (seen.has(place) || (walk.ways.length > 1 && (fresh > mostNew || length > most))) continue;
        seen.add(place);
        walks.push({ place, ways: [...walk.ways, way], length, fresh });
      }
    }
    return walks;
  }

  /** Take whichever of these walks ends nearest a point, if that is within reach. */
  approach(point, walks, reach) {
    const apart = ({ place }) => distance(this.trail.course.point(place), point);
    const cost = (walk) => apart(walk) + Drag.DETOUR_COST * walk.length;
    const [best] = walks.filter((walk) => apart(walk) < reach).sort((a, b) => cost(a) - cost(b));
    for (const way of best?.ways ?? []) {
      if (this.arrived) return;
      this.trail.take(way);
      this.walked.add(way >> 1);
      this.moved = true;
      this.arrived = this.trail.ways.length > 0 && this.goals.has(this.trail.tip);
    }
  }

  move(next) {
    const samples = Math.ceil(distance(this.point, next) / Math.max(0.15, this.wobble / 4));
    for (let i = 1; i <= samples && !this.arrived; i++) {
      this.approach(between(this.point, next, i / samples), this.walks(), this.reach);
    }
    this.point = next;
    this.report();
  }

  end() {
    const near = 1.1 + this.wobble;
    const isHome = ({ place, fresh, length }) => this.homes.has(place) && fresh > 0 && length < near + this.wobble;
    if (this.trail.length > this.givenLength) this.approach(this.point, this.walks().filter(isHome), near);
    this.report();
    this.work.finish();
    this.onEnd();
    byId("tether").removeAttribute("d");
    byId("trace-tip").classList.toggle("stalled", this.isStalled);
    if (this.isStalled) showBanner("note", say("stalled"));
  }

  cancel() {
    this.work.abandon();
    showTip(null);
    this.onEnd();
  }

  report() {
    if (this.moved) this.onMove();
    this.moved = false;
    this.show();
  }

  show() { showTip(this.trail.course.point(this.trail.tip), this.isStalled && this.point); }
}
