import { formatSize, LARGEST_OBJECT } from "../files/limits.js";
import { type ParsedYaml, parseYaml } from "../files/yaml.js";
import { UserError } from "../model/errors.js";
import { type Fields, isFields } from "../model/fields.js";
import type { Collector } from "./collector.js";
import type { Input } from "./input.js";
import type { Problems } from "./problems.js";
import { type Piece, piecesOf } from "./yaml-pieces.js";

const ANCHOR = /(?<=[:,[-] |\[)&([\w.-]+)/g;
const ALIAS = /(?<=[\s,[])\*([\w.-]+)/g;
const MAX_REPARSED = 4 * LARGEST_OBJECT;

/**
 * Parses a list's items one by one. An item can have an alias to an anchor in an earlier one, as PyYAML writes them:
 * it is then parsed again, together with the items that it needs.
 */
function itemParser(head: Piece): (item: Piece) => ParsedYaml {
  const definedIn = new Map<string, Piece>();
  let cost = 0;

  const charge = (text: string, line: number): void => {
    cost += text.length;
    if (cost <= MAX_REPARSED) return;
    throw new UserError(
      `line ${line}: YAML aliases between items repeat more than the limit of ${formatSize(MAX_REPARSED)}`,
    );
  };

  const parseWithAnchors = (item: Piece): ParsedYaml => {
    const needed = new Set([item]);
    for (const { text } of needed) {
      for (const [, name = ""] of text.matchAll(ALIAS)) needed.add(definedIn.get(name) ?? item);
    }
    const texts = [head, ...[...needed].sort((a, b) => a.line - b.line)].map(({ text }) => text);
    const text = texts.join("");
    charge(text, item.line);
    const parsed = parseYaml(text, item.line - texts.slice(0, -1).join("").split("\n").length + 1);
    if (parsed.is === "broken") return parsed;
    const [list] = parsed.documents;
    const items = isFields(list) ? list.items : list;
    return { is: "parsed", documents: [Array.isArray(items) ? items.slice(-1) : []] };
  };

  return (item) => {
    let parsed = parseYaml(item.text, item.line);
    if (parsed.is === "broken" && parsed.why.includes("unidentified alias")) parsed = parseWithAnchors(item);
    const anchors = parsed.is === "parsed" && item.text.includes("&") ? [...item.text.matchAll(ANCHOR)] : [];
    if (anchors.length > 0) charge(item.text, item.line);
    for (const [, name = ""] of anchors) definedIn.set(name, item);
    return parsed;
  };
}

/** Undefined if the piece is broken, which is then reported. */
function valueIn(piece: Piece, parsed: ParsedYaml, problems: Problems): unknown {
  if (parsed.is === "broken") {
    problems.unparsable(parsed.line, `invalid YAML (${parsed.why})`, piece.text);
    return undefined;
  }
  const [value = null] = parsed.documents;
  // The parser's strings are slices that would keep the whole text in memory; a clone's are not.
  return structuredClone(piece.is === "item" && Array.isArray(value) ? value[0] : value);
}

function fieldsIn(piece: Piece, problems: Problems): Fields {
  const value = valueIn(piece, parseYaml(piece.text, piece.line), problems);
  return isFields(value) ? value : {};
}

/** YAML has no closing bracket, but the API server gives every pod a phase and every Job a status, near the end. */
function isTruncated(value: unknown): boolean {
  if (!isFields(value)) return false;
  const { kind, metadata, spec, status, object } = value;
  if (isFields(object) && kind === undefined) return value.type === undefined;
  if (kind !== "Pod" && kind !== "Job") return false;
  if (!isFields(metadata) || !metadata.resourceVersion) return spec === undefined && status === undefined;
  return !isFields(status) || (kind === "Pod" && !status.phase);
}

async function readList(
  head: Piece,
  first: Piece,
  rest: AsyncIterable<Piece>,
  input: Input,
  collector: Collector,
): Promise<void> {
  const { problems } = collector;
  const before = fieldsIn(head, problems);
  const list = collector.beginList(before);
  const parseItem = itemParser(head);
  let after: Fields | undefined;
  // An item is passed on once something follows it: the last one may be only half there.
  let last = { line: first.line, value: valueIn(first, parseItem(first), problems) };
  for await (const piece of rest) {
    if (last.value !== undefined) list.item(last.value, last.line);
    if (piece.is === "tail") after = fieldsIn(piece, problems);
    last = { line: piece.line, value: after ? undefined : valueIn(piece, parseItem(piece), problems) };
  }
  // kubectl writes a list's kind after its items.
  const kind = before.kind ?? after?.kind;
  const lacksKind = before.apiVersion !== undefined && !(typeof kind === "string" && /List$/i.test(kind));
  const isCut = lacksKind || (isTruncated(last.value) && (await input.skipSpace()) === undefined);
  if (!isCut && last.value !== undefined) list.item(last.value, last.line);
  list.end(isCut ? undefined : (after ?? {}), last.line);
  if (isCut) problems.cutShort(last.line);
  else if (after && head.text === "") problems.lost(first.line, "the start of this list is missing", undefined);
}

/** Reads the one YAML document that starts here. A list's items are parsed one at a time. */
export async function readYaml(input: Input, collector: Collector): Promise<void> {
  const { problems } = collector;
  const pieces = piecesOf(input, problems);
  const { value: head } = await pieces.next();
  const { value: firstItem } = await pieces.next();
  if (!head) return;
  if (firstItem) return readList(head, firstItem, pieces, input, collector);
  const value = valueIn(head, parseYaml(head.text, head.line), problems);
  if (isTruncated(value) && (await input.skipSpace()) === undefined) problems.cutShort(head.line);
  else if (value !== undefined) collector.document(value, head.line);
}
