import { UserError } from "../model/errors.js";

export interface Check {
  status: "ok" | "skipped" | "warn" | "FAIL";
  name: string;
  found: string;
  fix?: string;
}

export const ok = (name: string, found: string): Check => ({ status: "ok", name, found });
export const skipped = (name: string, found: string): Check => ({ status: "skipped", name, found });
export const warning = (name: string, found: string, fix: string): Check => ({ status: "warn", name, found, fix });
export const failure = (name: string, found: string, fix: string): Check => ({ status: "FAIL", name, found, fix });

/** An error that knows how it is fixed. */
export class CheckError extends UserError {
  readonly fix: string;

  constructor(message: string, fix: string) {
    super(message);
    this.fix = fix;
  }
}

/** Any error but a UserError is a bug, and is thrown again. */
export function failureOf(name: string, error: unknown, fix = "Correct that, and run doctor again."): Check {
  if (!(error instanceof UserError)) throw error;
  return failure(name, error.message, error instanceof CheckError ? error.fix : fix);
}

/** Turns an error into a failed check, so that the next check still runs. */
export async function attempt(name: string, check: () => Promise<Check | Check[]>): Promise<Check[]> {
  return [await check().catch((error) => failureOf(name, error))].flat();
}

/** Each name once, and no more than fit a line. */
export function listed(names: readonly string[], max = 5): string {
  const unique = [...new Set(names)];
  return unique.slice(0, max).join(", ") + (unique.length > max ? ` and ${unique.length - max} more` : "");
}
