// Answers as people type them: the twin of answers.py, which explains the rules.

/** A fault that the solver can mend, or should at least be told of. */
class Fault extends Error {}

const LINE_END = /\r\n|[\n\r\v\f\x85\u2028\u2029]/;
const INVISIBLE = /[\xad\u061c\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]|\ufe0f/g;
const OTHER_SIGNS = "،٫٬、・؛。।۔؟ـー〜", PLAIN_SIGNS = ",,,,,;...?--~";
const HASH = /^(?:sha-?256[ :=]*)?([0-9a-f]{64})$/i;
const MESSAGE = /^message *:(.*)/i;
const KEY_WORD = /^(?:message|word) *:/i;
const CAPTION = /^(?:answer|solution|route|(?:pair|path) *\d+) ?[:=] ?/i;
const BULLET = /^(?:[-*•–>]|\d+[.)]) (?=\D*\d+\D+\d)/;
const JOINER = /[-‐-―−:=<>/~_←-⇿⟵-⟿➔-➾]|to/i;
const GAP = new RegExp(`${JOINER.source}|and|[ ,;|&"'‘’“”()[\\]{}]`, "gi");
const STARTS_WITH_PAIR = /^\W*\d+(?:\W+(?:to\W*)?|to)\d/i;
const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)";
const DATE = new RegExp(
  String.raw`^\W*(?:\d+(?:-|\. )${MONTH}|${MONTH}-\d+|\d+([-/.])\d+\1\d+)(?:[-,; ]|$)`, "i");
const MOVE = /north|east|south|west|[nesw]/gi;
const RING_MOVE = /(?:in|out)(?:wards?)?|(?:anti)?clockwise|[ioca]/gi;
const MOVE_GAP = /[-‐-― ,;.|/"'‘’“”()[\]]+|\bthen\b/i;
const ROUTE_TITLE = /\b(?:answer|solution|route|maze|move|direction)s?\b/i;
const ARROWS = "↑→↓←⬆➡⬇⬅↗↘↙↖", ARROW_MOVES = [..."NESWNESW", "NE", "SE", "SW", "NW"];

const utf8 = (text) => new TextEncoder().encode(text);
const excerpt = (text) => say("quoted", { text: text.length > 40 ? `${text.slice(0, 40)}…` : text });

/** What any keyboard types, with the digits and the punctuation of an English one. */
function plainTyping(text) {
  const plain = (character) => PLAIN_SIGNS[OTHER_SIGNS.indexOf(character)] ?? character;
  return text.normalize("NFKC").replace(INVISIBLE, "").replace(/\p{Nd}/gu, digitValue).replace(/\P{ASCII}/gu, plain);
}

/** Unicode keeps each script's digits together, from 0 to 9. */
function digitValue(digit) {
  let before = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(digit.codePointAt(0) - before - 1))) before++;
  return before % 10;
}

async function sha256(answer) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", utf8(answer)));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function canonical(kind, text, paths) {
  if (kind === "word" || kind === "letters") return parseWord(text);
  const answer = kind === "pairs" ? parsePairs(text, paths) : parseRoute(text);
  for (const hash of answerLines(text).hashes) {
    if (hash !== await sha256(answer)) throw new Fault(say("wrong_hash"));
  }
  return answer;
}

async function* readings(kinds, text, paths) {
  const faults = [];
  for (const kind of kinds) {
    try {
      const forms = [await canonical(kind, text, paths)];
      if (kind === "word") forms.push(plainWord(plainTyping(forms[0])));
      for (const form of new Set(forms)) yield [kind, form];
    } catch (fault) {
      faults.push(fault);
    }
  }
  const meantAsPairs = plainTyping(text).split(LINE_END).some((line) => STARTS_WITH_PAIR.test(line));
  if (faults.length === kinds.length || (faults.length && meantAsPairs)) throw faults[0];
}

function parsePairs(text, paths) {
  const labels = typedLabels(text, paths);
  if (!labels.length) throw new Fault(say("no_pairs"));
  const missing = missingLabels(labels, paths);
  if (missing.length) throw new Fault(say("missing", listed(missing)));
  const pairs = [];
  for (let i = 0; i < labels.length; i += 2) pairs.push(labels.slice(i, i + 2).sort((a, b) => a - b));
  return pairs.sort(([a], [b]) => a - b).map((pair) => pair.join("-")).join(" ");
}

function routeWords(line) {
  let spaced = line.replace(/([a-z]) *(?:-*>|=>|→) *(?=[a-z])/gi, "$1 ");
  if (!line.match(MOVE)) spaced = spaced.replace(/./g, (c) => ARROW_MOVES[ARROWS.indexOf(c)] ?? c);
  return spaced.split(MOVE_GAP).filter(Boolean);
}

function parseRoute(text) {
  const worded = answerLines(text).lines.map(([number, line]) => [number, line, routeWords(line)]);
  const read = (moves) => worded.flatMap((line) => line[2]).filter((word) => !word.replace(moves, "")).length;
  const moves = read(RING_MOVE) > read(MOVE) ? RING_MOVE : MOVE;
  let route = "";
  for (const [number, line, words] of worded) {
    const strays = words.filter((word) => word.replace(moves, ""));
    if (!route && strays.length === words.length && ROUTE_TITLE.test(line)) continue;
    if (strays.length) throw new Fault(say("not_a_move", { number, text: excerpt(strays[0]) }));
    route += (words.join(" ").match(moves) ?? []).map((move) => move[0].toUpperCase()).join("");
  }
  if (!route) throw new Fault(say("no_moves"));
  return route;
}

function withinGates(route, [wayIn, wayOut]) {
  const entered = [route, route.startsWith(wayIn) ? route.slice(wayIn.length) : route];
  const left = entered.map((moves) => (moves.endsWith(wayOut) ? moves.slice(0, moves.length - wayOut.length) : moves));
  return [...new Set([...entered, ...left])];
}

function plainWord(text) {
  const visible = text.replace(/\p{Default_Ignorable_Code_Point}/gu, "");
  return (visible.normalize().toUpperCase().normalize().match(/[\p{L}\p{N}][\p{Mn}\p{Mc}]*/gu) ?? []).join("");
}

function graphemes(text) {
  const segmenter = new Intl.Segmenter();
  return text.split(/\s+/).flatMap((word) => Array.from(segmenter.segment(plainWord(word)), ({ segment }) => segment));
}

function parseWord(text) {
  const lines = text.split(LINE_END).map((line) => line.replace(/^[ \t]+|[ \t]+$/g, ""));
  const messages = lines.flatMap((line) => MESSAGE.exec(line)?.[1] ?? []);
  const typed = messages.length ? messages : lines.filter((line) => !line.startsWith("#"));
  const word = plainWord((typed.some(Boolean) ? typed : lines).join(" "));
  if (!word) throw new Fault(say("no_letters"));
  return word;
}

/** The labels typed so far, two for each pair, none repeated or unknown. */
function typedLabels(text, paths) {
  const rows = pairRows(text);
  const labels = rows.flatMap(([number, line]) => labelsOn(number, line));
  refuseSidewaysTable(rows.map(([, line]) => line));
  const seen = new Set();
  const repeated = new Set(labels.filter((label) => seen.has(label) || !seen.add(label)));
  if (repeated.size) throw new Fault(say("repeated", listed([...repeated])));
  const unknown = labels.filter((label) => label >= 2 * paths);
  if (unknown.length) throw new Fault(say("unknown", { ...listed(unknown), last: 2 * paths - 1 }));
  return labels;
}

function pairRows(text) {
  return answerLines(text).lines.filter(([, line]) => !isHeading(line));
}

function missingLabels(labels, paths) {
  const used = new Set(labels);
  return [...Array(2 * paths).keys()].filter((label) => !used.has(label));
}

function answerLines(text) {
  const lines = [], hashes = [];
  const plain = plainTyping(text).replace(/[ \t]+/g, " ");
  plain.split(LINE_END).forEach((padded, index) => {
    const line = padded.replace(/^[ ,;"']+|[ ,;"']+$/g, "");
    if (HASH.test(line)) hashes.push(line.slice(-64).toLowerCase());
    else if (line && !line.startsWith("#") && !KEY_WORD.test(line)) {
      lines.push([index + 1, line.replace(CAPTION, "")]);
    }
  });
  return { lines, hashes };
}

function isHeading(line) {
  if (!/\d/.test(line)) return true;
  return /\p{L}/u.test(line.replace(GAP, "")) && !STARTS_WITH_PAIR.test(line) && !DATE.test(line);
}

function labelsOn(number, line) {
  const fault = (cause, stray) =>
    new Fault(say(DATE.test(line) ? "date" : cause, { number, text: excerpt(line), stray }));
  const pieces = line.replace(BULLET, "").replace(/\.$/, "").split(/(\d+)(?:\.0\b)?/);
  const every = (step, first) => pieces.filter((_, index) => index % step === first);
  const labels = every(2, 1).map(Number), betweenPairs = every(4, 0), withinPairs = every(4, 2);
  const stray = every(2, 0).find((gap) => gap.replace(GAP, ""));
  if (stray) throw fault("stray", excerpt(stray.trim()));
  const loose = new Set(withinPairs.filter((gap) => !JOINER.test(gap)).map((gap) => gap.trim()));
  if (labels.length % 2 || loose.size > 1 || betweenPairs.some((gap) => JOINER.test(gap))) {
    throw fault("not_pairs");
  }
  return labels;
}

function refuseSidewaysTable(rows) {
  if (rows.length !== 2 || rows.some((line) => JOINER.test(line))) return;
  const [upper, lower] = rows.map((line) => line.match(/\D+/g));
  const gaps = new Set([...upper, ...lower].map((gap) => gap.trim()));
  if (upper.length === lower.length && upper.length > 1 && gaps.size === 1) {
    throw new Fault(say("sideways"));
  }
}

function listed(labels, most = 10) {
  const first = labels.slice(0, most).join(say("comma")), number = labels.length - most;
  return { count: labels.length, labels: number > 0 ? say("and_more", { labels: first, number }) : first };
}
