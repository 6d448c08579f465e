// Squares are numbered row by row from 0.
class Maze {
  constructor({ rows, cols, walls, entrance, exits }) {
    Object.assign(this, { rows, cols, walls, entrance, exits });
  }

  // The walls are bits in Base64, as animation.py writes them.
  static unpack(saved) {
    const bytes = atob(saved.walls), walls = new Uint8Array(saved.rows * saved.cols);
    for (let at = 0; at < walls.length; at++) walls[at] = (bytes.charCodeAt(at >> 3) >> (7 - (at & 7))) & 1;
    return new Maze({ ...saved, walls });
  }

  // A backtracker maze, for a seed from 0 to 1. An even side leaves a double wall.
  static random(rows, cols, seed) {
    let state = seed * 2 ** 32;
    const chance = () => {
      state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
      return state / 2 ** 32;
    };
    const walls = new Uint8Array(rows * cols).fill(1);
    const exits = [(rows - 3 + (rows % 2)) * cols + cols - 3 + (cols % 2)];
    const maze = new Maze({ rows, cols, walls, entrance: cols + 1, exits });
    const trail = [maze.entrance];
    while (trail.length) {
      const cell = trail.at(-1);
      maze.walls[cell] = 0;
      const doors = maze.neighbours(cell)
        .filter((door) => !maze.onEdge(door) && !maze.onEdge(2 * door - cell) && maze.walls[2 * door - cell]);
      const door = doors[Math.floor(chance() * doors.length)];
      if (doors.length) {
        maze.walls[door] = 0;
        trail.push(2 * door - cell);
      } else trail.pop();
    }
    return maze;
  }

  place(square) {
    return [Math.floor(square / this.cols), square % this.cols];
  }

  centre(square) {
    return this.place(square).reverse().map((index) => index + 0.5);
  }

  // The square at a point, or the nearest one.
  squareAt([x, y]) {
    return clamp(Math.floor(y), 0, this.rows - 1) * this.cols + clamp(Math.floor(x), 0, this.cols - 1);
  }

  // North, east, south, west.
  neighbours(square) {
    const [row, col] = this.place(square);
    const within = [row > 0, col < this.cols - 1, row < this.rows - 1, col > 0];
    return [square - this.cols, square + 1, square + this.cols, square - 1]
      .filter((_, side) => within[side]);
  }

  onEdge(square) {
    return this.neighbours(square).length < 4;
  }

  letter(square) {
    return square === this.entrance ? "S" : this.exits.includes(square) ? "E" : "";
  }

  // An end that is carried along leaves the walls in its way intact.
  drawn(tool, squares, carried) {
    const maze = new Maze({ ...this, walls: this.walls.slice() });
    const movesEnd = tool === "entrance" || tool === "exit";
    squares.forEach((square, step) => {
      if (maze.letter(square) || (movesEnd && (carried || step > 0) && maze.walls[square])) return;
      maze.walls[square] = tool === "wall";
      if (tool === "entrance") maze.entrance = square;
      if (tool === "exit") maze.exits = [square];
    });
    return maze;
  }

  equals(other) {
    const outline = ({ rows, cols, entrance, exits }) => String([rows, cols, entrance, exits]);
    return outline(this) === outline(other) && this.walls.every((wall, at) => wall === other.walls[at]);
  }

  cleared() {
    const walls = this.walls.map((_, square) => this.onEdge(square) && !this.letter(square));
    return new Maze({ ...this, walls });
  }

  // The drawing keeps its top left corner, within a new outer wall. Ends that fall off move in.
  resized({ rows = this.rows, cols = this.cols }) {
    const moved = (square) => {
      const [row, col] = this.place(square);
      return (row < rows - 1 || rows >= this.rows ? row : rows - 2) * cols
        + (col < cols - 1 || cols >= this.cols ? col : cols - 2);
    };
    const entrance = moved(this.entrance);
    const freeCorner = entrance === cols + 1 ? (rows - 1) * cols - 2 : cols + 1;
    const exits = [...new Set(this.exits.map(moved).map((exit) => (exit === entrance ? freeCorner : exit)))];
    const maze = new Maze({ rows, cols, walls: new Uint8Array(rows * cols), entrance, exits });
    maze.walls = maze.walls.map((_, square) => {
      const [row, col] = maze.place(square);
      const isOldEdge = (row >= this.rows - 1 && rows > this.rows) || (col >= this.cols - 1 && cols > this.cols);
      const isNewEdge = (row === rows - 1 && rows !== this.rows) || (col === cols - 1 && cols !== this.cols);
      if (maze.letter(square)) return 0;
      return isOldEdge || isNewEdge ? maze.onEdge(square) : this.walls[row * this.cols + col];
    });
    return maze;
  }

  toText() {
    const squares = Array.from(this.walls, (wall, at) => this.letter(at) || (wall ? "█" : " "));
    let lines = Array.from({ length: this.rows }, (_, row) =>
      squares.slice(row * this.cols, (row + 1) * this.cols).join(""));
    // Editors trim blank edges, and a reader would take them for a margin.
    if (squares.some((character, square) => character === " " && this.onEdge(square))) {
      const wall = "█".repeat(this.cols);
      lines = [wall, ...lines, wall].map((line) => `█${line}█`);
    }
    return `${lines.join("\n")}\n`;
  }
}

