import { readdir, stat } from "node:fs/promises";
import { join, relative } from "node:path";
import { faultIn } from "../files/bytes.js";
import { UserError } from "../model/errors.js";
import { counted, printable } from "../model/text.js";
import { readFile } from "./file.js";
import { NotADump, Problems, RIGHT_COMMAND } from "./problems.js";
import type { DumpSink } from "./sink.js";

const DATA_FILE = /\.(json|jsonl|ndjson|yaml|yml)(\.gz)?$/i;
/** As in `pods.txt`, `jobs-errors.json` and `pods/default.json`. */
const NAMED_AS_A_DUMP = /(^|[/\\])(pods|jobs|namespaces)((-errors)?(\.[^/\\]+)?|[/\\][^/\\]+)$/i;
/** Log files are skipped: a pod that a program has logged is not part of the dump. */
const LOG_FILE = /(?<!(^|[/\\])(pods|jobs|namespaces))\.log([.-][\d.-]+)?(\.gz)?$/i;
/** What `kubectl cluster-info dump` calls a log, and a mounted ConfigMap's second copy of each file. */
const KNOWN_TO_HOLD_NOTHING = /^(logs\.txt|\.\.[\w.]+)$/;

/** `unrelated` files are counted in one line, because a support bundle has hundreds about other things. */
type Outcome = { is: "read" | "refused" | "unrelated"; why?: string | undefined };

/** What is in a folder and below it, in the order of the names. A hidden folder or a link to one is not entered. */
async function entriesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const paths: string[] = [];
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, entry.name);
    if (KNOWN_TO_HOLD_NOTHING.test(entry.name)) continue;
    if (!entry.isDirectory() || entry.name.startsWith(".")) paths.push(path);
    else for (const below of await entriesIn(path)) paths.push(below);
  }
  return paths;
}

/** A file's faults are reported only if its name or its content shows that it should hold objects that are read here. */
async function readEntry(folder: string, path: string, sink: DumpSink): Promise<Outcome> {
  const name = relative(folder, path);
  // Opening a pipe would wait for a writer. A broken link is left to fail below, with its cause.
  const isFile = (await stat(path).catch(() => undefined))?.isFile() ?? true;
  if (!isFile || LOG_FILE.test(name) || /(^|[/\\])\./.test(name)) return { is: "unrelated" };
  let related = NAMED_AS_A_DUMP.test(name);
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
    if (!(fault instanceof UserError)) throw fault;
    // An unreadable file could hold any kind, so any object may be missing.
    problems.damaged ||= !(error instanceof NotADump);
    why = fault.message;
    lost.add(undefined);
  }
  related ||= (problems.damaged && DATA_FILE.test(name)) || [...lost].some((kind) => kind !== undefined);
  if (!related && (why || warnings.length > 0)) return { is: "unrelated", why };
  for (const warning of warnings) sink.warn(warning);
  for (const kind of lost) sink.lost?.(kind);
  return { is: why ? "refused" : "read", why };
}

/** Reads every file, whatever its name ends in, and accounts for each that gave nothing. */
export async function readFolder(folder: string, sink: DumpSink): Promise<void> {
  const paths = await entriesIn(folder).catch((error) => Promise.reject(faultIn(folder, error)));
  const outcomes: (Outcome & { path: string })[] = [];
  for (const path of paths) outcomes.push({ path, ...(await readEntry(folder, path, sink)) });
  const refusals = outcomes.flatMap(({ is, why }) => (is === "refused" && why) || []);
  const unrelated = outcomes.filter(({ is }) => is === "unrelated");
  const names = unrelated.slice(0, 3).map(({ path }) => relative(folder, path));
  const examples = names.join(", ") + (unrelated.length > 3 ? ", ..." : "");
  const skipped = `skipped ${counted(unrelated.length, "file")} with no pods or Jobs (${examples})`;
  if (!outcomes.some(({ is }) => is === "read")) {
    const empty = `${folder}: ${unrelated.length > 0 ? skipped : "holds no file"}; make a dump with: ${RIGHT_COMMAND}`;
    throw new UserError(refusals[0] ?? unrelated.find(({ why }) => why)?.why ?? printable(empty));
  }
  for (const refusal of refusals) sink.warn(refusal);
  if (unrelated.length > 0) sink.warn(printable(`${folder}: ${skipped}`));
}
