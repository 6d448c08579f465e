// Mouse, pen and fingers on a View. One pointer uses the page's tool; all else pans and zooms.

class Gestures {
  static TAP_PIXELS = 8;
  static HOLD_MS = 350;

  /**
   * `tool.begin(point, { finger, held })` returns a stroke, with move(point), end() and cancel(), or
   * else nothing, and then the drag pans. A finger that rests is offered to it again, as `held`.
   * With `tool.needsHold`, a finger draws only after resting, so that a swipe scrolls.
   * A stroke that sets `isSwipe` is cancelled, and the rest of its drag pans.
   * `tool.tap(point)` hears of a press that neither moved nor drew.
   */
  constructor(view, tool) {
    Object.assign(this, { view, tool, pointers: new Map(), stroke: null, tap: null });
    const { element } = view;
    element.onpointerdown = (event) => this.down(event);
    element.onpointermove = (event) => this.move(event);
    element.onpointerup = element.onpointercancel = (event) => this.up(event);
    element.oncontextmenu = (event) => { if (this.pointers.size) event.preventDefault(); };
    // Or else Chrome takes a quick stroke for a fling, and spends the next tap on stopping it.
    element.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
    element.addEventListener("wheel", (event) => {
      event.preventDefault();
      // Wheels may count in lines, and a pinch on a trackpad comes as small steps with Ctrl.
      const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 5 : 1);
      view.zoom(2 ** (-clamp(pixels, -150, 150) / 300), this.within([event.clientX, event.clientY]));
    }, { passive: false });
  }

  within([x, y]) {
    const { left, top } = this.view.element.getBoundingClientRect();
    return [x - left, y - top];
  }

  pointAt(position) { return this.view.toPoint(this.within(position)); }

  down(event) {
    if (event.button > 1) return;
    const position = [event.clientX, event.clientY];
    this.pointers.set(event.pointerId, position);
    this.view.element.setPointerCapture(event.pointerId);
    // A pinch's first finger has begun a stroke that nobody wanted.
    if (this.tap || event.timeStamp - this.pressed < Gestures.HOLD_MS) this.stroke?.cancel();
    else this.stroke?.end();
    this.stroke = null;
    this.forgetTap();
    if (this.pointers.size > 1 || event.button || event.shiftKey) return;
    [this.tap, this.pressed] = [position, event.timeStamp];
    const finger = event.pointerType === "touch";
    const begin = (held) => { this.stroke = this.tool.begin(this.pointAt(position), { finger, held }); };
    if (!(finger && this.tool.needsHold)) begin(false);
    if (finger && !this.stroke) this.hold = setTimeout(begin, Gestures.HOLD_MS, true);
  }

  forgetTap() {
    clearTimeout(this.hold);
    this.tap = null;
  }

  move(event) {
    const last = this.pointers.get(event.pointerId), position = [event.clientX, event.clientY];
    if (!last) return;
    const other = [...this.pointers.values()].find((held) => held !== last);
    this.pointers.set(event.pointerId, position);
    if (this.tap && distance(this.tap, position) > Gestures.TAP_PIXELS) this.forgetTap();
    if (this.stroke) {
      // A busy page is told of a curve in one event.
      const parts = event.getCoalescedEvents?.() ?? [];
      for (const part of parts.length ? parts : [event]) {
        this.stroke.move(this.pointAt([part.clientX, part.clientY]));
      }
      if (!this.stroke.isSwipe) return;
      this.stroke.cancel();
      this.stroke = null;
    }
    const { view } = this, step = position.map((p, i) => (p - last[i]) / this.pointers.size);
    const height = view.offset[1];
    view.pan(step);
    if (other) {
      const spread = distance(position, other) / Math.max(distance(last, other), 1);
      view.zoom(spread, this.within(between(position, other, 0.5)));
    } else if (event.pointerType === "touch") {
      scrollBy(0, view.offset[1] - height - step[1]); // What the picture cannot take moves the page.
    }
  }

  up(event) {
    if (!this.pointers.delete(event.pointerId)) return;
    if (this.stroke) this.stroke.end();
    else if (this.tap && event.type === "pointerup") this.tool.tap(this.pointAt(this.tap));
    this.stroke = null;
    this.forgetTap();
  }
}
