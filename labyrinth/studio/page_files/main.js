// The page as a whole: which screen shows.

import { showHome, stopDrawing } from "./contacts.js";
import { given, h, notify } from "./dom.js";
import * as downloads from "./downloads.js";
import { take } from "./drops.js";
import * as panel from "./panel.js";
import * as preview from "./preview.js";
import { freshSeed, settings } from "./settings.js";
import { chooseFiles, restore } from "./uploads.js";

const complain = (error) => notify(error.message);

function show({ isAnother }) {
  const isEditing = Boolean(settings.order);
  if (isAnother) {
    for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
    [byId("editor").hidden, byId("starts").hidden] = [!isEditing, isEditing];
    document.body.classList.toggle("choosing", !isEditing);
    notify("");
    stopDrawing();
    preview.leave();
    panel.leave();
    if (!isEditing) return showHome();
    byId("making").textContent = settings.about.title;
    byId("board").focus({ focusVisible: false });
  }
  panel.show();
  preview.refresh();
  return downloads.make();
}

function save(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** The file that the studio was started with is opened once, as if it had been dropped in. */
async function openGiven() {
  if (!given.opened || localStorage.getItem("labyrinth/studio/opened") === given.session) return;
  localStorage.setItem("labyrinth/studio/opened", given.session);
  const zip = await (await fetch(`made/${encodeURIComponent(given.opened)}`)).blob();
  await take([new File([zip], given.opened)]);
}

addEventListener("click", ({ target }) => {
  target.closest("[data-close]")?.closest("dialog").close();
});

byId("home").onclick = () => settings.order && settings.go("");
byId("open").onclick = () => chooseFiles((files) => take(files).catch(complain));
byId("another").onclick = () => settings.set({ seed: freshSeed() });
byId("reset").onclick = () => settings.set({}, { values: {} });
byId("notice-close").onclick = () => notify("");
byId("copy-command").onclick = () => navigator.clipboard.writeText(byId("command").textContent).catch(complain);
byId("save-preset").onclick = () => save("my-preset.toml", byId("preset").textContent);

await restore().catch(() => {}); // A file that is missing is then reported by its control.
settings.addEventListener("change", show);
addEventListener("hashchange", () => settings.follow());
settings.follow();
await openGiven().catch(complain);
