// Handing files to the server. The browser keeps them too, as the server's go when it stops.

import { given } from "./dom.js";
import { upload } from "./server.js";
import { allWork } from "./settings.js";

const MOST_UNUSED = 20;

const kept = () => caches.open("labyrinth-uploads");
const keyOf = (name) => `/${encodeURIComponent(name)}`;
const nameOf = (request) => decodeURIComponent(new URL(request.url).pathname.slice(1));
const stemOf = (name) => name.replace(/\.[^.]*$/, "");

/** Resolves to each file's sort, and the name to use it by. No file ever replaces another. */
export async function hand(files) {
  const handed = [];
  // A shapefile is several files of one name, which must keep one name.
  for (const group of Map.groupBy(files, ({ name }) => stemOf(name)).values()) {
    for (let copy = 1; ; copy++) {
      const names = group.map(({ name }) => (copy > 1 ? name.replace(/(\.[^.]*)?$/, ` ${copy}$1`) : name));
      const answers = [];
      for (const [n, file] of group.entries()) {
        answers.push(await upload(names[n], file));
        if (answers[n].sort === "taken") break;
        await keep(names[n], file).catch(() => {}); // A browser that keeps nothing only costs a second drop.
      }
      if (answers.at(-1).sort === "taken") continue;
      handed.push(...answers);
      break;
    }
  }
  return handed;
}

async function keep(name, file) {
  const cache = await kept(), inUse = JSON.stringify(allWork());
  await cache.put(keyOf(name), new Response(file));
  const unused = (await cache.keys()).filter((request) => !inUse.includes(stemOf(nameOf(request))));
  for (const old of unused.slice(0, -MOST_UNUSED)) await cache.delete(old);
}

/** An address at which to show an uploaded picture, if the browser has it. */
export async function addressOf(name) {
  const response = await kept().then((cache) => cache.match(keyOf(name))).catch(() => null);
  return response && URL.createObjectURL(await response.blob());
}

/** Give a new server the files that an earlier one had. */
export async function restore() {
  const cache = await kept();
  for (const request of await cache.keys()) {
    if (!given.uploads.includes(nameOf(request))) await upload(nameOf(request), await (await cache.match(request)).blob());
  }
}

export function chooseFiles(onChosen) {
  const chooser = byId("chooser");
  chooser.value = "";
  chooser.onchange = () => onChosen([...chooser.files]);
  chooser.click();
}
