import { randomBytes } from "node:crypto";
import { access, constants, mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { ObjectName } from "../cluster/resources.js";
import type { EvidenceFolder } from "../config/remediation.js";
import { messageOf, UserError } from "../model/errors.js";
import { EVIDENCE_VERSION, type Evidence } from "../model/evidence.js";
import { formatTimestamp, type Timestamp } from "../model/time.js";

/** Oldest first when sorted. Nothing else in the folder is ever counted or removed. */
const FILE_NAME = /^\d{8}T\d{6}Z_[a-z0-9-]+_[a-z0-9.-]+_[0-9a-f]{8}\.json(\.tmp)?$/;
const sizes = new Map<string, number>();

export interface SavedEvidence {
  conclude(ending: Pick<Evidence, "outcome" | "message" | "freed">): Promise<void>;
  /** For an action that changed nothing: its tries must not crowd out the evidence of pods that are gone. */
  discard(): Promise<void>;
}

function isMissing(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === "ENOENT";
}

function prefixOf(time: string): string {
  return time.replace(/[-:]/g, "");
}

function infixOf({ namespace, name }: ObjectName): string {
  return `_${namespace}_${name.slice(0, 120)}_`;
}

async function fileNamesIn(directory: string): Promise<string[]> {
  return (await readdir(directory)).filter((name) => FILE_NAME.test(name)).sort();
}

async function sizeOf(path: string): Promise<number> {
  // Another replica may have removed it since the listing.
  return sizes.get(path) ?? (await stat(path).catch(() => ({ size: 0 }))).size;
}

async function makeRoom({ directory, maxBytes }: EvidenceFolder, needed: number, sparing: string): Promise<void> {
  if (needed > maxBytes) throw new UserError(`it takes ${needed} bytes, more than remediation.evidence.maxSize`);
  const kept = new Map<string, number>();
  let total = needed;
  for (const name of (await fileNamesIn(directory)).reverse()) {
    const path = join(directory, name);
    if (path === sparing) continue;
    const size = await sizeOf(path);
    total += size;
    if (total > maxBytes) await rm(path, { force: true });
    else kept.set(path, size);
  }
  sizes.clear();
  for (const [path, size] of kept) sizes.set(path, size);
}

async function write(folder: EvidenceFolder, path: string, evidence: Evidence): Promise<void> {
  const text = `${JSON.stringify(evidence, null, 2)}\n`;
  await makeRoom(folder, Buffer.byteLength(text), path);
  try {
    await writeFile(`${path}.tmp`, text, { mode: 0o600, flush: true });
    await rename(`${path}.tmp`, path);
  } finally {
    // On a full disk, each try would otherwise leave half a file.
    await rm(`${path}.tmp`, { force: true });
  }
  sizes.delete(path);
}

function savedAt(folder: EvidenceFolder, path: string, evidence: Evidence): SavedEvidence {
  return {
    conclude: (ending) => write(folder, path, { ...evidence, ...ending }),
    discard: () => rm(path, { force: true }),
  };
}

export async function saveEvidence(folder: EvidenceFolder, evidence: Evidence): Promise<SavedEvidence> {
  const name = `${prefixOf(evidence.at)}${infixOf(evidence)}${randomBytes(4).toString("hex")}.json`;
  const path = join(folder.directory, name);
  await mkdir(folder.directory, { recursive: true, mode: 0o700 });
  await write(folder, path, evidence);
  return savedAt(folder, path, evidence);
}

/** What a dry run does instead of saving. */
export async function checkWritable(directory: string): Promise<void> {
  try {
    await access(`${directory}/`, constants.W_OK);
  } catch (error) {
    if (!isMissing(error) || dirname(directory) === directory) throw error;
    await checkWritable(dirname(directory));
  }
}

async function readOne(directory: string, name: string): Promise<Evidence> {
  const evidence: Evidence = JSON.parse(await readFile(join(directory, name), "utf8"));
  if (evidence.version !== EVIDENCE_VERSION) throw new Error(`${name} is from a newer kube-limbo`);
  return evidence;
}

/** Newest first. A file that cannot be read is told of and skipped, so that it does not hide the others. */
export async function* readEvidence(
  directory: string,
  since: Timestamp,
  warn: (message: string) => void,
): AsyncGenerator<Evidence> {
  const names = await fileNamesIn(directory).catch((error) => {
    if (isMissing(error)) return [];
    throw new UserError(`the evidence in ${directory} cannot be read: ${messageOf(error)}`);
  });
  const first = prefixOf(formatTimestamp(since));
  for (const name of names.filter((each) => each >= first && each.endsWith(".json")).reverse()) {
    try {
      yield await readOne(directory, name);
    } catch (error) {
      if (!isMissing(error)) warn(`skipped ${join(directory, name)}: ${messageOf(error)}`);
    }
  }
}

async function newestOf(directory: string, pod: ObjectName): Promise<{ name: string; evidence: Evidence } | undefined> {
  try {
    const names = (await fileNamesIn(directory)).filter((name) => name.includes(infixOf(pod)) && name.endsWith("json"));
    for (const name of names.reverse()) {
      const evidence = await readOne(directory, name);
      if (evidence.name === pod.name) return { name, evidence };
    }
    return undefined;
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw new UserError(`the evidence in ${directory} cannot be read: ${messageOf(error)}`);
  }
}

/** The newest evidence of a pod of this name. */
export async function findEvidence(directory: string, pod: ObjectName): Promise<Evidence | undefined> {
  return (await newestOf(directory, pod))?.evidence;
}

/** The evidence of an action that an earlier process began, and did not see to its end. */
export async function reopenEvidence(
  folder: EvidenceFolder,
  pod: ObjectName & { uid: string },
): Promise<SavedEvidence | undefined> {
  const found = await newestOf(folder.directory, pod);
  if (found?.evidence.uid !== pod.uid || found.evidence.outcome) return undefined;
  return savedAt(folder, join(folder.directory, found.name), found.evidence);
}
