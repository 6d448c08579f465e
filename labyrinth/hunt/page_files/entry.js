// The answer box. Feedback while typing is about form alone; only the whole answer is checked.

const TYPING_PAUSE_MS = 900;
const MOST_LABELS_SHOWN = 120;
const MOST_TEXT_SHOWN = 200_000;
const PICTURE_TYPES = new Map(Object.entries({
  png: "png", jpg: "jpeg", jpeg: "jpeg", gif: "gif", webp: "webp", avif: "avif", svg: "svg+xml",
}));

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const makeElement = (tag, properties) => Object.assign(document.createElement(tag), properties);

class Entry {
  constructor(store, { entry, paths }) {
    this.kind = entry;
    this.paths = paths;
    this.field = byId("answer");
    this.field.value = store.load("answer") ?? "";
    this.field.oninput = () => {
      store.save("answer", this.field.value);
      this.announce("", "");
      this.showProgress();
    };
    this.field.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.check();
    };
    byId("check").hidden = byId("lock").textContent === "null";
    byId("check").onclick = () => this.check();
    this.showProgress();
  }

  /** The canonical answer if there is one, or else whatever was typed. */
  text() {
    return canonical(this.kind, this.field.value, this.paths).catch(() => this.field.value);
  }

  showProgress() {
    const text = this.field.value, show = (message) => { byId("progress").textContent = message; };
    if (this.kind === "pairs" && 2 * this.paths <= MOST_LABELS_SHOWN) this.strikeOutLabels(text);
    clearTimeout(this.pause);
    try {
      show(this.progress(text));
    } catch (fault) {
      // Every pair is faulty while it is half typed, so wait for a pause.
      this.pause = setTimeout(show, TYPING_PAUSE_MS, fault.message);
    }
  }

  strikeOutLabels(text) {
    const typed = pairRows(text).flatMap(([, line]) => line.replace(BULLET, "").match(/\d+/g));
    const used = new Set(typed.map(Number));
    byId("labels").replaceChildren(...Array.from({ length: 2 * this.paths }, (_, label) =>
      makeElement("span", { textContent: label, className: used.has(label) ? "used" : "" })));
  }

  progress(text) {
    if (this.kind === "pairs") return this.pairsProgress(typedLabels(text, this.paths));
    if (!text.trim()) return "";
    if (this.kind === "route") return `${counted(parseRoute(text).length, "step")}.`;
    return `${counted([...parseWord(text)].length, "character")}.`;
  }

  pairsProgress(labels) {
    const missing = missingLabels(labels, this.paths);
    const tally = `${labels.length / 2} of ${counted(this.paths, "pair")}.`;
    return labels.length && missing.length ? `${tally} ${listed(missing, 6)} missing.` : tally;
  }

  announce(className, textContent) {
    Object.assign(byId("verdict"), { className, textContent });
  }

  async check() {
    if (this.checking || byId("check").hidden) return;
    const typed = this.field.value;
    this.checking = true;
    this.announce("busy", "Checking…");
    const verdict = await this.judge(typed).catch((fault) => ["fault", fault.message]);
    this.checking = false;
    if (typed !== this.field.value) return; // The verdict would seem to be about the new text.
    this.announce(...verdict);
    byId(byId("prize").hidden ? "verdict" : "prize").scrollIntoView({ block: "nearest" });
  }

  async judge(typed) {
    if (!crypto.subtle) {
      throw new Fault("Browsers can check only over https or from a file. Save this page and open it.");
    }
    const lock = await readLock(byId("lock").textContent), key = await findKey(lock, typed);
    if (!key) return ["wrong", "✗ That is not the answer. Keep going."];
    if (!lock.prize.length) return ["right", "✓ Correct. You have solved it."];
    showPrize(await openPrize(lock, key));
    return ["right", "✓ Correct. Here is your prize."];
  }
}

function showPrize({ name, data }) {
  const link = byId("download");
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
  link.download = name;
  link.textContent = `Download ${name}`;
  const preview = picturePreview(name, data) ?? textPreview(data);
  byId("prize-preview").replaceChildren(preview ?? "");
  byId("prize").hidden = false;
}

function picturePreview(name, data) {
  const type = PICTURE_TYPES.get(name.split(".").pop().toLowerCase());
  if (!type) return null;
  const image = makeElement("img", { alt: name, onerror: () => image.remove() });
  // Unlike a blob's address, a data URL gives an SVG no access to this site if opened by itself.
  const reader = new FileReader();
  reader.onload = () => { image.src = reader.result; };
  reader.readAsDataURL(new Blob([data], { type: `image/${type}` }));
  return image;
}

function textPreview(data) {
  if (!data.length || data.length > MOST_TEXT_SHOWN) return null;
  const text = new TextDecoder().decode(data);
  const isBinary = /[\0-\x08\ufffd]|^%PDF-/.test(text);
  return isBinary ? null : makeElement("pre", { textContent: text, tabIndex: 0, dir: "auto" });
}
