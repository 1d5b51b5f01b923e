import {
  DEEPEST_NESTING,
  LARGEST_OBJECT,
  MAX_VALUES,
  nestedTooDeeply,
  objectTooLarge,
  tooManyValues,
} from "../files/limits.js";
import { isFields } from "../model/fields.js";
import { JsonFault, JsonStream } from "../model/json-stream.js";
import type { Collector, List } from "./collector.js";
import type { Section } from "./lines.js";
import { isKubectlMessage } from "./problems.js";

const LIMITS = { bytes: LARGEST_OBJECT, values: MAX_VALUES, depth: DEEPEST_NESTING };
const PAST_LIMIT = { bytes: objectTooLarge, values: tooManyValues, depth: nestedTooDeeply };
/** Spaces and quotes have lower codes than "A", so one comparison rules out most lines. */
const FIRST_LETTER = 0x41;

/** One JSON value. A list's items are passed on one at a time. */
export function jsonSection(firstLine: number, collector: Collector): Section {
  const { problems } = collector;
  let list: List | undefined;
  let lineOffset = 0;
  const stream = new JsonStream("items", LIMITS, (item, line, head) => {
    list ??= collector.beginList(head);
    list.item(item, line);
  });

  const write = (bytes: Buffer, line: number): number | undefined => {
    try {
      return stream.write(bytes, line);
    } catch (error) {
      if (!(error instanceof JsonFault)) throw error;
      if (error.fault !== "syntax") throw PAST_LIMIT[error.fault](line);
      throw problems.broken(line, `invalid JSON at or after column ${Math.max(0, error.offset - lineOffset) + 1}`);
    }
  };

  let isMessage = false;
  return {
    take: ({ bytes, number, isFirstPart }) => {
      if (isFirstPart) {
        lineOffset = stream.written;
        isMessage = (bytes[0] ?? 0) >= FIRST_LETTER && isKubectlMessage(bytes.toString("utf8", 0, 80));
        if (isMessage) problems.strayText(number, bytes.toString());
      }
      const used = isMessage ? undefined : write(bytes, number);
      if (used === undefined) return undefined;
      if (list) list.end(isFields(stream.value) ? stream.value : {}, number);
      else collector.document(stream.value, firstLine);
      return used;
    },
    end: (lastLine) => {
      throw problems.cutShort(lastLine);
    },
  };
}
