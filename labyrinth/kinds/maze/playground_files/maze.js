// Squares are numbered row by row from 0.
class Maze {
  constructor({ rows, cols, walls, entrance, exits }) {
    Object.assign(this, { rows, cols, walls, entrance, exits });
  }

  // Saved, the walls are bits in Base64, as playground.py writes them.
  static unpack(saved) {
    const bytes = atob(saved.walls), walls = new Uint8Array(saved.rows * saved.cols);
    for (let at = 0; at < walls.length; at++) walls[at] = (bytes.charCodeAt(at >> 3) >> (7 - (at & 7))) & 1;
    return new Maze({ ...saved, walls });
  }

  pack() {
    const { rows, cols, walls, entrance, exits } = this, bytes = new Uint8Array(Math.ceil(walls.length / 8));
    for (let at = 0; at < walls.length; at++) bytes[at >> 3] |= walls[at] << (7 - (at & 7));
    return { rows, cols, walls: btoa(String.fromCharCode(...bytes)), entrance, exits };
  }

  // A backtracker maze. An even side leaves a double wall.
  static random(rows, cols) {
    const walls = new Uint8Array(rows * cols).fill(1);
    const exits = [(rows - 3 + (rows % 2)) * cols + cols - 3 + (cols % 2)];
    const maze = new Maze({ rows, cols, walls, entrance: cols + 1, exits });
    const trail = [maze.entrance];
    while (trail.length) {
      const cell = trail.at(-1);
      maze.walls[cell] = 0;
      const doors = maze.neighbours(cell)
        .filter((door) => !maze.onEdge(door) && !maze.onEdge(2 * door - cell) && maze.walls[2 * door - cell]);
      const door = doors[Math.floor(Math.random() * doors.length)];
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

  edit(tool, square) {
    if (this.letter(square)) return;
    this.walls[square] = tool === "wall";
    if (tool === "entrance") this.entrance = square;
    if (tool === "exit") this.exits = [square];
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
    const [entrance, exits] = [moved(this.entrance), [...new Set(this.exits.map(moved))]];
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

