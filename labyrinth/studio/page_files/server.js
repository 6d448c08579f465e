// Speaking to the studio's server.

export class Unreachable extends Error {
  constructor(cause = "The studio has stopped. Start it again.") {
    super(`${cause} Your work is kept in this browser.`);
  }
}

async function post(path, body, signal) {
  const response = await fetch(path, { method: "POST", body, signal }).catch((error) => {
    throw signal?.aborted ? error : new Unreachable();
  });
  if (response.status === 403) throw new Unreachable(await response.text());
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/** Run a job. `onTold` hears each thing that it tells, and the result is all of them as one. */
export async function job(name, asked, signal, onTold = () => {}) {
  const response = await post(`jobs/${name}`, JSON.stringify(asked), signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  const all = {};
  let pieces = [];
  while (!all.done) {
    const { value } = await reader.read().catch(() => ({}));
    signal?.throwIfAborted();
    if (value === undefined) throw new Unreachable();
    const [end, ...others] = value.split("\n");
    pieces.push(end);
    for (const next of others) {
      const told = JSON.parse(pieces.join(""));
      pieces = [next];
      Object.assign(all, told);
      if (!told.error) await onTold(told);
      signal?.throwIfAborted();
    }
  }
  if (all.error) throw Object.assign(new Error(all.error), { about: all.about, remedies: all.remedies });
  return all;
}

/** Resolves to the sort of file that it is, and its name. */
export async function upload(name, content) {
  const response = await post(`uploads?${new URLSearchParams({ name })}`, content);
  return response.json();
}

/** Work of which only the newest is wanted. */
export class Latest {
  cancel() { this.controller?.abort(); }

  /** `work` takes a signal. Work that was cancelled or replaced ends in silence. */
  async run(work, onError) {
    this.cancel();
    this.controller = new AbortController();
    const { signal } = this.controller;
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted) onError(error);
    }
  }
}
