// Keeping the picture in step with the settings.

import { h, segments, showProgress } from "./dom.js";
import * as panel from "./panel.js";
import { job, Latest, Unreachable } from "./server.js";
import { settings } from "./settings.js";
import { learn, showSite } from "./site.js";
import { decoded, showPictures } from "./stage.js";

const PATIENCE_MS = 400; // Quicker work shows no progress, and half-typed text no error.
const WARNING = "Warning: ";

const latest = new Latest();
let view = "", timer;

export const warningsIn = (notes) => notes.filter((note) => note.startsWith(WARNING)).map((note) => note.slice(WARNING.length));

/** `state` is "working", "stopped", "wrong", or nothing once the picture is true. */
function status(state, text = "") {
  clearTimeout(timer);
  byId("status").hidden = !state;
  byId("status").dataset.state = state ?? "";
  byId("status-text").textContent = text;
  byId("board").ariaBusy = state === "working";
}

function working(progress) {
  status("working");
  showProgress(byId("status-text"), byId("progress"), progress);
}

export function refresh() {
  clearTimeout(timer);
  byId("board").ariaBusy = true;
  timer = setTimeout(working, PATIENCE_MS, { doing: "Drawing" });
  const asked = { order: settings.order, view, solution: byId("solution").checked };
  byId("recipe").ariaBusy = true;
  latest.run(async (signal) => {
    await job("preview", asked, signal, (told) => hear(told, signal));
    if (byId("recipe").open) showRecipe(await job("recipe", { order: asked.order }, signal));
  }, (error) => {
    clearTimeout(timer);
    timer = setTimeout(fail, document.activeElement.matches("[type=text]") ? PATIENCE_MS : 0, error);
  });
}

async function hear(told, signal) {
  if (told.panel) {
    panel.describe(told.panel);
    learn(told.measures);
  } else if (told.pictures) {
    await decoded(told.pictures);
    if (!signal.aborted) show(told);
  } else if (told.doing) working(told);
}

function show(told) {
  showPictures(told.pictures);
  showSite(told.site);
  segments(byId("views"), told.views ?? [], told.view, (picked) => {
    [view, byId("solution").checked] = [picked, false];
    refresh();
  });
  byId("solving").hidden = !told.hasSecret;
  byId("another").hidden = byId("vary").hidden = !told.varies;
  byId("identity").textContent = told.id ?? "";
  const unplaced = panel.settle(told.idle ?? [], warningsIn(told.notes));
  byId("notes").replaceChildren(
    ...unplaced.map((warning) => h("span", { className: "warning" }, `${WARNING}${warning} `)),
    told.answer ? h("span", { className: "answer" }, `Answer: ${told.answer} `) : "",
    told.notes.filter((note) => !note.startsWith(WARNING)).join(" "));
  status(null);
}

function showRecipe({ command, shell, preset }) {
  byId("shell").textContent = shell;
  [byId("command").textContent, byId("preset").textContent, byId("recipe").ariaBusy] = [command, preset, false];
}

function fail(error) {
  if (error instanceof Unreachable) return status("stopped", error.message);
  const last = byId("sheets").childElementCount ? "This is the last good picture." : "";
  return status("wrong", panel.fault(error.message) ? `A setting needs a look. ${last}` : `${error.message} ${last}`);
}

/** Stop, and clear the stage for another thing. */
export function leave() {
  latest.cancel();
  status(null);
  view = "";
  byId("solution").checked = false;
  showPictures([]);
  showSite(null);
  for (const id of ["identity", "notes", "command", "preset"]) byId(id).textContent = "";
}

byId("solution").onchange = byId("retry").onclick = refresh;
byId("recipe").ontoggle = () => byId("recipe").open && refresh();
byId("cancel").onclick = () => {
  latest.cancel();
  status("stopped", "Cancelled. The picture does not show the latest settings.");
  byId("retry").focus();
};
