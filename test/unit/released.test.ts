// What earlier releases offered and stored. All of it keeps working.
import { readdirSync, readFileSync } from "node:fs";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { decodeState, encodeState, pauseIn } from "../../src/model/shared-state.js";
import { findEvidence } from "../../src/remediation/evidence-folder.js";
import { type ApiObject, runCli } from "../harness/index.js";
import { METRICS } from "../metrics.js";

const RELEASED = "test/fixtures/released";
const read = (path: string) => readFileSync(path, "utf8");
const readJson = (path: string) => JSON.parse(read(path));

function released(kind: string): string[] {
  const lines = read(`${RELEASED}/names.txt`).split("\n");
  return lines.filter((line) => line.startsWith(`${kind} `)).map((line) => line.slice(kind.length + 1));
}

/** The dotted path of every key in a JSON Schema, through lists and alternatives. */
function keysOf(schema: ApiObject, prefix = ""): string[] {
  const inner = [schema.items, schema.anyOf, schema.oneOf, schema.allOf].flat().filter(Boolean);
  return [
    ...Object.entries<ApiObject>(schema.properties ?? {}).flatMap(([key, value]) => [
      prefix + key,
      ...keysOf(value, `${prefix}${key}.`),
    ]),
    ...inner.flatMap((part) => keysOf(part, prefix)),
  ];
}

async function flags(): Promise<string[]> {
  const found: string[] = [];
  for (const command of new Set(released("flag").map((flag) => flag.replace(/ .*/, "")))) {
    const { stdout } = await runCli([command, "--help"]);
    found.push(...[...stdout.matchAll(/^ {2}(?:-\w, )?(--[\w-]+)/gm)].map(([, flag]) => `${command} ${flag}`));
  }
  return found;
}

async function jsonFields(): Promise<string[]> {
  const { stdout } = await runCli(["scan", "-f", "examples/demo.yaml", "--now", "2026-06-11T12:00:00Z", "-o", "json"]);
  return Object.keys(JSON.parse(stdout).findings[0]);
}

function rules(): string[] {
  const { groups } = load(read("rules/kube-limbo.rules.yml")) as ApiObject;
  return groups.flatMap(({ rules }: ApiObject) => rules.map(({ alert, record }: ApiObject) => alert ?? record));
}

const TODAY: Record<string, () => string[] | Promise<string[]>> = {
  config: () => keysOf(readJson("config.schema.json")),
  value: () => keysOf(readJson("deploy/helm/kube-limbo/values.schema.json")),
  dashboard: () => readdirSync("dashboards").map((file) => readJson(`dashboards/${file}`).uid),
  metric: () =>
    METRICS.flatMap(({ name, type, labels }) =>
      type === "histogram"
        ? [`${name}_bucket{le}`, `${name}_count{}`, `${name}_sum{}`]
        : `${name}{${[...labels].sort()}}`,
    ),
  rule: rules,
  flag: flags,
  json: jsonFields,
};

test.for([...new Set(read(`${RELEASED}/names.txt`).match(/^\w+/gm))])(
  "every released %s still exists",
  async (kind) => {
    const today = (await TODAY[kind]?.()) ?? [];
    expect(released(kind).filter((name) => !today.includes(name))).toEqual([]);
  },
);

test.for([
  ["state-configmap.json", "any-namespace", "root"],
  ["state-configmap-namespace-pause.json", "billing", "admin"],
])("the released %s keeps its pause and its budget when it is written back", ([file, namespace, by]) => {
  const { data } = readJson(`${RELEASED}/${file}`);
  const state = decodeState(data);
  expect(pauseIn(state, namespace, Date.parse("2030-01-01T00:00:00Z"))).toMatchObject({ by });
  expect(state.budget).toHaveLength(1);
  expect(encodeState(state)).toEqual(data);
});

test.for(readdirSync(`${RELEASED}/evidence`))("the released evidence %s opens whole", async (file) => {
  const stored = readJson(`${RELEASED}/evidence/${file}`);
  expect(await findEvidence(`${RELEASED}/evidence`, stored)).toEqual(stored);
});
