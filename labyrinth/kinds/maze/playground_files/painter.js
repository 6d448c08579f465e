// Drawing the squares that are in view.

const FILLS = [[255, 255, 255], [35, 38, 47], [240, 90, 85], [255, 221, 87], [62, 184, 110]];
const PIXELS = new Uint32Array(Uint8Array.from(FILLS.flatMap((fill) => [...fill, 255])).buffer);
const SMALLEST_NUMBERED = 11; // pixels a square
const PIN_RADIUS = 9;

function paint(view, automaton, cursor) {
  const canvas = view.element, pen = canvas.getContext("2d"), { maze } = automaton;
  [canvas.width, canvas.height] = view.room.map((length) => Math.round(length * devicePixelRatio));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.imageSmoothingEnabled = view.scale * devicePixelRatio < 2; // Or thin walls would drop out.
  pen.drawImage(pixelASquare(automaton), ...view.offset, maze.cols * view.scale, maze.rows * view.scale);
  [pen.textAlign, pen.textBaseline] = ["center", "middle"];
  if (view.scale >= SMALLEST_NUMBERED) paintNumbers(pen, view, automaton);
  if (view.scale < 2 * PIN_RADIUS) {
    paintRoute(pen, view, automaton);
    for (const square of [...maze.exits, maze.entrance]) paintPin(pen, view, maze, square);
  }
  if (cursor !== null) {
    const size = Math.max(view.scale, 8), [x, y] = view.toPixels(maze.centre(cursor));
    [pen.strokeStyle, pen.lineWidth] = ["#3d7bff", Math.max(2, size / 8)];
    pen.strokeRect(x - size / 2, y - size / 2, size, size);
  }
}

function pixelASquare({ maze, colours }) {
  const image = new ImageData(maze.cols, maze.rows), pixels = new Uint32Array(image.data.buffer);
  for (let square = 0; square < pixels.length; square++) pixels[square] = PIXELS[colours[square]];
  const picture = new OffscreenCanvas(maze.cols, maze.rows);
  picture.getContext("2d").putImageData(image, 0, 0);
  return picture;
}

function paintNumbers(pen, view, { maze, numbers, colours }) {
  const size = view.scale;
  const [[top, left], [bottom, right]] = [[0, 0], view.room].map((pixels) => maze.place(maze.squareAt(view.toPoint(pixels))));
  [pen.fillStyle, pen.strokeStyle] = ["#000", "#80808028"];
  for (let row = top; row <= bottom; row++) {
    for (let col = left; col <= right; col++) {
      const square = row * maze.cols + col, [x, y] = view.toPixels([col, row]);
      const label = numbers[square] > 0 ? String(numbers[square]) : maze.letter(square);
      pen.strokeRect(x, y, size, size);
      if (!label) continue;
      // Bold as well as green, so that the route does not rest on colour alone.
      pen.font = `${colours[square] === YELLOW ? 400 : 800} ${Math.max(size * 0.45, 8)}px system-ui, sans-serif`;
      pen.fillText(label, x + size / 2, y + 0.53 * size, size * 0.92);
    }
  }
}

/** Squares too small to see still show the route. */
function paintRoute(pen, view, { maze, route }) {
  if (view.scale >= 3) return;
  pen.beginPath();
  for (const square of route) pen.lineTo(...view.toPixels(maze.centre(square)));
  [pen.strokeStyle, pen.lineWidth, pen.lineJoin] = ["#0b8f45", 2, "round"];
  pen.stroke();
}

function paintPin(pen, view, maze, square) {
  const [x, y] = view.toPixels(maze.centre(square));
  pen.beginPath();
  pen.arc(x, y, PIN_RADIUS, 0, 2 * Math.PI);
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [`rgb(${FILLS[square === maze.entrance ? RED : GREEN]})`, "#fff", 2];
  pen.fill();
  pen.stroke();
  [pen.fillStyle, pen.font] = ["#000", "800 11px system-ui, sans-serif"];
  pen.fillText(maze.letter(square), x, y + 0.5);
}
