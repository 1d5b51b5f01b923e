import { DEEPEST_NESTING, nestedTooDeeply } from "../files/limits.js";
import type { Input } from "./input.js";
import { isKubectlMessage } from "./problems.js";

export const OPEN_BRACE = 0x7b;
export const CLOSE_BRACE = 0x7d;
export const OPEN_BRACKET = 0x5b;
export const CLOSE_BRACKET = 0x5d;
export const QUOTE = 0x22;
export const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const NEWLINE = 0x0a;
const SPACE = 0x20;

/** What the scan is of: an item of a list, a value at the top level, or what follows a list's items. */
export type Part = "item" | "document" | "list-end";

export interface Extent {
  /** `items` is just past the bracket that opens a document's items. */
  endsAt: "close" | "items" | "fault" | "end-of-input";
  length: number;
  newlines: number;
  /** Lines that kubectl wrote to standard error lie within it. */
  hasMessages: boolean;
}

const openers = new Uint8Array(DEEPEST_NESTING + 1);

/**
 * Finds where a value ends without parsing it. It checks just enough to stop soon after a lost quote or bracket;
 * JSON.parse checks the rest.
 */
function scan({ bytes, at: start, line }: Input, part: Part): Extent {
  const size = bytes.length;
  let depth = part === "list-end" ? 1 : 0;
  let at = start;
  let newlines = 0;
  let hasMessages = false;
  let previous = 0;
  let stringStart = start;
  let endsAt: Extent["endsAt"] = "end-of-input";
  openers[depth] = OPEN_BRACE;
  while (at < size) {
    let byte = bytes[at++] as number;
    if (byte <= SPACE) {
      if (byte === NEWLINE) newlines++;
      continue;
    }
    if (byte === QUOTE) {
      stringStart = at;
      while (at < size) {
        byte = bytes[at++] as number;
        if (byte === QUOTE || byte === NEWLINE) break;
        if (byte === BACKSLASH) at++;
      }
      if (byte === NEWLINE) return { endsAt: "fault", length: at - start, newlines, hasMessages };
    } else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
      const fits = openers[depth] === OPEN_BRACE ? previous === COLON : previous === COMMA || previous === OPEN_BRACKET;
      if (depth > 0 && !fits) endsAt = "fault";
      else if (depth === 1 && part === "document" && byte === OPEN_BRACKET) {
        if (bytes.toString("latin1", stringStart, stringStart + 6) === 'items"') endsAt = "items";
      }
      if (endsAt !== "end-of-input") break;
      if (++depth > DEEPEST_NESTING) throw nestedTooDeeply(line + newlines);
      openers[depth] = byte;
    } else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) {
      if (openers[depth--] !== (byte === CLOSE_BRACE ? OPEN_BRACE : OPEN_BRACKET)) endsAt = "fault";
      else if (depth === 0) endsAt = "close";
      if (endsAt !== "end-of-input") break;
    } else if (byte > COLON && bytes[at - 2] === NEWLINE) {
      const found = bytes.indexOf(NEWLINE, at);
      const lineEnd = found < 0 ? size : found;
      if (isKubectlMessage(bytes.toString("latin1", at - 1, Math.min(lineEnd, at + 80)))) {
        hasMessages = true;
        at = lineEnd;
        continue;
      }
    }
    previous = byte;
  }
  return { endsAt, length: Math.min(at, size) - start, newlines, hasMessages };
}

export async function extentOf(input: Input, part: Part): Promise<Extent> {
  let extent = scan(input, part);
  while (extent.endsAt === "end-of-input" && (await input.more())) extent = scan(input, part);
  return extent;
}
