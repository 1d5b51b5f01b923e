import { setTimeout as sleep } from "node:timers/promises";
import { type Duration, MINUTE, SECOND } from "../model/time.js";
import { ApiError } from "./errors.js";

const FIRST_DELAY: Duration = 250;
const MAX_DELAY: Duration = 10 * SECOND;
const MAX_RETRY_AFTER: Duration = 5 * MINUTE;

/** How long to wait after so many failures in a row, of which `error` is the last. */
export function delayAfter(failures: number, error: unknown, longest: Duration = MAX_DELAY): Duration {
  const jittered = Math.min(FIRST_DELAY * 2 ** (failures - 1), longest) * (0.5 + Math.random() / 2);
  const asked = error instanceof ApiError ? (error.retryAfter ?? 0) : 0;
  return Math.max(jittered, Math.min(asked, MAX_RETRY_AFTER));
}

/** Ends early, and quietly, on abort. */
export async function pause(delay: Duration, signal?: AbortSignal): Promise<void> {
  await sleep(delay, undefined, { signal }).catch(() => undefined);
}

/** For a read that somebody waits for: tries again, a few times, only where the server invites it to. */
export async function withRetries<T>(read: () => Promise<T>): Promise<T> {
  for (let failures = 1; ; failures++) {
    try {
      return await read();
    } catch (error) {
      const invited = error instanceof ApiError && (error.status === 429 || error.status === 410);
      const delay = delayAfter(failures, error);
      if (!invited || failures > 3 || delay > MAX_DELAY) throw error;
      await pause(delay);
    }
  }
}
