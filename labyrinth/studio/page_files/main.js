// The page as a whole: which screen shows, and where dropped files go.

import { offerStarts, stopDrawing } from "./contacts.js";
import { given, h, notify } from "./dom.js";
import * as downloads from "./downloads.js";
import * as panel from "./panel.js";
import * as preview from "./preview.js";
import { job } from "./server.js";
import { freshSeed, settings } from "./settings.js";
import { chooseFiles, hand, restore, uploads } from "./uploads.js";

// Where a file goes when what is on show has no option for it.
const HOMES = { boundary: "field", matching: "hunt", mask: "sheet", font: "sheet" };

const complain = (error) => notify(error.message);
const drawStarts = offerStarts((name) => {
  settings.resume(name);
  edit(); // The settings may be as they were.
  byId("board").focus({ focusVisible: false });
}, complain);

let shown = null; // the starting point and the order that the picture is of

function screen(isEditing) {
  [byId("editor").hidden, byId("starts").hidden] = [!isEditing, isEditing];
  document.body.classList.toggle("choosing", !isEditing);
}

function choose() {
  shown = null;
  preview.leave();
  screen(false);
  drawStarts();
}

function edit() {
  const { start, order, about } = settings;
  if (!order) return choose();
  if (shown?.start === start && shown.order === JSON.stringify(order)) return undefined;
  if (shown?.start !== start) {
    stopDrawing();
    preview.leave();
    screen(true);
  }
  shown = { start, order: JSON.stringify(order) };
  byId("making").textContent = about?.title ?? order.design ?? order.preset;
  panel.show();
  preview.refresh();
  return downloads.make();
}

async function open(name) {
  settings.open((await job("open", { name })).order);
  edit();
}

async function take(files) {
  notify("");
  for (const file of files) {
    const use = await hand(file);
    if (use === "open") await open(file.name);
    else if (use) {
      if (!(shown && panel.controlFor(use))) settings.resume(HOMES[use]);
      // A boundary says where a field is, and how large.
      const { values } = settings.order, { width, height, origin, gate, ...others } = values;
      settings.amend({ values: { ...(use === "boundary" ? others : values), [use]: file.name } });
      settings.touched = use;
      edit();
    }
  }
}

function save(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

addEventListener("dragover", (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
});
addEventListener("drop", (event) => {
  const files = [...event.dataTransfer.files], control = panel.controlFor(event.target.closest?.("[data-option]")?.dataset.option);
  if (!files.length) return;
  event.preventDefault();
  if (control?.takesFiles) control.takeFiles(files);
  else take(files).catch(complain);
});
addEventListener("click", ({ target }) => {
  target.closest("[data-close]")?.closest("dialog").close();
});

byId("home").onclick = choose;
byId("open").onclick = () => chooseFiles((files) => take(files).catch(complain));
byId("another").onclick = () => settings.set("seed", freshSeed());
byId("reset").onclick = () => settings.reset();
byId("notice-close").onclick = () => notify("");
byId("copy-command").onclick = () => navigator.clipboard.writeText(byId("command").textContent).catch(complain);
byId("save-preset").onclick = () => save("my-preset.toml", byId("preset").textContent);

await restore().catch(() => {}); // A file that is missing is then reported by its control.
if (given.opened && settings.work.get("session") !== given.session) {
  settings.work.keep({ session: given.session });
  await open(given.opened).catch(complain);
}
settings.addEventListener("change", edit);
uploads.addEventListener("change", () => shown && preview.refresh());
edit();
