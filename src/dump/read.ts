import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { faultIn, readBytes } from "../files/bytes.js";
import { asUtf8 } from "../files/decode.js";
import { LARGEST_DUMP } from "../files/limits.js";
import { UserError } from "../model/errors.js";
import type { ClusterEvent, Slim } from "../model/objects.js";
import { printable } from "../model/text.js";
import { Collector } from "./collector.js";
import { Input } from "./input.js";
import { readJson } from "./json.js";
import { isKubectlMessage, NotADump, Problems, RIGHT_COMMAND } from "./problems.js";
import { readYaml } from "./yaml.js";

export interface DumpSink {
  object(object: Slim): void;
  /** Events are read only if this is given. */
  event?(event: ClusterEvent): void;
  /** One line, safe for a terminal, that starts with the file's name. */
  warn(message: string): void;
  /** Objects of this kind, or of any kind if undefined, were in the cluster and may be missing here. */
  lost?(kind: string | undefined): void;
}

const DUMP_FILE = /\.(json|jsonl|ndjson|yaml|yml)(\.gz)?$/i;
const JSON_START = /^(\{\s*(["}]|$)|\[\s*(\]|\{\s*["}]|null|$))/;
const YAML_START = /^(-\s|\{|\[\s*\{|["']?[a-z][\w.-]*["']? *:(\s|$))/;
const DOCUMENT_MARKER = /^(---|\.\.\.)(\s|$)/;
const COMMENT = /^(#|\/\/|%YAML|%TAG)/;
const LOG_START = /^==== START (logs for .* ====)/;

/** Takes whatever starts here: a JSON value, a YAML document, a container's log or a line of something else. */
async function readNext(input: Input, collector: Collector): Promise<void> {
  const start = await input.preview();
  if (JSON_START.test(start)) return readJson(input, collector);
  if (DOCUMENT_MARKER.test(start)) return input.skip(3);
  if (YAML_START.test(start) && !isKubectlMessage(start)) return readYaml(input, collector);
  const lineNumber = input.line;
  const line = (await input.peekLine()) ?? "";
  input.skipLine();
  const log = LOG_START.exec(line);
  if (log) {
    // A log that does not end in a newline has the marker in the middle of a line.
    if (!(await input.skipPast(`==== END ${log[1]}`))) collector.problems.cutShort(input.line);
  } else if (!COMMENT.test(line)) collector.problems.strayText(lineNumber, line);
}

async function readFile(path: string, name: string, sink: DumpSink): Promise<void> {
  const chunks = asUtf8(readBytes(path, LARGEST_DUMP));
  try {
    const input = new Input(chunks);
    const collector = new Collector(sink, new Problems(name, sink));
    while ((await input.skipSpace()) !== undefined) await readNext(input, collector);
    collector.finish();
  } finally {
    await chunks.return();
  }
}

/** The dumps in a folder and below it, in the order of their names. Links to folders are not followed. */
async function dumpsIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const paths: string[] = [];
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    // A mounted ConfigMap has each file a second time, under `..data`.
    if (entry.name.startsWith(".")) continue;
    const path = join(folder, entry.name);
    if (entry.isDirectory()) for (const below of await dumpsIn(path)) paths.push(below);
    else if (DUMP_FILE.test(entry.name) && (entry.isFile() || entry.isSymbolicLink())) paths.push(path);
  }
  return paths;
}

async function readFolder(folder: string, sink: DumpSink): Promise<void> {
  const paths = await dumpsIn(folder).catch((error) => Promise.reject(faultIn(folder, error)));
  const refusals: string[] = [];
  for (const path of paths) {
    try {
      await readFile(path, path, sink);
    } catch (error) {
      if (!(error instanceof NotADump)) throw faultIn(path, error);
      refusals.push(printable(`${path}: ${error.message}`));
      sink.lost?.(undefined);
    }
  }
  if (refusals.length === paths.length) {
    const empty = `${printable(folder)}: holds no .json or .yaml file; make a dump with: ${RIGHT_COMMAND}`;
    throw new UserError(refusals[0] ?? empty);
  }
  for (const refusal of refusals) sink.warn(refusal);
}

/** Reads files, folders, pipes and standard input (`-`) in turn. Throws a UserError for one that is not a dump. */
export async function readDumps(paths: readonly string[], sink: DumpSink): Promise<void> {
  if (paths.filter((path) => path === "-").length > 1) throw new UserError("standard input (-) can be read only once");
  for (const path of paths) {
    const name = path === "-" ? "standard input" : path;
    const isFolder = path !== "-" && (await stat(path).catch(() => undefined))?.isDirectory();
    if (isFolder) await readFolder(path, sink);
    else await readFile(path, name, sink).catch((error) => Promise.reject(faultIn(name, error)));
  }
}
