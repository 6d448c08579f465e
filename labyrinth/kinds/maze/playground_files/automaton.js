const [WHITE, BLACK, RED, YELLOW, GREEN] = [0, 1, 2, 3, 4];

// The same rules as automaton.py, in the same order, so the numbers and the route agree.
class Automaton {
  constructor(maze) {
    this.maze = maze;
    this.colours = Uint8Array.from(maze.walls);
    this.numbers = new Int32Array(maze.walls.length).fill(-1);
    for (const exit of maze.exits) this.colours[exit] = GREEN;
    this.colours[maze.entrance] = RED;
    this.numbers[maze.entrance] = 0;
    this.front = [maze.entrance];
    this.ticks = 0;
    this.tip = maze.exits.includes(maze.entrance) ? maze.entrance : null; // Of the green route.
    this.moves = this.tip === null ? null : 0;
    this.route = []; // The green squares, from the exit back.
  }

  get finished() {
    return this.tip === null ? !this.front.length : this.numbers[this.tip] <= 1;
  }

  step() {
    if (this.finished) return;
    if (this.tip === null) this.flood();
    else this.retreat();
  }

  flood() {
    const reached = [];
    for (const square of this.front.flatMap((old) => this.maze.neighbours(old))) {
      if (this.colours[square] === BLACK || this.numbers[square] >= 0) continue;
      this.numbers[square] = this.ticks + 1;
      reached.push(square);
      if (this.colours[square] === WHITE) this.colours[square] = YELLOW;
      else this.tip ??= square;
    }
    this.front = reached;
    if (reached.length) this.ticks++;
    if (this.tip !== null) [this.moves, this.route] = [this.ticks, [this.tip]];
  }

  retreat() {
    const lower = this.numbers[this.tip] - 1;
    this.tip = this.maze.neighbours(this.tip).find((square) => this.numbers[square] === lower);
    this.colours[this.tip] = GREEN;
    this.route.push(this.tip);
    this.ticks++;
  }
}

