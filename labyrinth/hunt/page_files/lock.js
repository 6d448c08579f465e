// Opening a version 1 lock: the twin of lock.py.

function fromBase64(text) {
  const binary = atob(text), bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

const fromUtf8 = (bytes) => new TextDecoder().decode(bytes);
const joinBytes = (...parts) => new Blob(parts).arrayBuffer();

async function readLock(json) {
  if (!crypto.subtle) throw new Fault(say("insecure"));
  try {
    const { format, version, iterations, paths, salt, slots, prize, card = "", checksum, ...reading } = JSON.parse(json);
    const kinds = Object.keys(slots).sort();
    const header = utf8([format, version, iterations, paths ?? 0, ...kinds, salt].join(" "));
    const boxes = kinds.map((kind) => fromBase64(slots[kind]));
    const lock = {
      gates: ["", ""], ...reading, iterations, paths, kinds, header, boxes,
      salt: fromBase64(salt), prize: fromBase64(prize), card: fromBase64(card),
    };
    const digest = await crypto.subtle.digest("SHA-256", await joinBytes(header, ...boxes, lock.prize, lock.card));
    if (btoa(String.fromCharCode(...new Uint8Array(digest))) === checksum) return lock;
  } catch {
    // Whatever failed to parse, the cause and the remedy are the same.
  }
  throw new Fault(say("damaged"));
}

async function* attempts(lock, typed) {
  for await (const [kind, answer] of readings(lock.kinds, typed, lock.paths)) {
    if (kind === "route") yield* withinGates(answer, lock.gates).map((route) => [kind, route]);
    else yield [kind, kind === "word" && !lock.marks ? answer.replace(/\p{M}/gu, "") : answer];
  }
}

/** The prize's key, or null if the answer is well formed but wrong. */
async function findKey(lock, typed) {
  for await (const [kind, answer] of attempts(lock, typed)) {
    const secret = utf8(await sha256(answer)), salt = await joinBytes(lock.salt, kind);
    const password = await crypto.subtle.importKey("raw", secret, "PBKDF2", false, ["deriveBits"]);
    const derivation = { name: "PBKDF2", hash: "SHA-256", salt, iterations: lock.iterations };
    const slotKey = await crypto.subtle.deriveBits(derivation, password, 256);
    const key = await decrypt(lock, slotKey, lock.boxes[lock.kinds.indexOf(kind)]);
    if (key) return key;
  }
  return null;
}

/** The prize's name and data, with the words and the next address on its card, if it has one. */
async function openPrize(lock, key) {
  const packed = await decrypt(lock, key, lock.prize);
  const card = lock.card.length ? await decrypt(lock, key, lock.card, lock.salt.subarray(4)) : utf8("{}");
  if (!packed || !card) throw new Fault(say("damaged"));
  const end = packed.indexOf(0), { words, next } = JSON.parse(fromUtf8(card));
  return { name: fromUtf8(packed.subarray(0, end)), data: packed.subarray(end + 1), words, next };
}

async function decrypt(lock, rawKey, box, nonce = lock.salt.subarray(0, 12)) {
  const key = await crypto.subtle.importKey("raw", rawKey, "AES-GCM", false, ["decrypt"]);
  const cipher = { name: "AES-GCM", iv: nonce, additionalData: lock.header };
  return crypto.subtle.decrypt(cipher, key, box).then((plain) => new Uint8Array(plain), () => null);
}
