// The puzzle's data, and the page's words, which come with it from wording.py.

const puzzle = JSON.parse(byId("puzzle").textContent);
const plurals = new Intl.PluralRules(puzzle.words.language);

function say(name, values = {}) {
  const phrase = puzzle.words[name];
  const form = typeof phrase === "string" ? phrase : phrase[plurals.select(values.count)] ?? phrase.other;
  return form.replace(/\{(\w+)\}/g, (_, key) => values[key]);
}

/** For a field that takes only Latin letters: type them under a layout of any script. */
function typeLatin(event) {
  const { target, key, ctrlKey, metaKey, altKey, isComposing } = event, letter = latinKey(event);
  if (ctrlKey || metaKey || altKey || isComposing || letter === key?.toLowerCase() || !/^[a-z]$/.test(letter)) return;
  event.preventDefault();
  target.setRangeText(letter.toUpperCase(), target.selectionStart, target.selectionEnd, "end");
  target.dispatchEvent(new Event("input"));
}

const makeElement = (tag, properties) => Object.assign(document.createElement(tag), properties);
