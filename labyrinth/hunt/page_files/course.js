// Places and the passages between them, on any lattice: the twin of model/course.py.

class Course {
  static async unpack({ precision, ends, columns }) {
    const unpacked = await Promise.all(Object.entries(columns).map(async ([name, text]) => {
      const stream = new Blob([fromBase64(text)]).stream().pipeThrough(new DecompressionStream("deflate"));
      const column = new Int32Array(await new Response(stream).arrayBuffer());
      for (let i = 1; i < column.length; i++) column[i] += column[i - 1];
      return [name, column];
    }));
    return new Course({ precision, ends, ...Object.fromEntries(unpacked) });
  }

  constructor(fields) {
    Object.assign(this, fields);
    // A way is a passage in one direction: twice its number, plus one if backwards.
    // The ways out of each place form a linked list.
    this.firstWay = new Int32Array(this.x.length).fill(-1);
    this.nextWay = new Int32Array(2 * this.one.length);
    for (let way = 0; way < this.nextWay.length; way++) {
      const place = this.source(way);
      this.nextWay[way] = this.firstWay[place];
      this.firstWay[place] = way;
    }
  }

  point(place) { return [this.x[place] / this.precision, this.y[place] / this.precision]; }
  source(way) { return this.one[way >> 1] + (way & 1) * this.span[way >> 1]; }
  target(way) { return this.source(way ^ 1); }
  length(way) { return distance(this.point(this.source(way)), this.point(this.target(way))); }

  /** The letters of a way's move; none if it only carries on the move before. */
  letters(way) {
    const digits = String((way & 1 ? this.back : this.there)[way >> 1]);
    return [...digits].reverse().map((digit) => "NESWIOCA"[digit - 1] ?? "").join("");
  }

  ways(place) {
    const ways = [];
    for (let way = this.firstWay[place]; way >= 0; way = this.nextWay[way]) ways.push(way);
    return ways;
  }

  /** The ways on from the end of this one. */
  onward(way) { return this.ways(this.target(way)).filter((next) => next !== (way ^ 1)); }

  /** The place nearest a point and within reach of it, of those given or else of all. */
  nearest(point, reach, places = this.x.keys()) {
    const [x, y] = point.map((p) => p * this.precision);
    let [found, least] = [undefined, (reach * this.precision) ** 2];
    for (const place of places) {
      const apart = (this.x[place] - x) ** 2 + (this.y[place] - y) ** 2;
      if (apart < least) [found, least] = [place, apart];
    }
    return found;
  }

  /** How nearly a way runs in the direction of a unit step: from 1 down to -1. */
  agreement(way, [dx, dy]) {
    const [from, to] = [this.point(this.source(way)), this.point(this.target(way))];
    return ((to[0] - from[0]) * dx + (to[1] - from[1]) * dy) / this.length(way);
  }

  /** SVG path data for a trail. */
  outline({ start, ways }) {
    const pieces = ways.map((way) => {
      const to = this.point(this.target(way)), bend = (this.bend[way >> 1] / this.precision) * (way & 1 ? -1 : 1);
      if (!bend) return `L${to}`;
      const radius = (this.length(way) / 2 / Math.sin((Math.abs(bend) * Math.PI) / 4)).toFixed(3);
      return `A${radius} ${radius} 0 ${+(Math.abs(bend) > 2)} ${+(bend > 0)} ${to}`;
    });
    return `M${this.point(start)}${pieces.join("")}`;
  }
}

/** A walk through a course, which backs up when it is retraced. */
class Trail {
  constructor(course, start, ways = []) {
    Object.assign(this, { course, start, ways });
  }

  get tip() { return this.ways.length ? this.course.target(this.ways.at(-1)) : this.start; }
  get length() { return this.ways.reduce((sum, way) => sum + this.course.length(way), 0); }
  get places() { return [this.start, ...this.ways.map((way) => this.course.target(way))]; }

  take(way) {
    if (way === (this.ways.at(-1) ^ 1) && this.ways.length) this.ways.pop();
    else this.ways.push(way);
  }

  /** The next way that could have been taken in place of the last. */
  otherWay() {
    const [before, last] = [this.ways.at(-2), this.ways.at(-1)];
    const ways = before === undefined ? this.course.ways(this.start) : this.course.onward(before);
    return ways[(ways.indexOf(last) + 1) % ways.length];
  }

  /** The way on that an arrow key asks for, if any. Going back comes last among equals. */
  wayFor(step) {
    const back = this.ways.length ? this.ways.at(-1) ^ 1 : -1;
    const merit = (way) => this.course.agreement(way, step) - (way === back ? 0.1 : 0);
    return this.course.ways(this.tip).filter((way) => merit(way) > 0.3).sort((a, b) => merit(b) - merit(a))[0];
  }
}
