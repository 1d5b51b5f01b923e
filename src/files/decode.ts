import { pipeline } from "node:stream";
import { buffer } from "node:stream/consumers";
import { DecodeStream } from "encoding-sniffer";
import { UserError } from "../model/errors.js";
import { type Chunks, faultIn, readBytes } from "./bytes.js";
import { LARGEST_OBJECT } from "./limits.js";

/** The one place where bytes become text: UTF-8, unless a byte order mark says otherwise. Lines end in LF. */
export async function* asUtf8(bytes: Chunks): Chunks {
  const decoder = new DecodeStream({ transportLayerEncodingLabel: "utf-8" });
  let isFirst = true;
  let held = "";
  // A failure anywhere in the pipeline also ends this loop, so the callback has nothing to add.
  for await (const piece of pipeline(bytes, decoder, () => {})) {
    const text: string = held + piece;
    if (isFirst && text.slice(0, 512).includes("\0")) {
      throw new UserError("is binary, or is not UTF-8 and has no byte order mark: save it as UTF-8");
    }
    isFirst = false;
    // The rest of a line end may be in the next piece.
    held = /\r*$/.exec(text.slice(-2))?.[0] ?? "";
    yield Buffer.from(text.slice(0, text.length - held.length).replace(/\r\r?\n|\r/g, "\n"));
  }
  if (held) yield Buffer.from("\n");
}

/** A whole file. A failure is told under `name`. */
export async function readText(path: string, name: string, limit = LARGEST_OBJECT): Promise<string> {
  try {
    return (await buffer(asUtf8(readBytes(path, limit)))).toString();
  } catch (error) {
    throw faultIn(name, error);
  }
}
