import { z } from "zod";
import { settingsSchema } from "../../src/config/schema.js";
import { code, codes, table } from "./markdown.js";

type Schema = z.core.JSONSchema.JSONSchema;

/** A longer list, such as that of the reasons, has a page of its own. */
const MOST_CHOICES = 8;

function keysOf(schema: Schema | undefined): Record<string, Schema> {
  return (((schema?.items as Schema | undefined) ?? schema)?.properties ?? {}) as Record<string, Schema>;
}

function meaningOf(path: string, { description, enum: choices, maximum }: Schema): string {
  if (!description) throw new Error(`the configuration key ${path} needs a description`);
  const sentences = [description.replace(/(?<= )\*(?= )/g, "`*`")];
  if (choices && choices.length <= MOST_CHOICES) sentences.push(`One of ${codes(choices)}`);
  if (maximum !== undefined && maximum < Number.MAX_SAFE_INTEGER) sentences.push(`At most ${maximum}`);
  return sentences.join(". ");
}

/** An object with no description of its own gets a row for each of its keys. */
function rowsOf(keys: Record<string, Schema>, prefix = ""): string[][] {
  return Object.entries(keys).flatMap(([key, schema]) =>
    schema.properties && !schema.description
      ? rowsOf(keysOf(schema), `${prefix}${key}.`)
      : [[code(prefix + key), code(schema.default), meaningOf(prefix + key, schema)]],
  );
}

export function configurationTables(): Record<string, string> {
  const { remediation, ...detection } = keysOf(z.toJSONSchema(settingsSchema, { io: "input" }));
  const withDefaults = (rows: string[][]): string => table(["key", "default", "meaning"], rows);
  const plain = (schema: Schema | undefined): string =>
    table(
      ["key", "meaning"],
      rowsOf(keysOf(schema)).map((row) => row.filter((_, column) => column !== 1)),
    );
  return {
    "detection-keys": withDefaults(rowsOf(detection)),
    "remediation-keys": withDefaults(rowsOf(keysOf(remediation))),
    "rule-keys": plain(keysOf(remediation).rules),
    "platform-keys": plain(detection.platforms),
    "sidecar-keys": plain(detection.sidecars),
  };
}
