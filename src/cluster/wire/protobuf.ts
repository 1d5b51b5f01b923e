import { type Fields, fieldsAt, textAt } from "../../model/fields.js";
import type { Answer } from "../cluster.js";
import { GarbledAnswer } from "../errors.js";
import { bytes, decode, int32, listOf, type Message, message, struct, text, word } from "./message.js";
import { checkSize, cutShort, type Parser, Pieces, type WatchEvent } from "./parser.js";

export const PROTOBUF_TYPE = "application/vnd.kubernetes.protobuf";

const MAGIC = Buffer.from("k8s\0");
const FIELD_1 = 0x0a;
const FIELD_2 = 0x12;
const ENVELOPE = message({ raw: [2, bytes] });
const WATCH_EVENT = message({ type: [1, word], object: [2, struct({ raw: [1, bytes] })] });
const LIST_METADATA = message({ resourceVersion: [2, text], continue: [3, text] });
const causes = listOf(struct({ reason: [1, text], message: [2, text] }));

export const STATUS = message({
  message: [3, text],
  reason: [4, text],
  details: [5, struct({ name: [1, text], kind: [3, text], causes: [4, causes], retryAfterSeconds: [5, int32] })],
  code: [6, int32],
});

/** Yields how many bytes it wants next, and is resumed with exactly those. */
type Reading<Result> = Generator<number, Result, Buffer>;

export function isProtobuf({ contentType }: Answer): boolean {
  return contentType.startsWith(PROTOBUF_TYPE);
}

function notKubernetes(): GarbledAnswer {
  return new GarbledAnswer("it is not Kubernetes' protobuf");
}

function rawIn({ raw }: Fields): Buffer {
  if (Buffer.isBuffer(raw)) return raw;
  throw notKubernetes();
}

export function decodeEnveloped(encoded: Buffer, schema: Message): Fields {
  if (!MAGIC.equals(encoded.subarray(0, MAGIC.length))) throw notKubernetes();
  return decode(rawIn(decode(encoded.subarray(MAGIC.length), ENVELOPE)), schema);
}

/** Runs a reading over chunks. `end` gives undefined unless the reading has returned. */
function drive<Result>(reading: Reading<Result>): Parser<Result | undefined> {
  const pieces = new Pieces();
  let step = reading.next();
  return {
    push(chunk: Buffer): void {
      let at = 0;
      while (!step.done) {
        checkSize(step.value);
        const end = at + step.value - pieces.size;
        if (end > chunk.length) {
          pieces.add(chunk.subarray(at));
          return;
        }
        step = reading.next(pieces.take(chunk.subarray(at, end)));
        at = end;
      }
    },
    end(): Result | undefined {
      if (pieces.size > 0) throw cutShort();
      return step.done ? step.value : undefined;
    },
  };
}

/** The start of a field that holds a message. A large cluster's list is longer than 32 bits can say. */
function* fieldHead(): Reading<{ tag: number; length: number; headLength: number }> {
  const tag = (yield 1).readUInt8();
  if ((tag & 0x87) !== 2) throw notKubernetes();
  let length = 0;
  for (let index = 0; index < 7; index++) {
    const byte = (yield 1).readUInt8();
    length += (byte & 0x7f) * 128 ** index;
    if (byte < 0x80) return { tag, length, headLength: index + 2 };
  }
  throw notKubernetes();
}

function* readList(schema: Message, onItem: (item: Fields) => void): Reading<Fields> {
  if (!MAGIC.equals(yield MAGIC.length)) throw notKubernetes();
  let list = yield* fieldHead();
  for (; list.tag !== FIELD_2; list = yield* fieldHead()) yield list.length;

  let metadata: Fields = {};
  let left = list.length;
  while (left > 0) {
    const { tag, length, headLength } = yield* fieldHead();
    const encoded = yield length;
    if (tag === FIELD_1) metadata = decode(encoded, LIST_METADATA);
    if (tag === FIELD_2) onItem(decode(encoded, schema));
    left -= headLength + length;
  }
  if (left < 0) throw notKubernetes();
  return { metadata };
}

/** Hands over each item as it arrives. The result is the list without them. */
export function protobufListParser(schema: Message, onItem: (item: Fields) => void): Parser<Fields> {
  const { push, end } = drive(readList(schema, onItem));
  return {
    push,
    end(): Fields {
      const list = end();
      if (!list) throw cutShort();
      return list;
    },
  };
}

export function protobufWatchParser(schema: Message, onEvent: (event: WatchEvent) => void): Parser<void> {
  let inFrame = false;
  function* readFrames(): Reading<never> {
    for (;;) {
      const length = (yield 4).readUInt32BE();
      inFrame = true;
      const event = decode(yield length, WATCH_EVENT);
      inFrame = false;
      const type = textAt(event, "type") ?? "";
      onEvent({ type, object: decodeEnveloped(rawIn(fieldsAt(event, "object")), type === "ERROR" ? STATUS : schema) });
    }
  }
  const { push, end } = drive(readFrames());
  return {
    push,
    end(): void {
      end();
      if (inFrame) throw cutShort();
    },
  };
}
