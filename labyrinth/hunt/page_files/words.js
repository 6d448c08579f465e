// The puzzle's data, and the page's words, which come with it from wording.py.

const puzzle = JSON.parse(byId("puzzle").textContent);
const plurals = new Intl.PluralRules(puzzle.words.language);

function say(name, values = {}) {
  const phrase = puzzle.words[name];
  const form = typeof phrase === "string" ? phrase : phrase[plurals.select(values.count)] ?? phrase.other;
  return form.replace(/\{(\w+)\}/g, (_, key) => values[key]);
}

const makeElement = (tag, properties) => Object.assign(document.createElement(tag), properties);
