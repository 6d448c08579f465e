// The command's own files, made whole, with the secret ones apart.

import { Control, remedyButtons } from "./control.js";
import { h, same, showProgress } from "./dom.js";
import { job, Latest } from "./server.js";
import { settings } from "./settings.js";

const FORMATS = {
  ".pdf": "To print (PDF)", ".svg": "For a drawing program or a cutter (SVG)", ".png": "A picture (PNG)",
  ".html": "A page to solve on screen, with a prize if you like", ".dxf": "For CAD or a cutter (DXF)", ".json": "The design alone",
  ".csv": "The list of stakes (CSV)", ".zip": "For a tractor’s guidance (shapefiles)", ".geojson": "For a map (GeoJSON)",
  ".kml": "For Google Earth (KML)", ".gpx": "For a handheld GPS (GPX)", ".txt": "As typed characters",
};
// By the end of a file's name; the first that fits.
const PURPOSES = [
  [/everything\.zip$/, "Everything: keep it, to open again"], [/\.key\.txt$/, "The answer, as text"], [/\.key\.\w+$/, "The answers"],
  [/\.map\.pdf$/, "Visitors’ map"], [/\.aerial\.png$/, "The view from the air"], [/\.plan\.pdf$/, "Plan for the painter"],
  [/\.cover\.pdf$/, "Cover"], [/\.stakes\.csv$/, "List of stakes"], [/^book\.csv$/, "Index of puzzles"],
  [/\.designs\.zip$/, "Each puzzle’s design"], [/\.pictures\.zip$/, "Each puzzle as a picture"],
  [/^site\.zip$/, "The web pages, to put online"], [/^print\.zip$/, "The sheets to print"], [/^private\.zip$/, "For the organiser"],
  [/\.json$/, "Design, to open again"], [/\.html$/, "Page to solve on screen"], [/\.dxf$/, "For CAD or a cutter"],
  [/\.kml$/, "For Google Earth"], [/\.gpx$/, "For a handheld GPS"], [/\.(geojson|zip|csv)$/, "For maps and guidance"],
  [/\.pdf$/, "To print"], [/\.txt$/, "As text"], [/./, "Picture"],
];

const dialog = byId("downloads"), formats = byId("formats"), latest = new Latest();
let suffix = ".pdf", controls = [];

const size = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

export function make() {
  if (!dialog.open) return;
  const progress = (told) => showProgress(byId("pressing-text"), byId("pressed"), told);
  const finish = (error) => {
    byId("download-fault").replaceChildren(...error ? [`${error.message} `, ...remedyButtons(error)] : []);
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

function describe({ suffixes, ofFile, usual }) {
  const option = (value) => h("option", { value, selected: value === suffix }, FORMATS[value] ?? value.slice(1).toUpperCase());
  formats.replaceChildren(...suffixes.map(option));
  formats.parentElement.hidden = suffixes.length < 2;
  if (!same(ofFile, controls.map(({ spec }) => spec))) {
    controls = ofFile.map((spec) => new Control(spec));
    byId("of-file").replaceChildren(...controls.map(({ element }) => element));
  }
  for (const control of controls) control.show(usual[control.name]);
}

function show({ files, folder, notes, shell, command }) {
  // Beside a visitors' map, the main PDF is for those who lay the paths out.
  const hasMap = files.some(({ name }) => name.endsWith(".map.pdf"));
  const purposes = [...hasMap ? [[/^[^.]+\.pdf$/, "Plans for setting out"]] : [], ...PURPOSES];
  const link = ({ name, size: bytes }) => h("li", {}, h("a", { href: `made/${folder}/${encodeURIComponent(name)}`, download: name },
    h("strong", {}, purposes.find(([ending]) => ending.test(name))[1]), h("span", { className: "help" }, `${name} · ${size(bytes)}`)));
  byId("everything").replaceChildren(link(files.at(-1)));
  byId("everything").classList.toggle("fault", files.at(-1).isSecret);
  for (const group of ["public", "secret"]) {
    const own = files.slice(0, -1).filter(({ isSecret }) => isSecret === (group === "secret"));
    byId(group).hidden = !own.length;
    byId(group).querySelector("ul").replaceChildren(...own.map(link));
  }
  byId("download-notes").textContent = notes.filter(({ isWarning }) => isWarning).map(({ text }) => text).join(" ");
  byId("download-command").textContent = `# For ${shell}\n${command}`;
  byId("made").hidden = false;
}

formats.onchange = () => {
  suffix = formats.value;
  make();
};
byId("download").onclick = () => {
  settings.finish();
  suffix = ".pdf";
  formats.parentElement.hidden = true;
  controls = [];
  byId("of-file").replaceChildren();
  dialog.showModal();
  make();
};
dialog.onclose = () => dialog.open || latest.cancel();
