import { stat } from "node:fs/promises";
import { faultIn } from "../files/bytes.js";
import { UserError } from "../model/errors.js";
import { readFile } from "./file.js";
import { readFolder } from "./folder.js";
import { Problems } from "./problems.js";
import { type DumpSink, withoutRepeats } from "./sink.js";

export type { DumpSink };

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
