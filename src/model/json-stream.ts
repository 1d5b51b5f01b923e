import { JSONParser, TokenType } from "@streamparser/json";
import type { Fields } from "./fields.js";

/** `bytes` and `values` hold for each item of the list, and for what stands before and after the items. */
export interface JsonLimits {
  bytes: number;
  values: number;
  depth: number;
}

/** Quotes nothing of the text, which can hold a password. */
export class JsonFault extends Error {
  constructor(
    readonly fault: keyof JsonLimits | "syntax",
    /** Where the last sound token starts, in bytes. */
    readonly offset: number,
  ) {
    super(fault);
  }
}

/** The only way to stop the parser in the middle of a chunk is to throw. */
const ENDED = Symbol("ended");
const BUFFER_BYTES = 2048;

/** Parses one object or array. The items of that array, or of the object's list, are handed over and not kept. */
export class JsonStream {
  /** Once it has ended: the value, without its items. */
  value: unknown;
  written = 0;
  private readonly parser = new JSONParser({ stringBufferSize: BUFFER_BYTES, numberBufferSize: BUFFER_BYTES });
  private offset = 0;
  private itemOffset = 0;
  private values = 0;
  private depth = 0;
  private list: unknown[] | undefined;
  private items: { value: unknown; line: number; head: Fields }[] = [];
  private line = 0;
  /** The line on which the last value at each depth began. */
  private readonly lines: number[] = [];

  constructor(
    listKey: string,
    private readonly limits: JsonLimits,
    private readonly onItem: (item: unknown, line: number, head: Fields) => void,
  ) {
    this.parser.onToken = ({ token, offset }) => {
      this.offset = offset;
      if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) this.depth--;
      else this.lines[this.depth] = this.line;
      if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) this.depth++;
      if (this.depth > limits.depth) throw new JsonFault("depth", offset);
    };
    this.parser.onValue = ({ value, parent, stack }) => {
      if (++this.values > limits.values) throw new JsonFault("values", this.offset);
      if (stack.length === 0) {
        this.value = value;
        throw ENDED;
      }
      if (stack.length > 2 || !Array.isArray(parent) || (stack[1] && stack[1].key !== listKey)) return;
      // A key that is given twice would lose the first list.
      this.list ??= parent;
      if (this.list !== parent) throw new JsonFault("syntax", this.offset);
      this.checkSize(this.offset);
      this.items.push({
        value: parent.pop(),
        line: this.lines[stack.length] ?? 0,
        head: (stack[1]?.value ?? {}) as Fields,
      });
      this.itemOffset = this.offset;
      this.values = 0;
    };
  }

  /** Returns how many of the bytes belong to the value if it ends in them. Throws a JsonFault. */
  write(bytes: Uint8Array, line = 1): number | undefined {
    const start = this.written;
    this.written += bytes.length;
    this.line = line;
    try {
      this.parser.write(bytes);
      this.checkSize(this.written);
      return undefined;
    } catch (error) {
      if (error === ENDED) return this.offset + 1 - start;
      throw error instanceof JsonFault ? error : new JsonFault("syntax", this.offset);
    } finally {
      // Outside the parser, so that a failure of the receiver does not pass for bad JSON.
      if (this.items.length > 0) for (const item of this.items.splice(0)) this.onItem(item.value, item.line, item.head);
    }
  }

  private checkSize(offset: number): void {
    if (offset - this.itemOffset > this.limits.bytes) throw new JsonFault("bytes", this.offset);
  }
}
