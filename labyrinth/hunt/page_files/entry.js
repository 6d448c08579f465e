// The answer box. Feedback while typing is about form alone; only the whole answer is checked.

const TYPING_PAUSE_MS = 900;
const MOST_CHIPS = 2000;
const BLANK = "_";

// Where letters may be digits, the starts are marked with #.
const START = puzzle.ends.some(({ label }) => label.startsWith("#")) ? /^#(\d+)$/ : /^(\d+)$/;
// A pair as it is typed, or the first half of one.
const TYPED_PAIR = new RegExp(String.raw`(\d+)(?:(?: ?(?:${JOINER.source}))+ ?(?:(\d+)|\?*)|[ \t,;|"]+(\d+))? ?`, "gi");

/** The number of a start, or 0 for any other end. */
const startNumber = ({ label, mark }) => (mark === "ring" ? 0 : Number(START.exec(label)?.[1] ?? 0));
const labelsIn = (text) => pairRows(text).flatMap(([, line]) => line.replace(BULLET, "").match(/\d+/g)).map(Number);

class Entry {
  constructor(work, board) {
    Object.assign(this, { work, board, kind: puzzle.entry, field: byId("answer"), checks: 0 });
    this.hasLock = byId("lock").textContent !== "null";
    this.isRace = this.kind === "word" && puzzle.ends.some(({ mark }) => mark === "star") && !puzzle.picture;
    const isLatin = this.kind === "word" && puzzle.ends.every(({ label }) => /^[#\d\p{Script=Latin}]/u.test(label));
    if (isLatin || this.kind === "route") this.field.addEventListener("keydown", typeLatin);
    this.field.onfocus = this.field.onblur = () => work.finish();
    this.field.oninput = () => work.change({ answer: this.field.value });
    this.field.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.check();
    };
    byId("answer-help").hidden = this.isRace;
    if (this.kind === "word") this.field.rows = 1 + !this.isRace;
    byId("check").hidden = !this.hasLock && !puzzle.course;
    byId("check").onclick = () => this.check();
    this.chips = this.makeChips();
  }

  /** A button for each number on the rim, which goes to it. The board's N key does the same. */
  makeChips() {
    const numbered = [...puzzle.ends.entries()].filter(([, end]) => this.kind === "pairs" || startNumber(end));
    if (numbered.length > MOST_CHIPS) return [];
    const chips = numbered.sort(([, a], [, b]) => startNumber(a) - startNumber(b)).map(([index, { label }]) =>
      makeElement("button", { textContent: label, tabIndex: -1, onclick: () => this.board.visit(index) }));
    byId("labels").replaceChildren(...chips);
    return chips;
  }

  /** The canonical answer if there is one, or else whatever was typed. */
  text() {
    return canonical(this.kind, this.field.value, puzzle.paths).catch(() => this.field.value);
  }

  reset() { this.announce("", ""); }

  get isSolved() { return this.shown === this.work.get("won"); }

  /** A verdict and a prize belong to the answer in the box, and go when it changes. */
  render() {
    const text = String(this.work.get("answer") ?? ""), hasPicture = Boolean(this.board.tracer?.hasPicture);
    if (this.field.value !== text) this.field.value = text;
    if (text === this.shown && hasPicture === this.hadPicture && this.isSolved === this.wasSolved) return;
    [this.shown, this.hadPicture] = [text, hasPicture];
    this.wasSolved = this.isSolved;
    this.checks++;
    showPrize([]);
    this.showProgress(text);
    // The prize is never stored. The answer that won it opens the lock again.
    if (this.isSolved) this.check();
    else if (hasPicture) this.announce("right", say(puzzle.prized ? "picture_then_prize" : "picture"));
    else this.announce("", "");
  }

  showProgress(text) {
    const show = (message) => { byId("progress").textContent = message; };
    this.strikeOutChips(text);
    clearTimeout(this.pause);
    try {
      show(this.progress(text));
    } catch (fault) {
      // Every pair is faulty while it is half typed, so wait for a pause.
      this.pause = setTimeout(show, TYPING_PAUSE_MS, fault.message);
    }
  }

  strikeOutChips(text) {
    const typed = this.kind === "pairs"
      ? labelsIn(text)
      : this.slots(text).flatMap((letter, index) => (letter === BLANK ? [] : [index]));
    const used = new Set(typed);
    for (const [index, chip] of this.chips.entries()) chip.classList.toggle("used", used.has(index));
  }

  /** A message as far as it is known: a letter or a blank for each start. */
  slots(text) {
    if (this.kind !== "word") return [];
    const divided = (blank) => text.split(blank).flatMap((part) => [BLANK, ...graphemes(part)]).slice(1);
    // Dots and dashes may be punctuation. They stand for letters if that makes the length right.
    const dotted = divided(/[-_?*.·•＿？؟]/), count = this.chips.length;
    return dotted.length === count ? dotted : divided(/[_?*＿？؟]/).filter((slot, at) => at < count || slot !== BLANK);
  }

  progress(text) {
    if (this.isRace || (this.hadPicture && !puzzle.prized)) return "";
    if (this.kind === "pairs") return this.pairsProgress(typedLabels(text, puzzle.paths));
    if (!text.trim()) return "";
    if (this.kind === "word") return say("letters", { count: graphemes(text).length });
    const walk = this.board.tracer?.read(text), count = parseRoute(text).length;
    const blocked = walk?.left ? ` ${say("blocked", { number: walk.steps + 1 })}` : "";
    if (!puzzle.lattice) return say("steps", { count }) + blocked;
    // A move may take several letters, which only the passages can divide.
    return walk && !blocked ? say("steps", { count: walk.steps }) : say("letters", { count }) + blocked;
  }

  pairsProgress(labels) {
    const missing = missingLabels(labels, puzzle.paths);
    const tally = say("pairs", { found: labels.length / 2, count: puzzle.paths });
    return labels.length && missing.length ? `${tally} ${say("missing", listed(missing, 6))}` : tally;
  }

  /** Write down two ends that the solver has joined, and check the answer once it is whole. */
  join(...pair) {
    const ends = pair.map((end) => puzzle.ends[end]), text = this.field.value;
    const news = say("joined", { one: ends[0].label, other: ends[1].label });
    byId("news").textContent = news;
    if (this.isRace && !ends.some(({ mark }) => mark === "star")) {
      if (!this.isSolved) this.announce("wrong", say("lost"));
      return;
    }
    if (this.isSolved) return;
    const [answer, isWhole] = this.kind === "pairs" ? this.withPair(text, pair) : this.withLetter(text, ends);
    this.work.change({ answer });
    if (isWhole) this.check();
    else if (!this.hadPicture) showBanner("note", news);
  }

  /** The traced pair takes the place of any that was typed with one of its labels. */
  withPair(text, pair) {
    const traced = pair.sort((a, b) => a - b).join("-"), rows = new Set(pairRows(text).map(([number]) => number));
    let isWritten = false;
    const mendPair = (typed, ...labels) => {
      if (!labels.slice(0, 3).some((label) => pair.includes(Number(label)))) return typed;
      const mended = isWritten ? "" : traced + (typed.endsWith(" ") ? " " : "");
      isWritten = true;
      return mended;
    };
    const mendRow = (line) => {
      const [lead] = BULLET.exec(line) ?? CAPTION.exec(line) ?? [""];
      return lead + line.slice(lead.length).replace(TYPED_PAIR, mendPair).trimEnd();
    };
    let answer = text.split(LINE_END).map((line, at) => (rows.has(at + 1) ? mendRow(plainTyping(line)) : line)).join("\n");
    // After anything but plain pairs, a line of its own leaves the solver's notes as they are.
    const gap = /(^|\n)$/.test(answer) ? "" : /(^|\n)(\d+-\d+ *)+$/.test(answer) ? " " : "\n";
    if (!isWritten) answer += gap + traced;
    return [answer, labelsIn(answer).length === puzzle.ends.length];
  }

  withLetter(text, ends) {
    const [letter, start] = ends.sort((a, b) => startNumber(a) - startNumber(b));
    if (this.isRace) return [start.label, true];
    const index = startNumber(start) - 1, slots = this.slots(text);
    if (index < 0) return [text, false];
    while (slots.length < this.chips.length) slots.push(BLANK);
    const isNew = slots[index] !== letter.label;
    slots[index] = letter.label;
    return [isNew ? slots.join(" ") : text, isNew && !slots.includes(BLANK)];
  }

  announce(className, textContent) {
    Object.assign(byId("verdict"), { className, textContent });
    showBanner(className, textContent);
  }

  async check() {
    if (byId("check").hidden) return;
    const typed = this.shown, turn = ++this.checks;
    this.announce("busy", say("checking"));
    const [outcome, message, prize = []] = await this.judge(typed).catch((fault) => ["fault", fault.message]);
    if (turn !== this.checks) return;
    this.announce(outcome, message);
    showPrize(prize);
    if (outcome === "right") {
      this.wasSolved = true;
      this.work.keep({ won: typed });
    }
    if (prize.length) byId("prize").scrollIntoView({ block: "nearest" });
    else if (document.activeElement !== this.board.element) byId("verdict").scrollIntoView({ block: "nearest" });
  }

  /** The outcome, its words, and any prize. */
  async judge(typed) {
    if (!this.hasLock) { // A maze with many routes: its passages are the judge.
      const { solved } = (await this.board.ready).read(typed);
      return solved ? ["right", say("right")] : ["wrong", say("wrong")];
    }
    const lock = await readLock(byId("lock").textContent), key = await findKey(lock, typed);
    if (!key) return ["wrong", say("wrong")];
    const prize = lock.prize.length ? await prizeParts(await openPrize(lock, key)) : [];
    return ["right", say(prize.some(({ id }) => id !== "next") ? "right_prize" : "right"), prize];
  }
}
