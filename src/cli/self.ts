import { basename } from "node:path";
import { isSea } from "node:sea";

/** The name of the file or link by which this program was started. */
export function calledAs(): string {
  return basename(process.argv[1] ?? "", ".exe");
}

/** The words that start this program again, with no checkout and nothing on the PATH. */
export function selfCommand(): string[] {
  if (isSea()) return [process.execPath];
  return /^kube(ctl)?-limbo$/.test(calledAs()) ? process.argv.slice(1, 2) : process.argv.slice(0, 2);
}
