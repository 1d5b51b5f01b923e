// Control characters move a terminal's cursor; the others reorder or hide what is shown.
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Cf}\p{Cs}]/gu;

/** Writes them as JSON would, so it can be applied to JSON text too. Line feeds stay. */
export function escapeUnprintable(text: string): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(UNPRINTABLE, (character) =>
    character === "\n" ? character : character.split("").map(escaped).join(""),
  );
}

/** Text from a cluster, made safe for one line of a terminal. */
export function printable(text: string): string {
  return escapeUnprintable(text.replace(/[\t\r\n]+/g, " "));
}

/** One word of a POSIX shell command. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${printable(text).replaceAll("'", `'\\''`)}'`;
}

/** A whole number with commas. `toLocaleString` would load locale data, which takes as long as starting Node.js. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

const MAX_NAMES = 3;

/** Names the first few, as in "a, b, c and 12 more". */
export function someOf(names: readonly string[]): string {
  const rest = names.length - MAX_NAMES;
  return rest > 1 ? `${names.slice(0, MAX_NAMES).join(", ")} and ${rest} more` : names.join(", ");
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}
