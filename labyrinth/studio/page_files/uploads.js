// Handing files to the server. The browser keeps the latest too, as the server's go when it stops.

import { given } from "./dom.js";
import { upload } from "./server.js";

const MOST_KEPT = 20;

export const uploads = new EventTarget();

const kept = () => caches.open("labyrinth-uploads");

/** Resolves to what the file is most likely for. */
export async function hand(file) {
  const use = await upload(file.name, file);
  await keep(file).catch(() => {}); // A browser that keeps nothing only costs a second drop.
  uploads.dispatchEvent(new Event("change"));
  return use;
}

async function keep(file) {
  const cache = await kept();
  await cache.put(`/${encodeURIComponent(file.name)}`, new Response(file));
  for (const old of (await cache.keys()).slice(0, -MOST_KEPT)) await cache.delete(old);
}

/** Give a new server the files that an earlier one had. */
export async function restore() {
  const cache = await kept();
  for (const request of await cache.keys()) {
    const name = decodeURIComponent(new URL(request.url).pathname.slice(1));
    if (!given.uploads.includes(name)) await upload(name, await (await cache.match(request)).blob());
  }
}

export function chooseFiles(onChosen) {
  const chooser = byId("chooser");
  chooser.value = "";
  chooser.onchange = () => onChosen([...chooser.files]);
  chooser.click();
}
