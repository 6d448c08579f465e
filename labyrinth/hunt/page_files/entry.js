// The answer box. Feedback while typing is about form alone; only the whole answer is checked.

const TYPING_PAUSE_MS = 900;
const MOST_CHIPS = 2000;
const BLANK = "_";

/** The number of a message's start, or 0 for an end that shows a letter. */
const startNumber = ([label, , , mark]) => (mark === "ring" ? 0 : Number(label.replace("#", "")));

class Entry {
  constructor(work, board) {
    Object.assign(this, { work, board, kind: puzzle.entry, field: byId("answer"), tried: null, checks: 0 });
    this.hasLock = byId("lock").textContent !== "null";
    this.field.onfocus = this.field.onblur = () => work.finish();
    this.field.oninput = () => work.change({ answer: this.field.value });
    this.field.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.check();
    };
    byId("check").hidden = !this.hasLock && !puzzle.course;
    byId("check").onclick = () => this.check();
    this.chips = this.makeChips();
  }

  /** A button for each number on the rim, which goes to it. The board's N key does the same. */
  makeChips() {
    const numbered = [...puzzle.ends.entries()].filter(([, end]) => this.kind === "pairs" || startNumber(end));
    if (numbered.length > MOST_CHIPS) return [];
    const chips = numbered.sort(([, a], [, b]) => startNumber(a) - startNumber(b)).map(([index, [label]]) =>
      makeElement("button", { textContent: label, tabIndex: -1, onclick: () => this.board.visit(index) }));
    byId("labels").replaceChildren(...chips);
    return chips;
  }

  /** The canonical answer if there is one, or else whatever was typed. */
  text() {
    return canonical(this.kind, this.field.value, puzzle.paths).catch(() => this.field.value);
  }

  render() {
    const text = String(this.work.get("answer") ?? ""), won = this.work.get("won");
    if (this.field.value !== text) this.field.value = text;
    if (text !== this.shown) {
      this.shown = text;
      this.announce("", "");
      this.showProgress(text);
    }
    // The prize is never stored. The answer that won it opens the lock again.
    if (typeof won === "string" && won !== this.tried) {
      this.tried = won;
      this.check(won);
    }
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
      ? pairRows(text).flatMap(([, line]) => line.replace(BULLET, "").match(/\d+/g)).map(Number)
      : this.slots(text).flatMap((letter, index) => (letter === BLANK ? [] : [index]));
    const used = new Set(typed);
    for (const [index, chip] of this.chips.entries()) chip.classList.toggle("used", used.has(index));
  }

  /** A message as far as it is known: a letter or a blank for each start. */
  slots(text) {
    if (this.kind !== "word") return [];
    return text.split(BLANK).flatMap((part) => [BLANK, ...graphemes(part)]).slice(1);
  }

  progress(text) {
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
    byId("news").textContent = say("joined", { one: ends[0][0], other: ends[1][0] });
    const [answer, isWhole] = this.kind === "pairs" ? this.withPair(text, pair) : this.withLetter(text, ends);
    if (answer === text) return;
    this.work.change({ answer });
    if (isWhole) this.check();
  }

  withPair(text, pair) {
    const [low, high] = pair.sort((a, b) => a - b);
    const known = pairRows(text).flatMap(([, line]) => line.replace(BULLET, "").match(/\d+/g)).map(Number);
    const at = known.indexOf(low), isKnown = at >= 0 && known[at ^ 1] === high;
    // After anything but plain pairs, a line of its own leaves the solver's notes as they are.
    const gap = /(^|\n)$/.test(text) ? "" : /(^|\n)(\d+-\d+ *)+$/.test(text) ? " " : "\n";
    return [isKnown ? text : `${text}${gap}${low}-${high}`, known.length + 2 === puzzle.ends.length];
  }

  withLetter(text, ends) {
    if (puzzle.ends.every((end) => end[3] !== "ring")) { // A race: the start that reaches the star.
      const winner = ends.some((end) => end[3] === "star") && ends.find(startNumber);
      return winner ? [winner[0], true] : [text, false];
    }
    const [letter, start] = ends.sort((a, b) => startNumber(a) - startNumber(b));
    const index = startNumber(start) - 1, slots = this.slots(text);
    if (index < 0 || slots[index] === letter[0]) return [text, false];
    while (slots.length < this.chips.length) slots.push(BLANK);
    slots[index] = letter[0];
    return [slots.join(" "), !slots.includes(BLANK)];
  }

  announce(className, textContent) {
    Object.assign(byId("verdict"), { className, textContent });
    Object.assign(byId("banner"), { className, textContent }); // The panel may be out of sight.
  }

  async check(typed = this.field.value) {
    if (byId("check").hidden) return;
    const { shown } = this, turn = ++this.checks;
    this.announce("busy", say("checking"));
    const [outcome, message] = await this.judge(typed).catch((fault) => ["fault", fault.message]);
    if (outcome === "right") {
      this.tried = typed;
      this.work.keep({ won: typed });
    }
    if (turn !== this.checks) return;
    // A verdict beside other text would seem to be about that.
    if (shown === this.shown && typed === shown) this.announce(outcome, message);
    else this.announce("", "");
    if (outcome === "right" && !byId("prize").hidden) byId("prize").scrollIntoView({ block: "nearest" });
    else if (document.activeElement !== this.board.element) byId("verdict").scrollIntoView({ block: "nearest" });
  }

  async judge(typed) {
    if (!this.hasLock) { // A maze with many routes: its passages are the judge.
      const { solved } = (await this.board.ready).read(typed);
      return solved ? ["right", say("right")] : ["wrong", say("wrong")];
    }
    if (!crypto.subtle) throw new Fault(say("insecure"));
    const lock = await readLock(byId("lock").textContent), key = await findKey(lock, typed);
    if (!key) return ["wrong", say("wrong")];
    if (!lock.prize.length) return ["right", say("right")];
    await showPrize(await openPrize(lock, key));
    return ["right", say("right_prize")];
  }
}
