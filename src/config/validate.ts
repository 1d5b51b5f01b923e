import { distance } from "fastest-levenshtein";
import * as z from "zod";
import { toDotPath } from "zod/v4/core";
import { UserError } from "../model/errors.js";
import { isFields } from "../model/fields.js";
import { type Settings, settingsSchema } from "./schema.js";

function knownKeysAt(root: z.ZodType, path: readonly PropertyKey[]): string[] {
  let schema: unknown = root;
  for (const step of path) {
    if (schema instanceof z.ZodObject) schema = schema.shape[String(step)];
    else if (schema instanceof z.ZodArray) schema = schema.element;
    else if (schema instanceof z.ZodRecord) schema = schema.valueType;
    if (schema instanceof z.ZodOptional) schema = schema.unwrap();
  }
  return schema instanceof z.ZodObject ? Object.keys(schema.shape) : [];
}

function describeIssue(schema: z.ZodType, issue: z.core.$ZodIssue): string {
  if (issue.code === "unrecognized_keys") {
    const key = (issue.keys[0] ?? "").slice(0, 100);
    const distanceTo = (known: string): number => distance(key.toLowerCase(), known.toLowerCase());
    const [nearest] = knownKeysAt(schema, issue.path).sort((a, b) => distanceTo(a) - distanceTo(b));
    return `unknown key "${toDotPath([...issue.path, key])}"; the nearest known one is "${nearest}"`;
  }
  const message =
    issue.code === "invalid_value" ? `must be one of ${issue.values.map(String).join(", ")}` : issue.message;
  const isScalar = issue.input !== undefined && typeof issue.input !== "object";
  const found = isScalar ? ` (found ${JSON.stringify(issue.input).slice(0, 80)})` : "";
  return `${toDotPath(issue.path) || "the configuration"}: ${message.replace(/^Invalid input: /, "")}${found}`;
}

// Left empty, any other key would quietly widen what we may touch: an unset `enforceNamespaces` means everywhere.
const MAY_BE_EMPTY = new Set(["grace", "namespaceGrace", "sidecars", "platforms", "remediation", "budget", "rules"]);

/** A section whose entries are all commented out reads as null. */
function withoutEmptySections(value: unknown): unknown {
  if (!isFields(value)) return value;
  const kept = Object.entries(value).filter(([key, inner]) => inner !== null || !MAY_BE_EMPTY.has(key));
  return Object.fromEntries(
    kept.map(([key, inner]) => [key, key === "remediation" ? withoutEmptySections(inner) : inner]),
  );
}

export function validate<Valid>(schema: z.ZodType<Valid>, document: unknown): Valid {
  const result = schema.safeParse(document, { reportInput: true });
  if (result.success) return result.data;
  // A misspelt key also makes the right one look missing: name the cause first.
  const issues = result.error.issues.toSorted(
    (a, b) => Number(b.code === "unrecognized_keys") - Number(a.code === "unrecognized_keys"),
  );
  const more = issues.length > 3 ? `; and ${issues.length - 3} more` : "";
  const described = issues.slice(0, 3).map((issue) => describeIssue(schema, issue));
  throw new UserError(described.join("; ") + more);
}

export function validateSettings(document: unknown): Settings {
  return validate(settingsSchema, withoutEmptySections(document ?? {}));
}
