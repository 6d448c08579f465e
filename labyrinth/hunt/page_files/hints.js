// A hunt's hints. Each is a small lock, which a code from the organiser opens.

class Hints {
  constructor(work) {
    Object.assign(this, { work, field: byId("hint-code"), shown: null });
    byId("hints").hidden = !puzzle.hints.length;
    byId("open-hint").onclick = () => this.enter();
    this.field.onkeydown = (event) => { if (event.key === "Enter") this.enter(); };
    this.field.oninput = () => this.complain("");
  }

  reset() {
    this.field.value = "";
    this.complain("");
  }

  complain(message) { byId("hint-fault").textContent = message; }

  /** A hint's text, or null if this is not its code. */
  async open(index, code) {
    const lock = await readLock(puzzle.hints[index]);
    const key = /\p{N}/u.test(code) && await findKey(lock, code);
    return key ? fromUtf8((await openPrize(lock, key)).data) : null;
  }

  async enter() {
    const code = this.field.value;
    try {
      const texts = await Promise.all(puzzle.hints.map((_, index) => this.open(index, code)));
      const index = texts.findIndex((text) => text !== null);
      if (index < 0) throw new Fault(say("wrong_code"));
      this.reset();
      this.work.keep({ [`hint/${index}`]: code }); // Like the prize, a hint is never stored.
    } catch (fault) {
      this.complain(fault.message);
    }
  }

  async render() {
    const codes = puzzle.hints.map((_, index) => String(this.work.get(`hint/${index}`) ?? ""));
    if (codes.join() === this.shown) return;
    this.shown = codes.join();
    const texts = await Promise.all(codes.map((code, index) => this.open(index, code).catch(() => null)));
    if (codes.join() !== this.shown) return;
    byId("hint-list").replaceChildren(...texts.map((text) => {
      const item = makeElement("li", { className: text === null ? "sealed" : "" });
      item.append(text === null ? say("sealed") : linkedText(text));
      return item;
    }));
  }
}
