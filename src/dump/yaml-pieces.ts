import { LARGEST_OBJECT, objectTooLarge } from "../files/limits.js";
import { isFence, isPrompt, withPlainSpaces } from "../files/pasted.js";
import type { Input } from "./input.js";
import { isKubectlMessage, type Problems } from "./problems.js";

/** A part of a document that parses by itself. A document with no list in block style is all `head`. */
export interface Piece {
  is: "head" | "item" | "tail";
  line: number;
  text: string;
}

const KEY = /^["']?([\w./<-]+)["']? *:(\s|$)/;
const ITEM = /^-(\s|$)/;
const ITEMS_KEY = /^["']?items["']? *:\s*(#|$)/;
const LIST_KEYS = ["apiVersion", "kind", "metadata", "items"];
const MAX_STRAY_LINES = 20;
const BOUNDARY = /^((---|\.\.\.)(\s|$)|==== START logs |\{|\ufeff)/;

/** Cuts the document that starts here at its items, by indentation alone, and stops before whatever follows it. */
export async function* piecesOf(input: Input, problems: Problems): AsyncGenerator<Piece, void> {
  const firstLine = input.line;
  const margin = input.indent ?? 0;
  const keys = new Set<string>();
  let piece: Piece = { is: "head", line: firstLine, text: "" };
  let itemColumn: number | undefined;
  let itemsMayStart = true;
  let isFlow = false;
  // Lines at the margin that fit nowhere. They belong to the piece if it goes on after them.
  let strays: [line: number, text: string][] = [];
  const reportStrays = (): void => {
    for (const [line, text] of strays) problems.strayText(line, text);
    strays = [];
  };

  for (let raw = await input.peekLine(); raw !== undefined; input.skipLine(), raw = await input.peekLine()) {
    const isFirst = input.line === firstLine && piece.text === "";
    let line = withPlainSpaces(isFirst ? " ".repeat(margin) + raw : raw);
    if (isKubectlMessage(line)) {
      problems.strayText(input.line, line);
      line = "";
    }
    const column = line.search(/[^ \t]/);
    const content = column < 0 || line[column] === "#" ? "" : line.slice(column);
    if (isFirst) isFlow = /^[{[]/.test(content);

    if (content !== "" && (itemsMayStart || (piece.is === "item" && column === itemColumn)) && ITEM.test(content)) {
      reportStrays();
      yield piece;
      piece = { is: "item", line: input.line, text: "" };
      itemColumn = column;
      itemsMayStart = false;
    } else if (content !== "" && column <= margin) {
      const key = KEY.exec(content)?.[1];
      if (!isFirst && (BOUNDARY.test(content) || isFence(content) || (!key && isPrompt(content)))) break;
      // Files joined with `cat` have no `---` between them.
      if (key && keys.has(key) && LIST_KEYS.includes(key)) break;
      if (column < margin && (key || ITEM.test(content))) break;
      const fits = isFlow || (piece.is === "item" ? LIST_KEYS.includes(key ?? "") : key || ITEM.test(content));
      if (!fits && !isFirst) {
        if (strays.push([input.line, line]) > MAX_STRAY_LINES) break;
        continue;
      }
      reportStrays();
      if (key) keys.add(key);
      if (piece.is === "item") {
        yield piece;
        piece = { is: "tail", line: input.line, text: "" };
      }
      itemsMayStart = piece.is === "head" && ITEMS_KEY.test(content);
    } else if (content !== "") {
      itemsMayStart = false;
      for (const [, text] of strays.splice(0)) piece.text += `${text}\n`;
    }
    piece.text += `${line}\n`;
    if (piece.text.length > LARGEST_OBJECT) throw objectTooLarge(piece.line);
  }
  yield piece;
  reportStrays();
}
