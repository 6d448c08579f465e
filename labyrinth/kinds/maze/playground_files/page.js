const FILLS = [[255, 255, 255], [35, 38, 47], [240, 90, 85], [255, 221, 87], [62, 184, 110]];
const ARROWS = { ArrowUp: [-1, 0], ArrowRight: [0, 1], ArrowDown: [1, 0], ArrowLeft: [0, -1] };
const [LARGEST_SQUARE, SMALLEST_TYPE] = [56, 7];

const element = (id) => document.getElementById(id);
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const chosenTool = () => document.querySelector("[name=tool]:checked").value;
const setup = JSON.parse(element("setup").textContent);
const mostCells = (setup.limit - 1) / 2;
const board = element("board");

let maze, automaton, cursor;
let drag = null; // The tool in use and the last place it touched.
let animation = null;

function load(next) {
  maze = next;
  cursor = maze.entrance;
  element("speed").value = Math.log2(maze.walls.length) * 0.45;
  reset();
}

function reset() {
  automaton = new Automaton(maze);
  pause();
}

function pause() {
  cancelAnimationFrame(animation);
  animation = null;
  show();
}

function run() {
  if (automaton.finished) reset();
  let [owed, before] = [1, null];
  animation = requestAnimationFrame(function frame(now) {
    owed += (Math.min(now - (before ?? now), 100) / 1000) * 2 ** element("speed").value;
    before = now;
    for (; owed >= 1; owed--) automaton.step();
    animation = automaton.finished ? null : requestAnimationFrame(frame);
    show();
  });
}

function show() {
  const { ticks, moves, finished } = automaton;
  const unit = moves === 1 ? "move" : "moves";
  let message = ticks ? `Tick ${ticks}.` : "Ready.";
  if (finished) message = moves === null ? "No route." : `Solved in ${moves} ${unit}.`;
  else if (moves !== null) message += " Exit reached; tracing back.";
  element("status").ariaBusy = animation !== null; // Spares screen readers every tick.
  element("status").textContent = message;
  element("run").textContent = animation === null ? "Run" : "Pause";
  paint();
}

function paint() {
  const { rows, cols } = maze;
  const stage = element("stage");
  const fit = Math.min(stage.clientWidth / cols, stage.clientHeight / rows, LARGEST_SQUARE);
  const size = Math.max(1, Math.floor(fit * devicePixelRatio));
  const shown = Math.min(fit, size / devicePixelRatio);
  [board.width, board.height] = [cols * size, rows * size];
  [board.style.width, board.style.height] = [`${cols * shown}px`, `${rows * shown}px`];
  const pen = board.getContext("2d");
  pen.imageSmoothingEnabled = false;
  pen.drawImage(pixelASquare(), 0, 0, board.width, board.height);
  if (shown >= 2 * SMALLEST_TYPE) paintLabels(pen, size);
  if (board.matches(":focus-visible")) {
    const [row, col] = maze.place(cursor);
    [pen.strokeStyle, pen.lineWidth] = ["#3d7bff", Math.max(2, size / 8)];
    pen.strokeRect(col * size, row * size, size, size);
  }
}

function pixelASquare() {
  const pixels = new ImageData(maze.cols, maze.rows);
  pixels.data.fill(255);
  automaton.colours.forEach((colour, square) => pixels.data.set(FILLS[colour], 4 * square));
  const picture = new OffscreenCanvas(maze.cols, maze.rows);
  picture.getContext("2d").putImageData(pixels, 0, 0);
  return picture;
}

function paintLabels(pen, size) {
  [pen.textAlign, pen.textBaseline, pen.strokeStyle] = ["center", "middle", "#80808028"];
  automaton.numbers.forEach((number, square) => {
    const [row, col] = maze.place(square);
    pen.strokeRect(col * size, row * size, size, size);
    const label = number > 0 ? String(number) : maze.letter(square);
    if (!label) return;
    // Bold as well as green, so that the route does not rest on colour alone.
    const weight = automaton.colours[square] === YELLOW ? 400 : 800;
    pen.font = `${weight} ${size * 0.45}px system-ui, sans-serif`;
    pen.fillText(label, (col + 0.5) * size, (row + 0.53) * size, size * 0.9);
  });
}

function squareAt(row, col) {
  return clamp(row, 0, maze.rows - 1) * maze.cols + clamp(col, 0, maze.cols - 1);
}

function squareUnder(event) {
  const box = board.getBoundingClientRect();
  return squareAt(Math.floor(((event.clientY - box.top) / box.height) * maze.rows),
    Math.floor(((event.clientX - box.left) / box.width) * maze.cols));
}

function dragTo(square) {
  const [[row0, col0], [row1, col1]] = [maze.place(drag.square), maze.place(square)];
  if (drag.tool === "wall" || drag.tool === "erase") { // A quick stroke skips squares.
    const steps = Math.max(Math.abs(row1 - row0), Math.abs(col1 - col0), 1);
    for (let step = 1; step <= steps; step++) {
      const between = (from, to) => Math.round(from + ((to - from) * step) / steps);
      maze.edit(drag.tool, squareAt(between(row0, row1), between(col0, col1)));
    }
  } else if (square === drag.square || !maze.walls[square]) { // Dragged ends leave walls intact.
    maze.edit(drag.tool, square);
  }
  drag.square = cursor = square;
  reset();
}

function cellsWanted(id) {
  return (element(id).value = clamp(Math.round(element(id).value), 2, mostCells));
}

function save() {
  const href = URL.createObjectURL(new Blob([maze.toText()], { type: "text/plain" }));
  Object.assign(document.createElement("a"), { href, download: "maze.txt" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const randomMaze = () => Maze.random(cellsWanted("rows"), cellsWanted("cols"));
const actions = {
  run: () => (animation === null ? run() : pause()),
  step: () => { automaton.step(); pause(); },
  random: () => load(randomMaze()),
  clear: () => { maze.clear(); reset(); },
  reset,
  save,
};
for (const [id, action] of Object.entries(actions)) element(id).onclick = action;

board.onpointerdown = (event) => {
  if (event.button || !event.isPrimary) return;
  const square = squareUnder(event);
  drag = { tool: { S: "entrance", E: "exit" }[maze.letter(square)] ?? chosenTool(), square };
  board.setPointerCapture(event.pointerId);
  dragTo(square);
};
board.onpointermove = (event) => {
  if (drag && event.isPrimary && squareUnder(event) !== drag.square) dragTo(squareUnder(event));
};
board.onpointerup = board.onpointercancel = () => { drag = null; };
board.onkeydown = (event) => {
  const [arrow, press] = [ARROWS[event.key], event.key === " " || event.key === "Enter"];
  if (!arrow && !press) return;
  event.preventDefault();
  const [row, col] = maze.place(cursor);
  if (arrow) cursor = squareAt(row + arrow[0], col + arrow[1]);
  if (press || event.shiftKey) {
    maze.edit(chosenTool(), cursor);
    reset();
  } else paint();
  const what = ["white", "wall", "entrance", "yellow", "green"][automaton.colours[cursor]];
  element("status").textContent = `Square ${maze.place(cursor)}: ${what}.`;
};
board.onfocus = board.onblur = window.onresize = paint;

element("rows").max = element("cols").max = mostCells;
element("limit").textContent = `Mazes hold up to ${mostCells} cells (${setup.limit} squares) a side.`;
load(setup.maze ? new Maze(setup.maze) : randomMaze());
