// The command's own files, made whole, with the secret ones apart.

import { Control, namedIn } from "./control.js";
import { h, same, segments, showProgress } from "./dom.js";
import { warningsIn } from "./preview.js";
import { job, Latest } from "./server.js";
import { settings } from "./settings.js";

// By the end of a file's name; the first that fits.
const PURPOSES = [
  [/\.key\.txt$/, "The answer, as text"], [/\.key\.\w+$/, "Answer key"], [/\.map\.pdf$/, "Visitors’ map"],
  [/\.cover\.pdf$/, "Cover"], [/\.stakes\.csv$/, "Stake list"], [/^book\.csv$/, "Index of puzzles"],
  [/\.json$/, "Design, to open again"], [/\.html$/, "Page to solve on screen"], [/\.dxf$/, "For CAD or a cutter"],
  [/\.(geojson|kml|gpx|zip|csv)$/, "For GPS and mapping"], [/\.pdf$/, "To print"], [/\.txt$/, "As text"], [/./, "Picture"],
];
const PRIZE = { name: "prize", sort: "text", metavar: "TEXT", help: "Words that the right answer unlocks on this page." };

const dialog = byId("downloads"), latest = new Latest();
let suffix = ".pdf", controls = [];

const size = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

export function make() {
  if (!dialog.open) return;
  const progress = (told) => showProgress(byId("pressing-text"), byId("pressed"), told);
  const finish = (error) => {
    const cause = error && namedIn(error.message, controls)[0];
    for (const control of controls) control.say(...(control === cause ? [error.message, "fault"] : [""]));
    byId("download-fault").textContent = error && !cause ? error.message : "";
    byId("pressing").hidden = true;
  };
  [byId("made").hidden, byId("pressing").hidden, byId("download-fault").textContent] = [true, false, ""];
  progress({ doing: "Making the files" });
  latest.run(async (signal) => {
    show(await job("files", { order: { ...settings.order, suffix } }, signal, (told) => {
      if (told.panel) describe(told.panel);
      if (told.doing) progress(told);
    }));
    finish();
  }, finish);
}

function describe({ suffixes, ofFile, usual, takesPrize }) {
  const pick = (picked) => {
    suffix = picked;
    make();
  };
  segments(byId("formats"), suffixes, suffix, pick, (name) => name.slice(1).toUpperCase());
  const specs = takesPrize ? [PRIZE, ...ofFile] : ofFile;
  if (!same(specs, controls.map(({ spec }) => spec))) {
    controls = specs.map((spec) => new Control(spec));
    byId("of-file").replaceChildren(...controls.map(({ element }) => element));
  }
  for (const control of controls) control.show(usual[control.name]);
}

function show(made) {
  const link = (name, title, detail) => h("li", {}, h("a", { href: `made/${made.folder}/${encodeURIComponent(name)}`, download: name },
    h("strong", {}, title), h("span", { className: "help" }, detail)));
  for (const group of ["public", "secret"]) {
    const { files, count, zip } = made[group], purpose = (name) => PURPOSES.find(([ending]) => ending.test(name))[1];
    byId(group).hidden = !count;
    byId(group).querySelector("ul").replaceChildren(
      ...Object.entries(files).map(([name, bytes]) => link(name, purpose(name), `${name} · ${size(bytes)}`)),
      zip ? link(zip, `All ${count} ${group} files`, zip) : "");
  }
  byId("download-notes").textContent = warningsIn(made.notes).join(" ");
  byId("download-command").textContent = `# For ${made.shell}\n${made.command}`;
  byId("made").hidden = false;
}

byId("download").onclick = () => {
  settings.finish();
  suffix = ".pdf";
  dialog.showModal();
  make();
};
dialog.onclose = () => latest.cancel();
