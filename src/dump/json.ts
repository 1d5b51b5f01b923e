import { LARGEST_OBJECT, objectTooLarge } from "../files/limits.js";
import { messageOf } from "../model/errors.js";
import { type Fields, isFields } from "../model/fields.js";
import type { Collector } from "./collector.js";
import type { Input } from "./input.js";
import {
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COMMA,
  type Extent,
  extentOf,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
} from "./json-extent.js";
import { isKubectlMessage, type Problems } from "./problems.js";

type Parsed = { is: "value"; value: unknown } | { is: "broken"; why: string; text: string };
/** `unbounded` means that nothing shows where the next value starts. */
type Taken = Parsed | { is: "cut" } | { is: "unbounded" };

function parse(text: string): Parsed {
  try {
    return { is: "value", value: JSON.parse(text) };
  } catch (error) {
    // V8 goes on to quote the text, which can hold a password.
    const why = messageOf(error).replace(/(, (\.\.\.)?"| in JSON| at position).*/s, "");
    return { is: "broken", why: `invalid JSON (${why})`, text };
  }
}

function fieldsIn(text: string): Fields | undefined {
  const parsed = parse(text);
  return parsed.is === "value" && isFields(parsed.value) ? parsed.value : undefined;
}

/** Where brackets and quotes cannot be trusted, the indentation still shows how far a value goes. */
async function takeByIndentation(input: Input, indent: number): Promise<string> {
  const firstLine = input.line;
  let text = "";
  for (let line = await input.peekLine(); line !== undefined; line = await input.peekLine()) {
    const column = text === "" ? -1 : line.search(/\S/);
    const closes = column === indent && line[column] === "}";
    if (column >= 0 && column <= indent && !closes && (indent === 0 || /[{}\]`]/.test(line.charAt(column)))) break;
    text += `${line}\n`;
    if (text.length > LARGEST_OBJECT) throw objectTooLarge(firstLine);
    input.skipLine();
    if (closes) break;
  }
  return text.trimEnd().replace(/,$/, "");
}

function textOf(input: Input, { length, hasMessages }: Extent, problems: Problems): string {
  const text = input.text(length);
  if (!hasMessages) return text;
  const lines = text.split("\n");
  for (const [at, line] of lines.entries()) if (isKubectlMessage(line)) problems.strayText(input.line + at, line);
  return lines.filter((line) => !isKubectlMessage(line)).join("\n");
}

async function takeValue(input: Input, extent: Extent, problems: Problems): Promise<Taken> {
  const { endsAt, length, newlines } = extent;
  const { indent } = input;
  if (endsAt === "close") {
    const text = textOf(input, extent, problems);
    input.skip(length, newlines);
    const closesDeeper = indent !== undefined && newlines > 0 && text.length - text.lastIndexOf("\n") - 2 > indent;
    // If the object goes on after a brace that is indented too far, an opening one is missing.
    const next = closesDeeper ? await skipCommas(input) : undefined;
    if (!closesDeeper || (next !== QUOTE && next !== CLOSE_BRACE) || (input.indent ?? -1) < indent) return parse(text);
    await takeByIndentation(input, indent);
    return { is: "broken", why: "invalid JSON (its brackets do not match)", text };
  }
  if (indent === undefined) {
    if (endsAt === "fault") return { is: "unbounded" };
    input.skip(length, newlines);
    return { is: "cut" };
  }
  const parsed = parse(await takeByIndentation(input, indent));
  return endsAt === "end-of-input" && (await input.skipSpace()) === undefined ? { is: "cut" } : parsed;
}

async function skipCommas(input: Input): Promise<number | undefined> {
  while ((await input.skipSpace()) === COMMA) input.skip(1);
  return input.bytes[input.at];
}

/** Reads up to and including the closing bracket. */
async function readItems(
  input: Input,
  take: (item: unknown, line: number) => void,
  problems: Problems,
): Promise<"closed" | "cut" | "unbounded"> {
  for (let next = await skipCommas(input); next !== CLOSE_BRACKET; next = await skipCommas(input)) {
    if (next === undefined) return "cut";
    const { line, indent } = input;
    if (next !== OPEN_BRACE) {
      const start = await input.preview();
      const scalar = /^(null|true|false|-?[\d.]+|"[\w ./-]*")(?=\s*[,\]])/.exec(start)?.[0];
      if (scalar !== undefined) {
        take(scalar, line);
        input.skip(scalar.length);
      } else if (isKubectlMessage(start)) {
        problems.strayText(line, (await input.peekLine()) ?? "");
        input.skipLine();
      } else if (indent) problems.unparsable(line, "invalid JSON", await takeByIndentation(input, indent));
      else return "unbounded";
      continue;
    }
    const taken = await takeValue(input, await extentOf(input, "item"), problems);
    if (taken.is === "cut" || taken.is === "unbounded") return taken.is;
    if (taken.is === "broken") problems.unparsable(line, taken.why, taken.text);
    else take(taken.value, line);
  }
  input.skip(1);
  return "closed";
}

/** `head` is what precedes the items, and undefined for a bare array. */
async function readList(input: Input, head: Fields | undefined, indent: number, collector: Collector): Promise<void> {
  const { problems } = collector;
  const list = collector.beginList(head ?? {});
  let ending = await readItems(input, list.item, problems);
  let tail: Fields | undefined = ending === "closed" ? {} : undefined;
  if (tail && head) {
    const extent = await extentOf(input, "list-end");
    const { endsAt, length, newlines } = extent;
    tail =
      endsAt === "close" ? fieldsIn(`{"items":[]${textOf(input, extent, problems)}`.replace(/,\s*}$/, "}")) : undefined;
    if (tail || endsAt === "end-of-input") input.skip(length, newlines);
    if (!tail) ending = endsAt === "end-of-input" ? "cut" : "unbounded";
  }
  list.end(tail, input.line);
  if (ending === "cut") problems.cutShort(input.line);
  if (ending === "unbounded") await skipRest(input, indent, problems);
}

async function skipRest(input: Input, indent: number, problems: Problems): Promise<void> {
  problems.lost(input.line, "invalid JSON: the rest of this list or line is skipped", undefined);
  await input.skipPast("\n");
  input.indent = 0;
  while ((await input.skipSpace()) !== undefined) {
    if ((input.indent ?? 0) <= indent && !/^[\]}]/.test(input.text(1))) return;
    await input.skipPast("\n");
  }
}

/** Reads the one JSON value that starts here. A list's items are parsed one at a time. */
export async function readJson(input: Input, collector: Collector): Promise<void> {
  const { problems } = collector;
  const { line, indent = 0 } = input;
  if (input.bytes[input.at] === OPEN_BRACKET) {
    input.skip(1);
    return readList(input, undefined, indent, collector);
  }
  const extent = await extentOf(input, "document");
  if (extent.endsAt === "items") {
    const head = fieldsIn(`${textOf(input, extent, problems)}]}`);
    if (!head) problems.lost(line, "invalid JSON before the items of this list", undefined);
    input.skip(extent.length, extent.newlines);
    return readList(input, head ?? {}, indent, collector);
  }
  const taken = await takeValue(input, extent, problems);
  if (taken.is === "broken") problems.unparsable(line, taken.why, taken.text);
  else if (taken.is === "cut") problems.cutShort(input.line);
  else if (taken.is === "unbounded") await skipRest(input, indent, problems);
  else collector.document(taken.value, line);
  // Objects copied out of a list keep their commas.
  await skipCommas(input);
}
