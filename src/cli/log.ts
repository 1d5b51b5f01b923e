import { destination, type Logger, pino, stdTimeFunctions } from "pino";
import type { Log } from "../model/log.js";
import { escapeUnprintable } from "../model/text.js";

const STANDARD_ERROR = 2;

/** Writes at once, so that the evidence of an action is out before the action. */
export function createLog(level = "info", file?: string): Log {
  const log = pino(
    { level, base: undefined, timestamp: stdTimeFunctions.isoTime, hooks: { streamWrite: escapeUnprintable } },
    destination({ dest: file ?? STANDARD_ERROR, sync: true }),
  );
  // A quieter level must not switch off the audit log.
  const audit = log.child({}, { level: level === "silent" ? level : "info" });
  const loggerFor = (fields: object): Logger => ("audit" in fields ? audit : log);
  return {
    debug: (fields, message) => log.debug(fields, message),
    info: (fields, message) => loggerFor(fields).info(fields, message),
    warn: (fields, message) => loggerFor(fields).warn(fields, message),
    error: (fields, message) => log.error(fields, message),
  };
}
