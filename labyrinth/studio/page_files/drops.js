// A dropped file is opened, asked about, or refused where the user is. It is never guessed at.

import { button, h, notify } from "./dom.js";
import { controlFor, ready } from "./panel.js";
import { job } from "./server.js";
import { orderFor, settings } from "./settings.js";
import { hand } from "./uploads.js";

// For each sort of file: the options that could take it, and how each is offered.
const USES = {
  picture: [
    ["mask", "The puzzle’s shape", "The puzzle fills its outline."],
    ["tone", "A picture in the lines", "The lines swell where it is dark."],
    ["reveal", "A hidden picture", "It appears when the answer is coloured in."],
    ["art", "Art beside the puzzle", "A logo, a photo or a frame, in its own colours."],
    ["aerial", "A picture from the air", "Its outlines are cut as paths."],
    ["cover_picture", "The book’s cover", "It goes on the front."],
  ],
  font: [["font", "The lettering", "The title and the words are set in it."]],
  map: [["boundary", "The ground’s outline", "The puzzle is fitted inside it."]],
};
USES.table = USES.map;
// Where a file can go from the first screen.
const FROM_HOME = {
  picture: USES.picture.slice(0, 4).map((use) => [...use, "sheet"]),
  map: [["boundary", "A field", "To cut a maze in.", "field"], ["boundary", "A garden", "To lay a labyrinth in.", "lawn"]],
};
FROM_HOME.table = FROM_HOME.map;

const REFUSALS = {
  map: "is an outline of some ground. It belongs in a Field or a Lawn labyrinth",
  font: "is a font. Pick something to make first, and then drop it in",
  part: "is one part of a shapefile. Drop it together with the .shp and the other parts",
  made: "was made by the studio for a map or a machine. To open that work, drop its design (.json) or its zip of everything",
};
const NO_USE = "is nothing that the studio can use here. Drop a picture, a field’s outline, a design or a zip of everything";

export async function take(files) {
  notify("");
  const handed = await hand(files);
  const works = handed.filter(({ sort }) => sort === "work");
  // Whatever comes with a design or a preset is its own.
  if (works.length) {
    for (const { name } of works) settings.begin((await job("open", { name })).order);
    return;
  }
  const whole = handed.filter(({ sort }) => sort !== "part");
  for (const { sort, name } of whole.length ? whole : handed) await place(sort, name);
}

async function place(sort, name) {
  const uses = settings.order ? USES[sort]?.filter(([option]) => controlFor(option)) : FROM_HOME[sort];
  if (!uses?.length) return notify(`${name} ${REFUSALS[sort] ?? NO_USE}.`);
  const use = uses.length === 1 && sort !== "table" ? uses[0] : await ask(name, uses);
  if (!use) return undefined;
  const [option, , , start] = use;
  if (start) {
    settings.begin(orderFor(start));
    await ready();
  }
  return controlFor(option).take(name);
}

function ask(name, uses) {
  const dialog = byId("asking");
  return new Promise((resolve) => {
    const offer = (use) => button("", () => {
      resolve(use);
      dialog.close();
    }, { className: "outlined use", "data-use": use[0] }, h("strong", {}, use[1]), h("span", { className: "help" }, use[2]));
    byId("asking-title").textContent = `What is ${name} for?`;
    byId("uses").replaceChildren(...uses.map(offer));
    dialog.onclose = () => dialog.open || resolve(null);
    dialog.showModal();
  });
}

addEventListener("dragover", (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
});
addEventListener("drop", (event) => {
  const files = [...event.dataTransfer.files], control = event.target.closest?.("[data-option]")?.control;
  if (!files.length) return;
  event.preventDefault();
  if (control?.takesFiles) control.takeFiles(files);
  else take(files).catch((error) => notify(error.message));
});
