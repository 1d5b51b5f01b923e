import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { messageOf, UserError } from "../model/errors.js";
import { printable } from "../model/text.js";
import { formatSize, HIGHEST_GZIP_RATIO, LARGEST_OBJECT } from "./limits.js";

export type Chunks = AsyncGenerator<Buffer, void>;

const CHUNK_BYTES = 256 * 1024;
/** Enough to tell a format by. */
const HEAD_BYTES = 512;

const ARCHIVES: readonly (readonly [name: string, offset: number, magic: string])[] = [
  ["a zip archive", 0, "PK\x03\x04"],
  ["a tar archive", 257, "ustar\0"],
  ["a tar archive", 257, "ustar  \0"],
  ["compressed with zstd", 0, "\x28\xb5\x2f\xfd"],
  ["compressed with xz", 0, "\xfd7zXZ"],
  ["compressed with bzip2", 0, "BZh"],
  ["compressed with gzip twice", 0, "\x1f\x8b"],
];

const FILE_FAULTS: Readonly<Record<string, string>> = {
  ENOENT: "no such file",
  ENOTDIR: "no such file",
  EACCES: "permission denied",
  EISDIR: "is a folder, not a file",
};

/** Puts the file's name before a fault that the user can mend, and leaves a bug as it is. */
export function faultIn(name: string, error: unknown): unknown {
  if (!(error instanceof UserError || (error instanceof Error && "syscall" in error))) return error;
  const cause = FILE_FAULTS[(error as NodeJS.ErrnoException).code ?? ""] ?? error.message;
  return new UserError(printable(`${name}: ${cause}`));
}

function tooLarge(limit: number): UserError {
  return new UserError(`larger than the limit of ${formatSize(limit)}`);
}

async function* fileChunks(path: string, limit: number): Chunks {
  if ((await stat(path)).size > limit) throw tooLarge(limit);
  yield* createReadStream(path, { highWaterMark: CHUNK_BYTES });
}

async function* standardInput(): Chunks {
  if (process.stdin.isTTY) throw new UserError("is a terminal: pipe a file in, or give its name");
  yield* process.stdin;
}

/** Shows the first bytes without using them up: a pipe cannot be read twice. */
async function peek(chunks: Chunks): Promise<{ head: Buffer; all: Chunks }> {
  let head = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
    const next = await chunks.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* all(): Chunks {
    try {
      yield head;
      yield* chunks;
    } finally {
      await chunks.return();
    }
  }
  return { head, all: all() };
}

async function* gunzipped(chunks: Chunks): Chunks {
  const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
  let size = 0;
  try {
    // A failure anywhere in the pipeline also ends this loop, so the callback has nothing to add.
    for await (const chunk of pipeline(chunks, gunzip, () => {})) {
      size += chunk.length;
      if (size > LARGEST_OBJECT && size > gunzip.bytesWritten * HIGHEST_GZIP_RATIO) {
        throw new UserError(`unpacks to more than the limit of ${HIGHEST_GZIP_RATIO} times its size`);
      }
      yield chunk;
    }
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith("Z_")) throw error;
    throw new UserError(`the gzip data is cut short or damaged (${messageOf(error)})`);
  }
}

/** The bytes of a file, a pipe or standard input (`-`), unpacked if they are gzip. */
export async function* readBytes(path: string, limit: number): Chunks {
  const { head, all } = await peek(path === "-" ? standardInput() : fileChunks(path, limit));
  let size = 0;
  for await (const chunk of head[0] === 0x1f && head[1] === 0x8b ? gunzipped(all) : all) {
    const start = size === 0 ? chunk.toString("latin1", 0, HEAD_BYTES) : "";
    const archive = ARCHIVES.find(([, offset, magic]) => start.startsWith(magic, offset));
    if (archive) throw new UserError(`is ${archive[0]}: unpack it first`);
    size += chunk.length;
    if (size > limit) throw tooLarge(limit);
    yield chunk;
  }
}
