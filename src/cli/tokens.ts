import { readText } from "../files/decode.js";
import { messageOf, UserError } from "../model/errors.js";
import type { Log } from "../model/log.js";

async function readTokenFile(path: string): Promise<string[]> {
  const lines = (await readText(path, `--webhook-token-file: ${path}`)).split("\n").map((line) => line.trim());
  const tokens = lines.filter((line) => line !== "" && !line.startsWith("#"));
  if (tokens.length === 0) throw new UserError(`--webhook-token-file: ${path} holds no token`);
  return tokens;
}

/** One token a line, and `#` starts a comment line. The file is read for each request, so a change holds at once. */
export async function tokenReader(path: string | undefined, log: Log): Promise<() => Promise<string[]>> {
  if (path === undefined) return async () => [];
  await readTokenFile(path);
  let complaint: string | undefined;
  return async () => {
    try {
      const tokens = await readTokenFile(path);
      complaint = undefined;
      return tokens;
    } catch (error) {
      if (complaint !== messageOf(error)) log.warn({}, `the webhook is closed: ${messageOf(error)}`);
      complaint = messageOf(error);
      return [];
    }
  };
}
