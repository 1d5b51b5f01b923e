import { CORE_SCHEMA, defineScalarTag, loadAll, mergeTag, NOT_RESOLVED, timestampTag, YAMLException } from "js-yaml";
import { UserError } from "../model/errors.js";
import { formatCount } from "../model/text.js";
import { parseTimestamp } from "../model/time.js";
import {
  DEEPEST_NESTING,
  LARGEST_OBJECT,
  MAX_ALIASED_VALUES,
  MAX_VALUES,
  nestedTooDeeply,
  objectTooLarge,
  tooManyValues,
} from "./limits.js";

export type ParsedYaml = { is: "parsed"; documents: unknown[] } | { is: "broken"; line: number; why: string };

/** An unquoted time with no zone is UTC. It stays text, and a bare date, which can be a label, stays as written. */
const timeAsText = defineScalarTag(timestampTag.tagName, {
  implicit: true,
  implicitFirstChars: [..."0123456789"],
  identify: () => false,
  resolve: (source, isExplicit, tagName) => {
    if (!source.includes(":") || parseTimestamp(source) !== undefined) return isExplicit ? source : NOT_RESOLVED;
    const time = timestampTag.resolve(source, isExplicit, tagName);
    return time === NOT_RESOLVED ? time : time.toISOString();
  },
});

const OPTIONS = {
  schema: CORE_SCHEMA.withTags(mergeTag, timeAsText),
  maxDepth: DEEPEST_NESTING,
  maxTotalMergeKeys: MAX_ALIASED_VALUES,
};

function tooManyAliases(line: number): UserError {
  const limit = formatCount(MAX_ALIASED_VALUES);
  return new UserError(`line ${line}: YAML aliases expand to more than the limit of ${limit} values`);
}

/** Counting these bounds the cost of parsing in advance, since the parser cannot be interrupted. */
const PUNCTUATION = /[\n,:?[{\\]|- |''/g;

function checkValues(text: string, line: number): void {
  if (text.length <= MAX_VALUES) return;
  let count = 0;
  for (const _ of text.matchAll(PUNCTUATION)) if (++count > MAX_VALUES) throw tooManyValues(line);
}

interface Size {
  values: number;
  characters: number;
  depth: number;
}

/** The parser does not expand aliases, so an alias bomb or a cycle must be caught before anything walks the result. */
function checkAliases(documents: unknown[], line: number): void {
  const sizes = new Map<object, Size>();
  let repeated = 0;
  const sizeOf = (value: unknown, depth: number): Size => {
    if (typeof value !== "object" || value === null) return { values: 1, characters: String(value).length, depth: 0 };
    const known = sizes.get(value);
    if (depth + (known?.depth ?? 0) > DEEPEST_NESTING) throw nestedTooDeeply(line);
    repeated += known?.values ?? 0;
    if (repeated > MAX_ALIASED_VALUES) throw tooManyAliases(line);
    if (known) return known;
    const size = { values: 1, characters: 0, depth: 0 };
    for (const [key, child] of Object.entries(value)) {
      const inner = sizeOf(child, depth + 1);
      size.values += inner.values;
      size.characters += inner.characters + (Array.isArray(value) ? 0 : key.length);
      size.depth = Math.max(size.depth, inner.depth + 1);
    }
    if (size.characters > LARGEST_OBJECT) throw objectTooLarge(line);
    sizes.set(value, size);
    return size;
  };
  sizeOf(documents, 0);
}

function explain({ reason, mark }: YAMLException, text: string): string {
  const line = text.split("\n", (mark?.line ?? 0) + 1).at(-1) ?? "";
  if (/^ *\t/.test(line) && !/^\s*[{[]/.test(text)) return "a tab in the indentation: YAML needs spaces";
  if (!reason.includes("duplicated")) return reason;
  const key = /^["']?([^"':]{1,80})/.exec(line.slice(mark?.column));
  return key ? `the key "${key[1]}" is given twice` : reason;
}

/** A syntax error is a result, so that the caller can word it. Passing a limit throws. */
export function parseYaml(text: string, firstLine = 1): ParsedYaml {
  checkValues(text, firstLine);
  let documents: unknown[];
  try {
    documents = loadAll(text, OPTIONS);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const line = firstLine + (error.mark?.line ?? 0);
    if (error.reason.includes("maxDepth")) throw nestedTooDeeply(line);
    if (error.reason.includes("maxTotalMergeKeys")) throw tooManyAliases(line);
    return { is: "broken", line, why: explain(error, text) };
  }
  if (text.includes("*")) checkAliases(documents, firstLine);
  return { is: "parsed", documents };
}
