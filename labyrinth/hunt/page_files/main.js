// Saving, copying, and starting the page.

/** The solver's work on one puzzle. The page works on if the browser refuses storage. */
function openStore(puzzleId) {
  const attempt = (action) => {
    try {
      return action();
    } catch {
      byId("saving").textContent = "This browser cannot save your work. Copy it before you leave.";
      return null;
    }
  };
  const key = (name) => `labyrinth/${puzzleId}/${name}`;
  return {
    load: (name) => attempt(() => JSON.parse(localStorage.getItem(key(name)))),
    save: (name, value) => attempt(() => localStorage.setItem(key(name), JSON.stringify(value))),
  };
}

function offerCopy(button, field, getText) {
  const caption = button.textContent;
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(await getText());
      button.textContent = "Copied";
    } catch {
      field.select(); // Plain http has no clipboard API.
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    setTimeout(() => { button.textContent = caption; }, 1500);
  };
}

function start() {
  const puzzle = JSON.parse(document.body.dataset.puzzle), store = openStore(puzzle.id);
  const entry = new Entry(store, puzzle), { bookmark } = new Board(store, puzzle.grid);
  offerCopy(byId("copy-answer"), entry.field, () => entry.text());
  offerCopy(byId("copy-bookmark"), bookmark.field, () => bookmark.field.value);
}

start();
