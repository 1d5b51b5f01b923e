// No YAML library streams a single document, and a List is one. So it is cut at its items, by indentation.
import { LARGEST_OBJECT, MAX_VALUES, objectTooLarge, tooManyValues } from "../files/limits.js";
import { isFence, isPrompt, withPlainSpaces } from "../files/pasted.js";
import { type ParsedYaml, parseYaml } from "../files/yaml.js";
import { type Fields, isFields } from "../model/fields.js";
import type { Collector, List } from "./collector.js";
import type { Line, Section } from "./lines.js";
import { isKubectlMessage } from "./problems.js";
import { itemParser, type Piece } from "./yaml-items.js";

const KEY = /^["']?([\w./<-]+)["']? *:(\s|$)/;
const ITEM = /^-(\s|$)/;
const ITEMS_KEY = /^["']?items["']? *:\s*(#|$)/;
const LIST_KEYS = ["apiVersion", "kind", "metadata", "items"];
const BOUNDARY = /^((---|\.\.\.)(\s|$)|==== START logs |\{|\[\s*(\{|$)|\ufeff)/;
/** The lines at which `kubectl -o kyaml` begins and ends its items, with the brackets that each side then lacks. */
const FLOW_SEAMS = new Map<string, { close: string; next: "item" | "tail"; open: string }>([
  ["  items: [{\n", { close: "}", next: "item", open: "[{\n" }],
  ["  }, {\n", { close: "}]", next: "item", open: "[{\n" }],
  ["  }],\n", { close: "}]", next: "tail", open: "{\n" }],
]);

/** YAML has no closing bracket, but the API server gives every pod a phase and every Job a status, near the end. */
function isTruncated(value: unknown): boolean {
  if (!isFields(value)) return false;
  const { kind, metadata, spec, status, object } = value;
  if (isFields(object) && kind === undefined) return value.type === undefined;
  if (kind !== "Pod" && kind !== "Job") return false;
  if (!isFields(metadata) || !metadata.resourceVersion) return spec === undefined && status === undefined;
  return !isFields(status) || (kind === "Pod" && !status.phase);
}

/** One YAML document. A list's items are passed on one at a time. */
export class YamlSection implements Section {
  private piece: Piece;
  private part: "head" | "item" | "tail" = "head";
  private list: { head: Fields; items: List; parse: (item: Piece) => ParsedYaml } | undefined;
  private readonly keys = new Set<string>();
  private margin: number | undefined;
  private itemColumn: number | undefined;
  private itemsMayStart = true;
  private isFlow = false;
  /** A line at the margin that is not YAML. It is harmless only after the document's end. */
  private proseLine: number | undefined;
  private isSkipping = false;

  constructor(
    line: number,
    private readonly collector: Collector,
  ) {
    this.piece = { line, text: "" };
  }

  take({ bytes, number, isFirstPart }: Line): number | undefined {
    let text = bytes.toString();
    const seam = this.isFlow && isFirstPart ? FLOW_SEAMS.get(text) : undefined;
    if (seam && this.part === (text.includes("items") ? "head" : "item")) {
      this.piece.text += seam.close;
      this.keys.add("items");
      this.begin(seam.next, number);
      text = seam.open;
    } else if (isFirstPart || this.margin === undefined) {
      text = withPlainSpaces(isFirstPart ? text : text.trimStart());
      const role = isKubectlMessage(text) ? "stray" : this.roleOf(text, number);
      if (role === "next") {
        this.close(false);
        return 0;
      }
      this.isSkipping = role === "stray";
      if (this.isSkipping) this.collector.problems.strayText(number, text);
    }
    this.piece.text += this.isSkipping ? "\n" : text;
    if (this.piece.text.length > LARGEST_OBJECT) throw objectTooLarge(this.piece.line);
    if (number - this.piece.line > MAX_VALUES) throw tooManyValues(this.piece.line);
    return undefined;
  }

  end(): void {
    this.close(true);
  }

  private roleOf(text: string, line: number): "own" | "stray" | "next" {
    const column = text.search(/\S|\ufeff/);
    if (column < 0 || text[column] === "#") return "own";
    const content = text.slice(column);
    const isFirst = this.margin === undefined;
    this.margin ??= column;
    if (isFirst) this.isFlow = /^[{[]/.test(content);

    if ((this.itemsMayStart || (this.part === "item" && column === this.itemColumn)) && ITEM.test(content)) {
      this.begin("item", line);
      this.itemColumn = column;
      this.itemsMayStart = false;
    } else if (column > this.margin) {
      if (this.proseLine) throw this.collector.problems.broken(this.proseLine, "invalid YAML (a line is out of place)");
      this.itemsMayStart = false;
      return "own";
    } else {
      const key = KEY.exec(content)?.[1];
      if (!isFirst && (BOUNDARY.test(content) || isFence(content) || (!key && isPrompt(content)))) return "next";
      // Files joined with `cat` have no `---` between them.
      if (key && this.keys.has(key)) return "next";
      if (column < this.margin && (key || ITEM.test(content))) return "next";
      const isListKey = key !== undefined && LIST_KEYS.includes(key);
      if (!(isFirst || this.isFlow || (this.part === "item" ? isListKey : key || ITEM.test(content)))) {
        this.proseLine ??= line;
        return "stray";
      }
      if (isListKey) this.keys.add(key);
      if (this.part === "item") this.begin("tail", line);
      this.itemsMayStart = this.part === "head" && ITEMS_KEY.test(content);
    }
    this.proseLine = undefined;
    return "own";
  }

  private parsePiece(): unknown {
    const { piece, list, part } = this;
    const parsed = list && part === "item" ? list.parse(piece) : parseYaml(piece.text, piece.line);
    if (parsed.is === "broken") throw this.collector.problems.broken(parsed.line, `invalid YAML (${parsed.why})`);
    const [value = null] = parsed.documents;
    // The parser's strings are slices that would keep the whole text in memory; a clone's are not.
    return structuredClone(part === "item" && Array.isArray(value) ? value[0] : value);
  }

  private begin(part: "item" | "tail", line: number): void {
    const value = this.parsePiece();
    if (this.list) this.list.items.item(value, this.piece.line);
    else {
      const head = isFields(value) ? value : {};
      this.list = { head, items: this.collector.beginList(head), parse: itemParser(this.piece) };
    }
    this.piece = { line, text: "" };
    this.part = part;
  }

  private close(isEndOfFile: boolean): void {
    const { collector, list, part, piece } = this;
    const value = this.parsePiece();
    const tail = part === "tail" && isFields(value) ? value : {};
    // kubectl writes a list's apiVersion before its items, and its kind after them.
    const { apiVersion, kind = tail.kind } = list?.head ?? {};
    const lacksKind = apiVersion !== undefined && !(typeof kind === "string" && /List$/i.test(kind));
    if (lacksKind || (isEndOfFile && isTruncated(value))) throw collector.problems.cutShort(piece.line);
    if (list && part === "tail" && !this.keys.has("items"))
      throw collector.problems.broken(piece.line, "the start of this list is missing");
    if (!list) collector.document(value, piece.line);
    else if (part === "item") list.items.item(value, piece.line);
    list?.items.end(tail, piece.line);
  }
}
