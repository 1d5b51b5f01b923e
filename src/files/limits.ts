import { UserError } from "../model/errors.js";
import { formatCount } from "../model/text.js";

const MIB = 2 ** 20;

export const LARGEST_DUMP = 8192 * MIB;
export const LARGEST_SETTINGS_FILE = MIB;
/** etcd stores 1.5 MiB at most, and indentation multiplies that. */
export const LARGEST_OBJECT = 16 * MIB;
/** A value costs far more memory than its text. The largest object that etcd stores has about a third of this. */
export const MAX_VALUES = 500_000;
export const DEEPEST_NESTING = 100;
export const MAX_ALIASED_VALUES = 100_000;
/** Real dumps stay far below this; gzip itself reaches about 1,000. */
export const HIGHEST_GZIP_RATIO = 500;

export function formatSize(bytes: number): string {
  return bytes >= 1024 * MIB ? `${bytes / (1024 * MIB)} GiB` : `${bytes / MIB} MiB`;
}

export function objectTooLarge(line: number): UserError {
  return new UserError(`line ${line}: an object or a line is larger than the limit of ${formatSize(LARGEST_OBJECT)}`);
}

export function nestedTooDeeply(line: number): UserError {
  return new UserError(`line ${line}: nested deeper than the limit of ${DEEPEST_NESTING} levels`);
}

export function tooManyValues(line: number): UserError {
  return new UserError(`line ${line}: an object holds more than the limit of ${formatCount(MAX_VALUES)} values`);
}
