import { readdir, stat } from "node:fs/promises";
import { join, relative } from "node:path";
import { faultIn, readBytes } from "../files/bytes.js";
import { asUtf8 } from "../files/decode.js";
import { LARGEST_DUMP } from "../files/limits.js";
import { UserError } from "../model/errors.js";
import { counted, printable } from "../model/text.js";
import { Collector } from "./collector.js";
import { Input } from "./input.js";
import { readJson } from "./json.js";
import { knownKind } from "./kinds.js";
import { isKubectlMessage, NotADump, Problems, RIGHT_COMMAND } from "./problems.js";
import { type DumpSink, withoutRepeats } from "./sink.js";
import { readYaml } from "./yaml.js";

export type { DumpSink };

const DUMP_FILE = /\.(json|jsonl|ndjson|yaml|yml)(\.gz)?$/i;
/** As in `jobs.json`, `pods-errors.json` and `pods/default.json`. */
const NAMED_AS_A_DUMP = /(^|[/\\])(pods|jobs|namespaces)(-errors)?(\.[^/\\]+|[/\\][^/\\]+)$/i;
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

async function readFile(path: string, sink: DumpSink, problems: Problems): Promise<void> {
  const chunks = asUtf8(readBytes(path, LARGEST_DUMP));
  try {
    const input = new Input(chunks);
    const collector = new Collector(sink, problems);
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

/**
 * A support bundle has hundreds of files about other things. A file's faults are reported only if its name or its
 * content shows that it should hold objects that are read here. Otherwise it is `unrelated`.
 */
async function readFileInFolder(
  folder: string,
  path: string,
  sink: DumpSink,
): Promise<{ is: "read" } | { is: "refused" | "unrelated"; why: string | undefined }> {
  let related = NAMED_AS_A_DUMP.test(relative(folder, path));
  const warnings: string[] = [];
  const lost = new Set<string | undefined>();
  const held: DumpSink = {
    ...sink,
    object: (object) => {
      related = true;
      sink.object(object);
    },
    warn: (message) => void warnings.push(message),
    lost: (kind) => void lost.add(kind),
  };
  const problems = new Problems(path, held);
  let why: string | undefined;
  try {
    await readFile(path, held, problems);
  } catch (error) {
    const fault = faultIn(path, error);
    if (!(fault instanceof UserError) || (related && !(error instanceof NotADump))) throw fault;
    // Nothing shows what an unreadable file holds.
    related ||= !(error instanceof NotADump);
    why = fault.message;
    lost.add(undefined);
  }
  related ||= problems.damaged || [...lost].some((kind) => kind && knownKind(kind, undefined));
  if (!related && (why || warnings.length > 0)) return { is: "unrelated", why };
  for (const warning of warnings) sink.warn(warning);
  for (const kind of lost) sink.lost?.(kind);
  return why ? { is: "refused", why } : { is: "read" };
}

async function readFolder(folder: string, sink: DumpSink): Promise<void> {
  const paths = await dumpsIn(folder).catch((error) => Promise.reject(faultIn(folder, error)));
  const skipped: { path: string; is: "refused" | "unrelated"; why: string | undefined }[] = [];
  for (const path of paths) {
    const result = await readFileInFolder(folder, path, sink);
    if (result.is !== "read") skipped.push({ path, ...result });
  }
  const refusals = skipped.flatMap(({ is, why }) => (is === "refused" && why) || []);
  if (skipped.length === paths.length && skipped.every(({ why }) => why)) {
    const empty = `${printable(folder)}: holds no .json or .yaml file; make a dump with: ${RIGHT_COMMAND}`;
    throw new UserError(refusals[0] ?? skipped[0]?.why ?? empty);
  }
  for (const refusal of refusals) sink.warn(refusal);
  const unrelated = skipped.filter(({ is }) => is === "unrelated").map(({ path }) => relative(folder, path));
  if (unrelated.length === 0) return;
  const examples = unrelated.slice(0, 3).join(", ") + (unrelated.length > 3 ? ", ..." : "");
  sink.warn(printable(`${folder}: skipped ${counted(unrelated.length, "file")} with no pods or Jobs (${examples})`));
}

/** Reads files, folders, pipes and standard input (`-`) in turn. Throws a UserError for one that is not a dump. */
export async function readDumps(paths: readonly string[], receiver: DumpSink): Promise<void> {
  const sink = withoutRepeats(receiver);
  if (paths.filter((path) => path === "-").length > 1) throw new UserError("standard input (-) can be read only once");
  for (const path of paths) {
    const name = path === "-" ? "standard input" : path;
    const isFolder = path !== "-" && (await stat(path).catch(() => undefined))?.isDirectory();
    if (isFolder) await readFolder(path, sink);
    else await readFile(path, sink, new Problems(name, sink)).catch((error) => Promise.reject(faultIn(name, error)));
  }
}
