import { UserError } from "../model/errors.js";
import { faultIn } from "./bytes.js";
import { readText } from "./decode.js";
import { LARGEST_SETTINGS_FILE } from "./limits.js";
import { isFence, isPrompt, withPlainSpaces } from "./pasted.js";
import { parseYaml } from "./yaml.js";

const DOCUMENT_MARKER = /^(---|\.\.\.)(?=\s|$)/;
const NO_CONTENT = /^(---|\.\.\.)?\s*(#|$)|^%[A-Z]/;

/** Blanks the wrapping at both ends, so that line numbers still match the file. */
function unwrapped(lines: readonly string[]): string[] {
  const isContent = (line: string): boolean => !(isFence(line) || isPrompt(line) || /^\s*(#|$)/.test(line));
  const first = lines.findIndex(isContent);
  const last = lines.findLastIndex(isContent);
  return lines.map((line, at) => ((at < first || at > last) && (isFence(line) || isPrompt(line)) ? "" : line));
}

function secondDocumentLine(lines: readonly string[]): number {
  const first = lines.findIndex((line) => !NO_CONTENT.test(line));
  return lines.findIndex((line, at) => at > first && DOCUMENT_MARKER.test(line)) + 1;
}

export function parseSettings(lines: readonly string[]): unknown {
  // YAML would take this for the start of a key, and complain about a later line.
  const comment = lines.findIndex((line) => /^\s*\/\//.test(line));
  const mayBeJson = /^\s*(\{|\/\/)/.test(lines.find((line) => line.trim() !== "") ?? "");
  if (comment >= 0 && mayBeJson) throw new UserError(`line ${comment + 1}: a comment starts with #, not with //`);
  const parsed = parseYaml(lines.join("\n"));
  if (parsed.is === "broken") throw new UserError(`line ${parsed.line}: ${parsed.why}`);
  const documents = parsed.documents.filter((document) => document !== null);
  if (documents.length > 1) {
    throw new UserError(`line ${secondDocumentLine(lines)}: a second YAML document starts here: join them into one`);
  }
  return documents[0];
}

/** A YAML or JSON file as plain data, or undefined if it holds nothing. */
export async function readSettingsFile(path: string): Promise<unknown> {
  const lines = (await readText(path, path, LARGEST_SETTINGS_FILE)).split("\n");
  try {
    // Files that were joined have a byte order mark in the middle too.
    return parseSettings(unwrapped(lines.map((line) => withPlainSpaces(line.replace(/^\ufeff/, "")))));
  } catch (error) {
    throw faultIn(path, error);
  }
}
