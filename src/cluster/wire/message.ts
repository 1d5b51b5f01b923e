import protobuf from "protobufjs/minimal.js";
import { messageOf } from "../../model/errors.js";
import type { Fields } from "../../model/fields.js";
import { SECOND } from "../../model/time.js";
import { GarbledAnswer } from "../errors.js";
import { sharedText } from "./shared-text.js";

// Decodes straight into the shape of the API's JSON. The library's own message classes would need a second pass for
// times and quantities, and would show a zero for a pointer that is absent.

type Reader = protobuf.Reader;

export interface Type<Value = unknown> {
  /** Reads one value of a field. For a list or a map, `earlier` is what the field holds so far. */
  (reader: Reader, earlier: unknown): Value;
  /** What a struct, a list or a map is made of, so that a test can compare it with what slimming reads. */
  shape?: Shape;
  item?: Type;
  value?: Type;
}

/** By JSON name: the field's number and type. Other fields are skipped. */
export type Shape = Readonly<Record<string, readonly [number, Type]>>;

function endOfValue(reader: Reader): number {
  const end = reader.uint32() + reader.pos;
  if (end > reader.len) throw new RangeError("a field runs past the end");
  return end;
}

export const text: Type<string> = (reader) => reader.string();
export const bytes: Type<Uint8Array> = (reader) => reader.bytes();
export const flag: Type<boolean> = (reader) => reader.bool();
export const int32: Type<number> = (reader) => reader.int32();
export const int64: Type<number> = (reader) => protobuf.util.LongBits.from(reader.int64()).toNumber();

/** Text that many objects have in common. */
export const word: Type<string> = (reader) => {
  const end = endOfValue(reader);
  const start = reader.pos;
  reader.pos = end;
  return sharedText(reader.buf as Buffer, start, end);
};

export type Message = ((reader: Reader, end: number) => Fields) & { shape: Shape };

export function message(shape: Shape): Message {
  const byNumber: { name: string; type: Type }[] = [];
  for (const [name, [number, type]] of Object.entries(shape)) byNumber[number] = { name, type };
  const read = (reader: Reader, end: number): Fields => {
    const object: Record<string, unknown> = {};
    while (reader.pos < end) {
      const tag = reader.uint32();
      const field = byNumber[tag >>> 3];
      if (field) object[field.name] = field.type(reader, object[field.name]);
      else reader.skipType(tag & 7);
    }
    if (reader.pos > end) throw new RangeError("a field runs past its message");
    return object;
  };
  return Object.assign(read, { shape });
}

export function struct(shape: Shape): Type<Fields> {
  const read = message(shape);
  return Object.assign((reader: Reader) => read(reader, endOfValue(reader)), { shape });
}

/** A struct whose only field is an embedded one. JSON shows that one's fields in its place. */
export function inline(shape: Shape): Type<Fields> {
  const outer = struct({ embedded: [1, struct(shape)] });
  return Object.assign((reader: Reader) => (outer(reader, undefined).embedded ?? {}) as Fields, { shape });
}

/** A struct with a field whose own fields JSON writes beside the others. */
export function inlined(outer: Type<Fields>, name: string): Type<Fields> {
  const { [name]: inner, ...others } = outer.shape ?? {};
  const read = (reader: Reader): Fields => {
    const object = outer(reader, undefined);
    return Object.assign(object, object[name]);
  };
  return Object.assign(read, { shape: { ...others, ...inner?.[1].shape } });
}

/** Kubernetes never packs a repeated number. */
export function listOf(type: Type): Type<unknown[]> {
  const read: Type<unknown[]> = (reader, earlier) => {
    const item = type(reader, undefined);
    if (!Array.isArray(earlier)) return [item];
    earlier.push(item);
    return earlier;
  };
  return Object.assign(read, { item: type });
}

export function mapOf(type: Type): Type<Fields> {
  const entry = struct({ key: [1, word], value: [2, type] });
  const read: Type<Fields> = (reader, earlier) => {
    const map = (earlier ?? {}) as Record<string, unknown>;
    const { key = "", value = "" } = entry(reader, undefined);
    map[String(key)] = value;
    return map;
  };
  return Object.assign(read, { value: type });
}

const timeFields = struct({ seconds: [1, int64] });

/** A time that is not set comes as an empty message. JSON has no fractions of a second either. */
export const time: Type<Date | undefined> = (reader) => {
  const { seconds } = timeFields(reader, undefined);
  return typeof seconds === "number" ? new Date(seconds * SECOND) : undefined;
};

const quantityFields = struct({ string: [1, word] });

export const quantity: Type = (reader) => quantityFields(reader, undefined).string;

export function decode(encoded: Buffer, read: Message): Fields {
  try {
    return read(protobuf.Reader.create(encoded), encoded.length);
  } catch (error) {
    throw new GarbledAnswer(`bad protobuf (${messageOf(error)})`);
  }
}
