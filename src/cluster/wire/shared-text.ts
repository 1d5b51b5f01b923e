const SLOTS = 1 << 15;
const MAX_SHARED = 256;

const recent: string[] = new Array(SLOTS).fill("");

function spells(text: string, bytes: Buffer, start: number, end: number): boolean {
  if (text.length !== end - start) return false;
  for (let at = start; at < end; at++) if (text.charCodeAt(at - start) !== bytes[at]) return false;
  return true;
}

/**
 * Decodes text that many objects repeat, such as a namespace or an image, mostly to one and the same string.
 * The table has a fixed size and a newcomer takes its slot, so churn cannot grow it.
 */
export function sharedText(bytes: Buffer, start: number, end: number): string {
  if (end - start > MAX_SHARED) return bytes.toString("utf8", start, end);
  let hash = 0;
  let allBits = 0;
  for (let at = start; at < end; at++) {
    const byte = bytes[at] ?? 0;
    hash = Math.imul(hash ^ byte, 0x01000193);
    allBits |= byte;
  }
  if (allBits > 0x7f) return bytes.toString("utf8", start, end);
  const slot = (hash ^ (hash >>> 15)) & (SLOTS - 1);
  const known = recent[slot] ?? "";
  if (spells(known, bytes, start, end)) return known;
  const text = bytes.toString("latin1", start, end);
  recent[slot] = text;
  return text;
}
