// Making elements. Text goes in as text: nothing here parses markup.

export const given = JSON.parse(document.body.dataset.studio);

/** Properties that the element lacks, or that hold a dash, become attributes. */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name in element && name !== "list") element[name] = value;
    else element.setAttribute(name, value);
  }
  element.append(...children.filter(Boolean));
  return element;
}

export function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

export const button = (text, onclick, properties = {}, ...children) =>
  h("button", { type: "button", className: "outlined", onclick, ...properties }, text, ...children);

export const textBox = (properties) => h("input", { type: "text", autocomplete: "off", spellcheck: false, ...properties });

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** Fill a radio group. Its buttons stay, and so keep the focus, while the names do. */
export function segments(group, names, chosen, onPick, caption = capital) {
  if (!same([...group.querySelectorAll("input")].map((radio) => radio.value), names)) {
    const radio = (value) => h("input", { type: "radio", name: group.id, value, onchange: () => onPick(value) });
    group.replaceChildren(...names.map((name) => h("label", {}, radio(name), caption(name))));
  }
  for (const radio of group.querySelectorAll("input")) radio.checked = radio.value === chosen;
  group.hidden = names.length < 2;
}

export function showProgress(text, bar, { doing, share }) {
  text.textContent = `${doing}…`;
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
}

export function notify(message) {
  byId("notice-text").textContent = message;
  byId("notice").hidden = !message;
}
