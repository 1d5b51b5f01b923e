import type { Pattern } from "../model/platform.js";

/** `*` stands for any text. No regular expression, so no name from a cluster can make it slow. */
export function compilePattern(pattern: string): Pattern {
  if (pattern === "*") return () => true;
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return (text) => text === first;
  return (text) => {
    if (!text.startsWith(first)) return false;
    let position = first.length;
    for (const part of rest) {
      const found = text.indexOf(part, position);
      if (found < 0) return false;
      position = found + part.length;
    }
    return text.length - position >= last.length && text.endsWith(last);
  };
}

export function anyPattern(patterns: readonly string[]): Pattern {
  const compiled = patterns.map(compilePattern);
  return (text) => compiled.some((matches) => matches(text));
}
