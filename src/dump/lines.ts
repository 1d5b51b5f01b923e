import type { Chunks } from "../files/bytes.js";

const NEWLINE = 0x0a;
/** Enough to tell what starts on a line. */
const PREVIEW_BYTES = 512;

/** A line with its end. A long one comes in several parts, so that a list on one line is never held whole. */
export interface Line {
  bytes: Buffer;
  number: number;
  isFirstPart: boolean;
  isLastPart: boolean;
}

/** A run of lines of one sort: a JSON value, a YAML document, a container's log. */
export interface Section {
  /** Undefined while the section goes on. When it ends, how many bytes of this line were its own. */
  take(line: Line): number | undefined;
  /** The file ends within the section. */
  end(lastLine: number): void;
}

/** `open` is shown the start of a line and what follows, and says what section begins there. */
export async function readSections(chunks: Chunks, open: (preview: string, line: number) => Section): Promise<void> {
  let section: Section | undefined;
  let held: Buffer = Buffer.alloc(0);
  let number = 0;
  let isFirstPart = true;
  let isLineStart = true;

  const readUpTo = (stop: number): void => {
    let at = 0;
    let end = 0;
    while (at < stop) {
      if (at >= end) end = held.indexOf(NEWLINE, at) + 1 || held.length;
      if (isLineStart) number++;
      const isLastPart = held[end - 1] === NEWLINE;
      section ??= open(held.toString("utf8", at, at + PREVIEW_BYTES), number);
      const used = section.take({ bytes: held.subarray(at, end), number, isFirstPart, isLastPart });
      if (used !== undefined) section = undefined;
      at = used === undefined ? end : at + used;
      isLineStart = at === end && isLastPart;
      if (used !== 0) isFirstPart = isLineStart;
    }
    held = held.subarray(at);
  };

  for await (const chunk of chunks) {
    held = Buffer.concat([held, chunk]);
    readUpTo(held.length - PREVIEW_BYTES);
  }
  readUpTo(held.length);
  section?.end(number);
}
