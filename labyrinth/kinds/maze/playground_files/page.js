// The controls. The board is the first maze with each saved change made to it in turn. A change is
// small, so `work` can undo as many on the largest board as on any other.

const BOARDS_REMEMBERED = 20;
const KEY_PAN_PIXELS = 60;

const setup = JSON.parse(byId("setup").textContent);
const firstMaze = setup.maze ? Maze.unpack(setup.maze) : null;
const board = byId("board");
const chosenTool = () => document.querySelector("[name=tool]:checked").value;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
// A maze of cells has a square for each cell and for each wall between them.
const toSquares = (length) => (setup.unit === "cell" ? 2 * length + 1 : length);
const fromSquares = (length) => (setup.unit === "cell" ? (length - 1) / 2 : length);

let maze, automaton, cursor;
let stroke = null; // The one being drawn.
const boards = new Map(); // The latest few, each by the change that led to it.
let animation = null;

const view = new View(board, repaint);
const work = new Work(`playground/${setup.id}`, {
  onChange: load,
  onRefusal: () => { byId("saving").textContent = "This browser cannot keep your maze. Save it as text."; },
});

function changed(before, change) {
  if (change.random) return Maze.random(...change.random);
  if (change.original) return firstMaze;
  if (change.clear) return before.cleared();
  return change.resize ? before.resized(change.resize) : before.drawn(change.tool, change.squares, change.carried);
}

function replayed() {
  const changes = work.names("change/").map((name) => work.get(name));
  const known = changes.findLastIndex((change) => boards.has(change) || change.random || change.original);
  let result = firstMaze;
  for (const change of changes.slice(Math.max(known, 0))) {
    result = boards.get(change) ?? changed(result, change);
    boards.delete(change);
    boards.set(change, result);
  }
  for (const old of [...boards.keys()].slice(0, -BOARDS_REMEMBERED)) boards.delete(old);
  return result;
}

const nextName = () => `change/${String(work.names("change/").length).padStart(6, "0")}`;

function commit(change) {
  stroke = null;
  const next = changed(maze, change);
  boards.set(change, next);
  if (!next.equals(maze)) work.commit({ [nextName()]: change });
}

function load() {
  const before = maze;
  maze = replayed();
  if (maze === before) return;
  automaton = new Automaton(maze);
  if (before?.rows !== maze.rows || before.cols !== maze.cols) {
    cursor = maze.entrance;
    [byId("cols").value, byId("rows").value] = [maze.cols, maze.rows].map(fromSquares);
    byId("speed").value = Math.log2(maze.walls.length) * 0.3 + Math.sqrt(maze.walls.length) / 70 + 1;
    view.frame([0, 0], [maze.cols, maze.rows]);
  }
  pause();
}

function repaint() {
  paint(view, automaton, board.matches(":focus-visible") ? cursor : null);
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
    owed += (Math.min(now - (before ?? now), 100) / 1000) * 2 ** byId("speed").value;
    before = now;
    for (; owed >= 1; owed--) automaton.step();
    animation = automaton.finished ? null : requestAnimationFrame(frame);
    show();
  });
}

function outcome() {
  const { ticks, moves, finished, route } = automaton;
  if (!finished) return ticks ? `Tick ${ticks}.${moves === null ? "" : " Exit reached; tracing back."}` : "Ready.";
  if (moves === null) return "No route. Walls cut the exit off from the entrance.";
  const isCell = (square) => maze.place(square).every((index) => index % 2);
  const keepsToCells = setup.unit === "cell" && moves % 2 === 0 && isCell(maze.entrance)
    && route.every((square, step) => step % 2 || isCell(square));
  const inCells = keepsToCells ? `, which is ${counted(moves / 2, "move")} from cell to cell` : "";
  return `Solved in ${counted(moves, "move")} from square to square${inCells}.`;
}

function show() {
  const status = byId("status");
  status.ariaBusy = animation !== null; // Spares screen readers every tick.
  status.className = automaton.finished ? (automaton.moves === null ? "failed" : "solved") : "";
  status.textContent = outcome();
  byId("run").textContent = animation === null ? "Run" : "Pause";
  repaint();
}

function beginStroke(tool, carried) {
  work.finish();
  stroke = { name: nextName(), before: maze, change: { tool, squares: [], carried } };
}

function extendStroke(squares) {
  const change = { ...stroke.change, squares: [...stroke.change.squares, ...squares] };
  [stroke.change, cursor] = [change, squares.at(-1)];
  if (changed(stroke.before, change).equals(maze)) repaint();
  else work.change({ [stroke.name]: change });
}

function begin(point) {
  if (chosenTool() === "move" || point.some((p, i) => p < 0 || p > view.size[i])) return null;
  const first = maze.squareAt(point);
  let last = point;
  beginStroke({ S: "entrance", E: "exit" }[maze.letter(first)] ?? chosenTool(), false);
  extendStroke([first]);
  return {
    move(next) {
      if (!stroke || maze.squareAt(next) === cursor) return;
      const length = Math.ceil(distance(last, next)); // A quick stroke skips squares.
      extendStroke(Array.from({ length }, (_, step) => maze.squareAt(between(last, next, (step + 1) / length))));
      last = next;
    },
    end: () => work.finish(),
    cancel: () => work.abandon(),
  };
}

function press(event) {
  const [arrow, uses] = [ARROW_STEPS[event.key], event.key === " " || event.key === "Enter"];
  if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || uses || view.press(event.key))) return;
  event.preventDefault();
  if (!arrow && !uses) return;
  if (chosenTool() === "move") {
    if (arrow) view.pan(arrow.map((step) => -step * KEY_PAN_PIXELS));
    return;
  }
  if (arrow) cursor = maze.squareAt(maze.centre(cursor).map((p, i) => p + arrow[i]));
  if (uses || !event.shiftKey) work.finish();
  if (uses || event.shiftKey) {
    if (!work.step || stroke?.change.tool !== chosenTool()) beginStroke(chosenTool(), !uses);
    extendStroke([cursor]);
  }
  view.follow(maze.centre(cursor));
  const what = ["white", "wall", "entrance", "yellow", "green"][automaton.colours[cursor]];
  Object.assign(byId("status"), { className: "", textContent: `Square ${maze.place(cursor)}: ${what}.` });
}

/** What the Rows or the Columns box asks for, in squares. */
function lengthWanted(box) {
  const length = box.value === "" ? fromSquares(maze[box.id]) : clamp(Math.round(box.value), box.min, box.max);
  box.value = length;
  return toSquares(length);
}

function save() {
  const href = URL.createObjectURL(new Blob([maze.toText()], { type: "text/plain" }));
  Object.assign(document.createElement("a"), { href, download: "maze.txt" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const actions = {
  run: () => (animation === null ? run() : pause()),
  step: () => { automaton.step(); pause(); },
  skip: () => { while (!automaton.finished) automaton.step(); pause(); },
  random: () => commit({ random: [Math.max(maze.rows, 5), Math.max(maze.cols, 5), Math.random()] }),
  clear: () => commit({ clear: true }),
  original: () => commit({ original: true }),
  reset,
  save,
};
for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
for (const box of [byId("rows"), byId("cols")]) {
  [box.min, box.max] = [setup.unit === "cell" ? 2 : 4, fromSquares(setup.limit)];
  box.onchange = () => commit({ resize: { [box.id]: lengthWanted(box) } });
}
new Gestures(view, { begin, tap: (point) => begin(point)?.end(), needsHold: true });
board.onkeydown = press;
board.onfocus = board.onblur = repaint;
byId("original").hidden = !setup.maze;
if (!replayed()) work.keep({ [nextName()]: { random: [19, 25, Math.random()] } });
load();
