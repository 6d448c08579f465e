// Squares are numbered row by row from 0.
class Maze {
  constructor({ rows, cols, walls, entrance, exits }) {
    Object.assign(this, { rows, cols, entrance, exits, walls: Uint8Array.from(walls, Number) });
  }

  // A backtracker maze of the given size in cells.
  static random(cellRows, cellCols) {
    const [rows, cols] = [2 * cellRows + 1, 2 * cellCols + 1];
    const walls = new Uint8Array(rows * cols).fill(1);
    const exits = [(rows - 1) * cols - 2];
    const maze = new Maze({ rows, cols, walls, entrance: cols + 1, exits });
    const trail = [maze.entrance];
    while (trail.length) {
      const cell = trail.at(-1);
      maze.walls[cell] = 0;
      const doors = maze.neighbours(cell)
        .filter((door) => !maze.onEdge(door) && maze.walls[2 * door - cell]);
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

  clear() {
    this.walls = this.walls.map((_, square) => this.onEdge(square) && !this.letter(square));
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
    return lines.join("\n") + "\n";
  }
}

