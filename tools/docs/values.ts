import { readFileSync } from "node:fs";
import { load } from "js-yaml";
import { z } from "zod";
import { valuesSchema } from "../deploy/values.js";
import { code, table } from "./markdown.js";

const VALUES = new URL("../../deploy/helm/kube-limbo/values.yaml", import.meta.url);
/** These have tables of their own. */
const LISTED_ELSEWHERE = ["config", "alerts"];

/** The comment above each key, by the key's path. A key that has no default is itself commented out. */
function commentsIn(text: string): Map<string, string> {
  const comments = new Map<string, string>();
  const path: string[] = [];
  let above: string[] = [];
  for (const line of text.split("\n")) {
    const [, indent = "", key] = /^( *)(?:# )?([a-z]\w*):/.exec(line) ?? [];
    if (key) {
      path.splice(indent.length / 2, Infinity, key);
      comments.set(path.join("."), above.join(" "));
    }
    above = !key && /^ *#/.test(line) ? [...above, line.replace(/^ *# */, "")] : [];
  }
  return comments;
}

export function valueTable(): string {
  const text = readFileSync(VALUES, "utf8");
  const comments = commentsIn(text);
  const rowsOf = (section: z.ZodObject, defaults: unknown, prefix: string): string[][] =>
    Object.entries(section.shape).flatMap(([key, optional]) => {
      const [path, schema, value] = [prefix + key, optional.unwrap(), (defaults as Record<string, unknown>)[key]];
      const comment = comments.get(path);
      if (comment === undefined) return [];
      if (!(schema instanceof z.ZodObject)) return [[code(path), code(value), comment]];
      const inner = LISTED_ELSEWHERE.includes(path) ? [] : rowsOf(schema, value, `${path}.`);
      return comment ? [[code(path), "", comment], ...inner] : inner;
    });
  return table(["value", "default", "meaning"], rowsOf(valuesSchema as z.ZodObject, load(text), ""));
}
