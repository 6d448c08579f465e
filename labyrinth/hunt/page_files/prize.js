// Showing a prize. Whatever it holds stays inert, and only an https or relative address is a link.

const MOST_TEXT_SHOWN = 200_000;
const PICTURE_TYPES = new Map(Object.entries({
  png: "png", jpg: "jpeg", jpeg: "jpeg", gif: "gif", webp: "webp", avif: "avif", svg: "svg+xml",
}));
const TEXT_NAME = /^[^.]*$|\.(?:txt|text|md)$/i;
// An https address anywhere, or a relative one that has a line to itself.
const ADDRESS = /(https:\/\/[^\s<>"]*[^\s<>".,;:!?'”’)\]。、،]|^(?:\.{0,2}\/(?![/\\])[^\s\\]+|[\w-][\w./-]*(?:\.html?|\/)(?:[?#]\S*)?)$)/im;

/** The parts of the page that show a prize, once they are ready to be laid out. */
async function prizeParts({ name, data, words, next }) {
  const text = TEXT_NAME.test(name) ? readableText(data) : null;
  // A hunt's own text ends with the next address, for which there is a button here.
  const isHunts = Boolean(next && text?.endsWith(next)), shown = isHunts ? text.slice(0, -next.length).trimEnd() : text;
  const href = URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
  const download = { id: "download", href, download: name, textContent: say("download", { name }) };
  const onward = { id: "next", href: next, className: "primary", textContent: say("next") };
  return [
    words && linkedText(words),
    shown ? linkedText(shown) : await picturePreview(name, data),
    !isHunts && makeElement("a", { ...download, className: text || next ? "outlined" : "primary" }),
    next && ADDRESS.exec(next)?.[0] === next && makeElement("a", onward),
  ].filter(Boolean);
}

function showPrize(parts) {
  URL.revokeObjectURL(byId("download")?.href);
  byId("prize").replaceChildren(...parts);
  byId("prize").hidden = !parts.length;
}

function linkedText(text) {
  const link = (href) => makeElement("a", { href, textContent: href, rel: "noreferrer", dir: "ltr" });
  const isAligned = /\t| {2}/.test(text); // Such as a table, or a map made of letters.
  const element = makeElement("pre", { tabIndex: 0, dir: "auto", className: isAligned ? "aligned" : "" });
  element.append(...text.split(ADDRESS).map((piece, index) => (index % 2 ? link(piece) : piece)));
  return element;
}

/** The picture, once its size is known, so that it can be scrolled to. */
function picturePreview(name, data) {
  const type = PICTURE_TYPES.get(name.split(".").pop().toLowerCase());
  if (!type) return null;
  const image = makeElement("img", { alt: name });
  // Unlike a blob's address, a data URL gives an SVG no access to this site if opened by itself.
  const reader = new FileReader();
  reader.onload = () => { image.src = reader.result; };
  reader.readAsDataURL(new Blob([data], { type: `image/${type}` }));
  return new Promise((resolve) => {
    image.onload = () => resolve(image);
    image.onerror = () => resolve(null);
  });
}

function readableText(data) {
  if (data.length > MOST_TEXT_SHOWN || data.some((byte) => byte < 9)) return null;
  const text = fromUtf8(data);
  return /\ufffd|^%PDF-/.test(text) ? null : text;
}
