// Starting the page, and copying from it.

function offerCopy(button, field, getText) {
  const caption = button.textContent;
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(await getText());
      button.textContent = say("copied");
    } catch {
      field.select(); // Plain http has no clipboard API.
      button.textContent = say(document.execCommand("copy") ? "copied" : "selected");
    }
    setTimeout(() => { button.textContent = caption; }, 1500);
  };
}

async function openTracer(work, board, entry) {
  if (!puzzle.course) return null;
  const course = await Course.unpack(puzzle.course), { view, pencil } = board;
  const tracer = puzzle.entry === "route"
    ? new Route(course, { work, view, onSolved: () => entry.check() })
    : new Lines(course, { work, view, pencil, onJoined: (...ends) => entry.join(...ends) });
  if (puzzle.aided) board.tracer = tracer;
  return tracer;
}

function start() {
  const work = new Work(puzzle.id, {
    onChange: render,
    onRefusal: () => Object.assign(byId("saving"), { className: "fault", textContent: say("not_saved") }),
  });
  const board = new Board(work), entry = new Entry(work, board), hints = new Hints(work);
  const { field } = board.bookmark;
  function render() {
    for (const part of [board, entry, hints]) part.render();
  }
  byId("start-again").onclick = () => {
    if (!confirm(say("confirm_start"))) return;
    work.reset();
    for (const part of [board, entry, hints]) part.reset();
    for (const part of [window, document.querySelector(".panel")]) part.scrollTo(0, 0);
  };
  offerCopy(byId("copy-answer"), entry.field, () => entry.text());
  offerCopy(byId("copy-bookmark"), field, () => field.value);
  board.ready = openTracer(work, board, entry);
  board.ready.then(() => {
    render();
    board.element.setAttribute("aria-busy", false);
  });
  render();
}

start();
