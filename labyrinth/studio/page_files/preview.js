// Keeping the picture in step with the settings.

import { remedyButtons } from "./control.js";
import { button, h, segments, showProgress } from "./dom.js";
import * as panel from "./panel.js";
import { job, Latest, Unreachable } from "./server.js";
import { settings } from "./settings.js";
import { learn, showSite } from "./site.js";
import { decoded, showPictures } from "./stage.js";

const PATIENCE_MS = 400; // Quicker work shows no progress, and half-typed text no error.
const MOST_TABS = 5; // More views than this are in a list.

const latest = new Latest();
let view = "", timer;

/** The last good picture of a piece of work. Given `told`, keep that; given null, forget it. */
export async function lastGood(id, told) {
  try {
    const cache = await caches.open("labyrinth-pictures");
    if (told === undefined) return await (await cache.match(`/${id}`))?.json();
    await (told ? cache.put(`/${id}`, Response.json(told)) : cache.delete(`/${id}`));
  } catch {
    // A browser that keeps nothing only shows less.
  }
  return undefined;
}

/** `state` is "working", "stopped", "wrong", or nothing once the picture is true. */
function status(state, text = "", buttons = []) {
  clearTimeout(timer);
  byId("status").hidden = !state;
  byId("status").dataset.state = state ?? "";
  byId("status-text").textContent = text;
  byId("remedies").replaceChildren(...buttons);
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
  panel.settle(told);
  if (told.isDraft) return working({ doing: "Finishing" });
  showViews(told.views, told.view);
  byId("solving").hidden = !told.hasSecret;
  byId("another").hidden = !told.varies;
  byId("vary").hidden = !(told.varies && told.id);
  byId("identity").textContent = told.id ?? "";
  const [warnings, others] = [true, false].map((it) => told.notes.filter(({ isWarning }) => isWarning === it));
  byId("notes").replaceChildren(
    told.answer ? h("span", { className: "answer" }, `Answer: ${told.answer} `) : "",
    others.map(({ text }) => text).join(" "),
    ...warnings.map((warning) => h("p", { className: "warning" }, `${warning.text} `, ...remedyButtons(warning))));
  if (!told.answer && told.view === told.views[0]) lastGood(settings.id, { pictures: told.pictures, site: told.site });
  return status(null);
}

function showViews(names, chosen) {
  const pick = (picked) => {
    [view, byId("solution").checked] = [picked, false];
    refresh();
  };
  const list = byId("view-list"), isLong = names.length > MOST_TABS;
  segments(byId("views"), isLong ? [] : names, chosen, pick);
  list.replaceChildren(...names.map((name) => h("option", { selected: name === chosen }, name)));
  [list.hidden, list.onchange] = [!isLong, () => pick(list.value)];
}

function showRecipe({ command, shell, preset }) {
  byId("shell").textContent = shell;
  [byId("command").textContent, byId("preset").textContent, byId("recipe").ariaBusy] = [command, preset, false];
}

async function fail(error) {
  const { order, id } = settings, last = !byId("sheets").childElementCount && await lastGood(id);
  if (order !== settings.order) return;
  if (last) {
    showPictures(last.pictures);
    showSite(last.site);
  }
  if (error instanceof Unreachable) {
    status("stopped", error.message);
    return;
  }
  panel.fault(error);
  const buttons = remedyButtons(error);
  if (!buttons.length && settings.steps.undo.length) buttons.push(button("Undo", () => byId("undo").click()));
  status("wrong", error.message, buttons);
}

/** Stop, and clear the stage for another thing. */
export function leave() {
  latest.cancel();
  status(null);
  view = "";
  byId("solution").checked = false;
  showPictures([]);
  showSite(null);
  showViews([]);
  for (const id of ["identity", "notes", "command", "preset"]) byId(id).textContent = "";
}

byId("solution").onchange = byId("retry").onclick = refresh;
byId("recipe").ontoggle = () => byId("recipe").open && refresh();
byId("cancel").onclick = () => {
  latest.cancel();
  status("stopped", "Cancelled. The picture does not show the latest settings.");
  byId("retry").focus();
};
