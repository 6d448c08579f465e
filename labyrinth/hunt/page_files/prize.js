// Showing a prize. Whatever it holds stays inert.

const MOST_TEXT_SHOWN = 200_000;
const PICTURE_TYPES = new Map(Object.entries({
  png: "png", jpg: "jpeg", jpeg: "jpeg", gif: "gif", webp: "webp", avif: "avif", svg: "svg+xml",
}));

async function showPrize({ name, data }) {
  const link = byId("download");
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
  link.download = name;
  link.textContent = say("download", { name });
  const preview = await picturePreview(name, data) ?? textPreview(data);
  byId("prize-preview").replaceChildren(preview ?? "");
  byId("prize").hidden = false;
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

function textPreview(data) {
  if (!data.length || data.length > MOST_TEXT_SHOWN) return null;
  const text = new TextDecoder().decode(data);
  const isBinary = data.some((byte) => byte < 9) || /\ufffd|^%PDF-/.test(text);
  return isBinary ? null : makeElement("pre", { textContent: text, tabIndex: 0, dir: "auto" });
}
