import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { flag, int32, int64, quantity, type Shape, type Type, time } from "../../src/cluster/wire/message.js";
import { METADATA_ONLY, SCHEMAS } from "../../src/cluster/wire/schema.js";
import { KINDS } from "../../src/detect/kinds/index.js";
import { type Fields, MalformedObject } from "../../src/model/fields.js";

// A field with no protobuf number is there in a dump and missing from a live cluster. This slims objects that are made
// from the schema, and notes each field that is asked for and that the schema lacks.

/** The words that slimming compares values with, such as "Ready". They lead it down each of its branches. */
const WORDS = readdirSync("src/model")
  .map((file) => readFileSync(`src/model/${file}`, "utf8"))
  .filter((source) => source.includes("function slim"))
  .flatMap((source) => source.match(/(?<=")[A-Z]\w+(?=")/g) ?? []);

function valuesOf(type: Type, path: string, missing: Set<string>): fc.Arbitrary<unknown> {
  if (type.shape) return objectsOf(type.shape, path, missing);
  if (type.item) return fc.array(valuesOf(type.item, path, missing), { minLength: 1, maxLength: 3 });
  if (type.value) return fc.dictionary(fc.constantFrom("cpu", "memory"), valuesOf(type.value, path, missing));
  if (type === flag) return fc.boolean();
  if (type === int32 || type === int64) return fc.nat(2);
  if (type === time) return fc.constant(new Date("2026-06-11T12:00:00Z"));
  if (type === quantity) return fc.constant("1");
  // A status belongs to the container of the same name.
  return path.endsWith(".name") ? fc.constantFrom("a", "b") : fc.oneof(fc.constant("True"), fc.constantFrom(...WORDS));
}

function objectsOf(shape: Shape, path: string, missing: Set<string>): fc.Arbitrary<Fields> {
  const fields = Object.entries(shape).map(([name, [, type]]) => [
    name,
    fc.option(valuesOf(type, `${path}.${name}`, missing), { nil: undefined, freq: 8 }),
  ]);
  const get = (object: Fields, key: string | symbol) => {
    if (typeof key === "string" && !(key in shape)) missing.add(`${path}.${key}`);
    return Reflect.get(object, key);
  };
  return fc.record<Fields>(Object.fromEntries(fields)).map((object) => new Proxy(object, { get }));
}

function unnumbered(shape: Shape, slim: (object: Fields) => unknown): string[] {
  const missing = new Set<string>();
  const objects = fc.sample(objectsOf(shape, "", missing), { seed: 11, numRuns: 1500, unbiased: true });
  // The generator looks at what it has made, too.
  missing.clear();
  const slimmed = objects.filter((object) => {
    try {
      return slim(object);
    } catch (error) {
      if (error instanceof MalformedObject) return false;
      throw error;
    }
  });
  expect(slimmed.length).toBeGreaterThan(300);
  return [...missing];
}

/** Each shape that lacks one field, by the path of that field. */
function* withoutOne(shape: Shape, path = ""): Generator<[string, Shape]> {
  for (const [name, [number, type]] of Object.entries(shape)) {
    const { [name]: _, ...others } = shape;
    const inner = (type.item ?? type).shape;
    if (!inner) yield [`${path}.${name}`, others];
    for (const [lost, less] of withoutOne(inner ?? {}, `${path}.${name}`)) {
      const changed = (type.item ? { item: { shape: less } } : { shape: less }) as Type;
      yield [lost, { ...others, [name]: [number, changed] }];
    }
  }
}

const watched = KINDS.flatMap(({ resource: name, metadataOnly, slim }) => {
  const schema = metadataOnly ? METADATA_ONLY : SCHEMAS[name];
  return schema ? [{ name, schema, slim }] : [];
});

test.for(watched)("every field that is read of $name has a protobuf number", ({ schema, slim }) => {
  expect(unnumbered(schema.shape, slim)).toEqual([]);
});

test.for([".status.conditions.lastTransitionTime", ".status.containerStatuses.lastState.terminated.message"])(
  "a pod's schema without %s would be noticed",
  (field) => {
    const { schema, slim } = watched.find(({ name }) => name === "pods");
    expect(unnumbered(new Map(withoutOne(schema.shape)).get(field) as Shape, slim)).toEqual([field]);
  },
);
