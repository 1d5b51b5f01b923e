import { truncateSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { dump } from "js-yaml";
import { describe, expect, test } from "vitest";
import { UserError } from "../../src/model/errors.js";
import {
  captured,
  job,
  jsonLines,
  list,
  pod,
  pretty,
  read,
  readPaths,
  refusalOf,
  save,
} from "../fixtures/dumps/reading.js";
import { scratchDir } from "../harness/scratch.js";

const MIB = 2 ** 20;
const yaml = (value) => dump(value, { seqNoIndent: true, noRefs: true });
const pods = [pod("a"), pod("b"), pod("c")];
const clean = await read(pretty(pods));
const refusedOr = (content) =>
  read(content).catch((error) => (error instanceof UserError ? undefined : Promise.reject(error)));

describe("what is no dump", () => {
  test.each([
    ["", "is empty"],
    ["\n# nothing\n", "is empty"],
    [captured("describe.txt"), "this is the output of kubectl describe"],
    [captured("table.txt"), "this is kubectl's table output"],
    ["No resources found in shop namespace.\n", "table output"],
    ['{"kind":"Table","apiVersion":"meta.k8s.io/v1","rows":[]}', "table output"],
    ["<!DOCTYPE html>\n<html><script>\n{}\n</script></html>", "this is HTML"],
    ["error: You must be logged in to the server (Unauthorized)\n", "You must be logged in"],
    [captured("forbidden-json.txt"), "pods is forbidden"],
    [captured("forbidden-yaml.txt"), "pods is forbidden"],
    ['{"kind":"Status","apiVersion":"v1","status":"Failure","message":"Unauthorized"}', "Unauthorized"],
    ['{"kind":"Status","message":{"toString":1}}', "holds an error"],
    ["apiVersion: v1\nkind: {toString: 1}\nitems:\n- a: 1\n", "cut short"],
    ['{"name":"some-package"}', "not a Kubernetes object"],
    ["grace:\n  stuck: 5m\n", "not a Kubernetes object"],
    ['\x1b[1;39m{\n  \x1b[0m"kind"', "colour codes"],
    ["Dear diary\n".repeat(5000), "holds no JSON or YAML object within the limit of 1,000 lines"],
    ["\n".repeat(200_000), "within the limit of 100,000 lines"],
  ])("case %# names the file, the cause and the right command", async (content, cause) => {
    const path = save(content);
    const message = await refusalOf(readPaths(path));
    for (const part of [`${path}: `, cause, "kubectl get pods,jobs,namespaces -A -o json"])
      expect(message).toContain(part);
  });

  test("a missing file, an empty folder, an archive and binary data are each named", async () => {
    expect(await refusalOf(readPaths("no/such.json"))).toBe("no/such.json: no such file");
    expect(await refusalOf(readPaths(scratchDir()))).toContain("holds no file");
    expect(await refusalOf(read("PK\x03\x04"))).toContain("is a zip archive: unpack it first");
    expect(await refusalOf(read(gzipSync(`${"\0".repeat(257)}ustar\0`)))).toContain("is a tar archive");
    expect(await refusalOf(read("k8s\0\n\r\n\x02v1\x12\x07PodList"))).toContain("is binary");
  });
});

const LAYOUTS = {
  "a JSON List": (items) => pretty(list(items)),
  "concatenated JSON": (items) => items.map(pretty).join(""),
  "JSON lines": jsonLines,
  "a YAML List": (items) => yaml(list(items)),
  "YAML documents": (items) => items.map(yaml).join("---\n"),
};

describe.each(Object.entries(LAYOUTS))("in %s", (_, write) => {
  test("an object with a wrong field is named and costs no other", async () => {
    const found = await read(write([pod("a"), { ...job("b"), status: { active: "some" } }, pod("c")]));
    expect(found).toMatchObject({ names: ["a", "c"], lost: ["Job"] });
    expect(found.warnings).toEqual([expect.stringMatching(/: line \d+: skipped Job shop\/b: active is not a number$/)]);
  });

  test("a syntax error is refused with its line, and the text there is not quoted", async () => {
    const text = write([pod("a"), { ...pod("b"), status: { phase: "BREAK" } }, pod("c")]);
    const line = text.slice(0, text.indexOf("BREAK")).split("\n").length;
    const message = await refusalOf(read(text.replace(/"?BREAK"?/, '"hunter2" "hunter2"')));
    expect(message).toMatch(new RegExp(`: line ${line}: invalid (JSON|YAML)`));
    expect(message).not.toContain("hunter2");
  });

  test("no damage causes anything but a warning or a one-line error", async () => {
    const text = write(pods);
    const edit = fc.tuple(
      fc.nat(text.length),
      fc.nat(30),
      fc.constantFrom("", ...'{}[]",:\n\t\\-*&#', "\n---\n", "null"),
    );
    const survives = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 4 }), async (edits) => {
      const damaged = edits.reduce((all, [at, cut, put]) => all.slice(0, at) + put + all.slice(at + cut), text);
      const found = await refusedOr(damaged);
      expect(found?.warnings.join() ?? "").not.toMatch(/\p{Cc}/u);
    });
    await fc.assert(survives, { seed: 3, numRuns: 150 });
  });
});

test.each(["a JSON List", "concatenated JSON", "JSON lines"])(
  "in %s, a lost bracket or quote never passes in silence",
  async (layout) => {
    const text = LAYOUTS[layout]([pod("a"), { ...pod("b"), spec: { containers: [{ name: "main" }] } }, pod("c")]);
    const intact = await read(text);
    const starts = [...text.matchAll(/\{\s*"apiVersion": ?"v1",\s*"kind": ?"Pod"/g)].map(({ index }) => index);
    for (let at = starts[1]; at < starts[2]; at++) {
      if (!'{}[]"'.includes(text[at])) continue;
      const found = await refusedOr(text.slice(0, at) + text.slice(at + 1));
      // Without its very first quote it is still YAML, and the same pod.
      if (found?.lost.length === 0) expect(found, `without byte ${at}`).toEqual(intact);
      else if (found) expect(found.warnings, `without byte ${at}`).not.toEqual([]);
    }
  },
);

test("a syntax error in a list on one line is placed by its column", async () => {
  const text = JSON.stringify(list([job("a"), job("b")])).replace('"name":"b"', '"name":b');
  expect(await refusalOf(read(text))).toContain(`line 1: invalid JSON at or after column ${text.indexOf(":b") + 1}`);
});

test("a YAML line that a terminal wrapped is refused", async () => {
  const text = pods.map(yaml).join("---\n").replace("image: shop:1", "image: sh\nop");
  const line = text.split("\n").indexOf("op") + 1;
  expect(await refusalOf(read(text))).toContain(`line ${line}: invalid YAML`);
});

describe("a dump that is cut short", () => {
  test.each([
    ["JSON", pretty(list(pods))],
    ["JSON on one line", JSON.stringify(list(pods))],
    ["a bare array", JSON.stringify(pods)],
    ["YAML", yaml(list(pods))],
  ])("is refused, wherever %s is cut", async (_, text) => {
    const whole = text.startsWith("apiVersion") ? text.indexOf("kind: List") + 10 : text.trimEnd().length;
    for (let length = 0; length < whole; length++) {
      expect(await refusedOr(text.slice(0, length)), `at ${length}`).toBeUndefined();
    }
  });

  test.each(Object.entries(LAYOUTS))("is named as such in %s", async (_, write) => {
    const text = write(pods);
    const cut = text.slice(0, text.lastIndexOf("status"));
    expect(await refusalOf(read(cut))).toMatch(/: line \d+: the file is cut short here$/);
  });

  test("is noticed inside a log, inside gzip, and when the start is what is missing", async () => {
    const text = captured("cluster-info-json.txt");
    expect(await refusalOf(read(text.slice(0, text.indexOf("==== END"))))).toContain("cut short");
    expect(await refusalOf(read(gzipSync(text).subarray(0, -20)))).toContain("the gzip data is cut short");
    for (const name of ["get.json", "get.yaml"]) {
      expect(await refusalOf(read(captured(name).split("\n").slice(20).join("\n")))).toMatch(/: line \d+: /);
    }
  });

  test("includes one page of a longer list, and a list that kubectl could only partly get", async () => {
    const page = { ...list([job("a")], "JobList", "batch/v1"), metadata: { continue: "token" } };
    expect(await read(pretty(page))).toMatchObject({ warnings: [expect.stringContaining("one page")], lost: ["Job"] });
    expect(await read(`${pretty(list(pods))}Error from server (Forbidden): jobs.batch is forbidden\n`)).toMatchObject({
      names: ["a", "b", "c"],
      warnings: [expect.stringContaining("jobs.batch is forbidden")],
      lost: [undefined],
    });
  });
});

test("prose around a dump is mentioned and loses nothing", async () => {
  const found = await read(`Here is the dump\n${yaml(list(pods))}Thanks!\n`);
  expect(found).toMatchObject({ objects: clean.objects, lost: [] });
  expect(found.warnings).toEqual(Array(2).fill(expect.stringContaining("neither JSON nor YAML")));
});

test("past 100 problems the rest are counted", async () => {
  const { warnings, lost } = await read(jsonLines(Array(130).fill({ ...pod("a"), spec: {} })));
  expect([warnings.length, lost.length]).toEqual([101, 130]);
  expect(warnings.at(-1)).toContain("and 30 more problems");
});

describe("limits", () => {
  const bomb = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(9)}]`).join("\n");

  test.each([
    ["deep JSON", () => `{"a":${"[".repeat(MIB)}`, "nested deeper than the limit of 100"],
    ["deep YAML", () => `a: ${"[".repeat(100_000)}`, "nested deeper than the limit of 100"],
    ["an alias bomb", () => `a0: &a0 x\n${bomb}`, "aliases expand to more than the limit of 100,000"],
    ["an alias to itself", () => "a: &a [*a]", "nested deeper"],
    ["a huge JSON object", () => `{"a":"${"x".repeat(17 * MIB)}"}`, "larger than the limit of 16 MiB"],
    ["a huge YAML object", () => `a: |\n${`  ${"x".repeat(1024)}\n`.repeat(17 * 1024)}`, "limit of 16 MiB"],
    ["JSON of many small values", () => `{"a":[${"{},".repeat(MIB)}{}]}`, "more than the limit of 500,000 values"],
    ["YAML of many small values", () => `a: [${"b,".repeat(MIB)}]`, "more than the limit of 500,000 values"],
    ["YAML of many lines", () => `a:\n${"- b\n".repeat(MIB)}`, "more than the limit of 500,000 values"],
    ["a long text under many aliases", () => `a: &a ${"x".repeat(MIB)}\nb: [${"*a,".repeat(20)}]`, "limit of 16 MiB"],
    ["endless junk after an object", () => `${pretty(pod("a"))}[${"{},".repeat(MIB)}`, "limit of 10,000 problems"],
    ["an endless line", () => "x".repeat(17 * MIB), "limit of 16 MiB"],
    ["a gzip bomb", () => gzipSync(`==== START logs for x ====\n${"x".repeat(40 * MIB)}`), "500 times its size"],
  ])("%s is refused", async (_, content, message) => {
    expect(await refusalOf(read(content()))).toContain(message);
  });

  test.each([
    ["JSON", pretty],
    ["YAML", yaml],
  ])("the largest pod that etcd stores is read as %s", async (_, write) => {
    const env = Array.from({ length: 50_000 }, (_, n) => ({ name: `VAR_${n}`, value: `${n}` }));
    const large = { ...pod("a"), spec: { containers: [{ name: "main", env }] } };
    expect(JSON.stringify(large).length).toBeGreaterThan(1.5 * MIB);
    expect(await read(write(list([large, large, pod("b")])))).toMatchObject({ names: ["a", "a", "b"], warnings: [] });
  });

  test("a file past 8 GiB is refused unread", async () => {
    const path = save("");
    truncateSync(path, 8193 * MIB);
    expect(await refusalOf(readPaths(path))).toContain("larger than the limit of 8 GiB");
  });
});
