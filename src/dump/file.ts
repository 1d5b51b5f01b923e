import { readBytes } from "../files/bytes.js";
import { asUtf8 } from "../files/decode.js";
import { LARGEST_DUMP, LARGEST_OBJECT, objectTooLarge } from "../files/limits.js";
import { Collector } from "./collector.js";
import { jsonSection } from "./json.js";
import { readSections, type Section } from "./lines.js";
import { isKubectlMessage, type Problems } from "./problems.js";
import type { DumpSink } from "./sink.js";
import { YamlSection } from "./yaml.js";

/** Objects that were copied out of a list keep their commas. */
const FILLER = /^(\ufeff|[ \t]*[,\n]|[ \t]*(---|\.\.\.)(?=\s|$))+|^\s+$/;
const JSON_START = /^(\{\s*(["}]|$)|\[\s*(\]|\{\s*["}]|null|$))/;
const YAML_START = /^(-\s|\{|\[\s*\{|["']?[a-z][\w.-]*["']? *:(\s|$))/;
const COMMENT = /^(#|\/\/|%YAML|%TAG)/;
const LOG_START = /^==== START (logs for .* ====)/;

/** Skips this many bytes, or else the rest of the line. */
function skipped(length = Number.POSITIVE_INFINITY): Section {
  let size = 0;
  return {
    take: ({ bytes, number, isLastPart }) => {
      if (length - size <= bytes.length) return length - size;
      size += bytes.length;
      if (size > LARGEST_OBJECT) throw objectTooLarge(number);
      return isLastPart && length === Number.POSITIVE_INFINITY ? bytes.length : undefined;
    },
    end: () => {},
  };
}

/** A log that does not end in a newline has its end marker in the middle of a line. */
function logSection(endMarker: string, problems: Problems): Section {
  let text = "";
  return {
    take: ({ bytes }) => {
      text = text.slice(-endMarker.length) + bytes.toString();
      return text.includes(endMarker) ? bytes.length : undefined;
    },
    end: (lastLine) => {
      throw problems.cutShort(lastLine);
    },
  };
}

function sectionAt(preview: string, line: number, collector: Collector): Section {
  collector.problems.reached(line);
  const filler = FILLER.exec(preview);
  if (filler) return skipped(Buffer.byteLength(filler[0]));
  const start = preview.replace(/^[ \t]+/, "");
  if (JSON_START.test(start)) return jsonSection(line, collector);
  if (YAML_START.test(start) && !isKubectlMessage(start)) return new YamlSection(line, collector);
  const log = LOG_START.exec(start);
  if (log) return logSection(`==== END ${log[1]}`, collector.problems);
  if (!COMMENT.test(start)) collector.problems.strayText(line, start.split("\n", 1).join());
  return skipped();
}

/** Reads a file that can mix JSON values, YAML documents, containers' logs and what a terminal put around them. */
export async function readFile(path: string, sink: DumpSink, problems: Problems): Promise<void> {
  const collector = new Collector(sink, problems);
  await readSections(asUtf8(readBytes(path, LARGEST_DUMP)), (preview, line) => sectionAt(preview, line, collector));
  collector.finish();
}
