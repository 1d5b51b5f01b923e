import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { dump } from "js-yaml";
import { describe, expect, test } from "vitest";
import { KINDS } from "../../src/detect/kinds/index.js";
import { readDumps } from "../../src/dump/read.js";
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

const yaml = (value) => dump(value, { seqNoIndent: true, noRefs: true });
/** As `kubectl -o kyaml` lays a List out. */
function kyaml(items) {
  const fields = (item) =>
    Object.entries(item)
      .map(([key, value]) => `    ${key}: ${JSON.stringify(value)},\n`)
      .join("");
  return `---\n{\n  apiVersion: "v1",\n  items: [{\n${items.map(fields).join("  }, {\n")}  }],\n  kind: "List",\n}\n`;
}
const kindless = ({ kind, apiVersion, ...rest }) => rest;
const objects = [pod("a"), job("b"), pod("c")];
const clean = await read(pretty(list(objects)));

describe("what kubectl really prints", () => {
  test("JSON and YAML of one cluster give the same pods, Job, namespaces and events", async () => {
    const json = await read(captured("get.json"));
    expect(json.objects.map(({ kind }) => kind).join()).toBe(`Pod,Pod,Job${",Namespace".repeat(5)}`);
    expect(json.events).toHaveLength(11);
    expect(json.warnings).toEqual([]);
    expect(await read(captured("get.yaml"))).toEqual(json);
  });

  test.each(["raw-pod-list.json", "cluster-info-json.txt", "cluster-info-yaml.txt", "watch.jsonl", "watch.yaml"])(
    "%s gives the two pods, and none from a log",
    async (name) => {
      expect(await read(captured(name))).toMatchObject({ names: ["report-sjvng", "web"], warnings: [], lost: [] });
    },
  );
});

const LAYOUTS = {
  "a List in JSON": pretty(list(objects)),
  "a List on one line": JSON.stringify(list(objects)),
  "JSON with no indentation": pretty(list(objects)).replace(/^ +/gm, ""),
  "a bare array": pretty(objects),
  "concatenated JSON": objects.map(pretty).join(""),
  "JSON with nothing between": objects.map((object) => JSON.stringify(object)).join(""),
  "JSON lines": jsonLines(objects),
  "watch events": jsonLines(objects.map((object) => ({ type: "ADDED", object }))),
  "Lists in a List": pretty(list([list(objects.slice(0, 2)), objects[2]])),
  "a List in YAML": yaml(list(objects)),
  "a List in YAML with indented items, kind first": dump({ kind: "List", items: objects }),
  "a YAML sequence": yaml(objects),
  "YAML documents": `# saved by hand\n---\n${objects.map(yaml).join("---\n")}...\n`,
  "YAML files joined with cat": yaml(list(objects.slice(0, 2))) + yaml(objects[2]),
  "YAML in flow style": `---\n${dump(list(objects), { flowLevel: 0 })}`,
  "a List in KYAML": kyaml(objects),
  "YAML indented as a whole": yaml(list(objects)).replace(/^/gm, "    "),
  "YAML, then JSON": yaml(objects[0]) + jsonLines(objects.slice(1)),
};

const utf16 = (text) => Buffer.from(text, "utf16le");
const SAVINGS = {
  "as it is": (text) => text,
  gzip: (text) => gzipSync(text),
  "a BOM": (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  CR: (text) => text.replaceAll("\n", "\r"),
  "no last newline": (text) => text.trimEnd(),
  "PowerShell's UTF-16": (text) => utf16(`\ufeff${text.replaceAll("\n", "\r\n")}`),
  "UTF-16BE": (text) => utf16(`\ufeff${text}`).swap16(),
  "UTF-16BE in gzip": (text) => gzipSync(utf16(`\ufeff${text}`).swap16()),
  "a code fence": (text) => `\`\`\`yaml\n${text}\n\`\`\`\n`,
  "a shell prompt": (text) => `ops@bastion:~$ kubectl get pods -A -o json\n${text}ops@bastion:~$ `,
  "a prompt in brackets": (text) => `[ops@bastion ~]$ kubectl get pods\n${text}\n[ops@bastion ~]$ \n`,
  "a PowerShell prompt": (text) => `PS C:\\Users\\ops> kubectl get pods\n${text}\nPS C:\\Users\\ops>\n`,
  "kubectl's warnings": (text) =>
    `Warning: v1 Endpoints is deprecated\nE0611 08:00:00.000001 7 memcache.go:287] no list\n${text}\nWarning: again\n`,
};

describe.each(Object.entries(LAYOUTS))("%s", (_, text) => {
  test("reads the same however it was saved", async () => {
    expect(clean.names).toEqual(["a", "b", "c"]);
    for (const [how, saved] of Object.entries(SAVINGS)) expect(await read(saved(text)), how).toEqual(clean);
  });
});

describe.each([
  ["JSON", pretty],
  ["YAML", yaml],
])("in %s", (_, write) => {
  test("items with no kind take their list's, before or after them", async () => {
    const namespace = { metadata: { name: "shop" } };
    const event = { metadata: { name: "e" }, involvedObject: { kind: "Pod", name: "a" }, reason: "FailedMount" };
    const lists = [
      list([kindless(pod("a"))], "PodList"),
      list([kindless(job("b"))], "JobList", "batch/v1"),
      list([namespace], "NamespaceList"),
      list([event], "EventList"),
      list([kindless(job("volcano"))], "JobList", "batch.volcano.sh/v1alpha1"),
      list([kindless(job("deployment"))], "DeploymentList", "apps/v1"),
    ];
    for (const order of [(each) => each, (each) => ({ kind: each.kind, ...each })]) {
      const found = await read(lists.map((each) => write(order(each))).join("---\n"));
      expect(found.objects.map(({ kind, name }) => `${kind} ${name}`)).toEqual(["Pod a", "Job b", "Namespace shop"]);
      expect(found).toMatchObject({ events: [{ reason: "FailedMount" }], warnings: [] });
    }
  });

  test("other kinds, and namesakes from other API groups, are skipped in silence", async () => {
    const others = [
      { ...job("volcano"), apiVersion: "batch.volcano.sh/v1alpha1" },
      { ...pod("custom"), apiVersion: "example.com/v1" },
      { ...job("deployment"), kind: "Deployment", apiVersion: "apps/v1" },
    ];
    expect(await read(write(list([...others, ...objects])))).toEqual(clean);
  });

  test("an empty List is a dump", async () => {
    expect(await read(write(list([])))).toMatchObject({ objects: [], warnings: [], lost: [] });
  });

  test("a warning of kubectl's on any line costs nothing", async () => {
    const lines = write(list(objects)).split("\n");
    for (let at = 0; at < lines.length; at++) {
      const text = lines.toSpliced(at, 0, 'W0611 08:00:00.000001 7 warnings.go:70] "old').join("\n");
      expect(await read(text), `line ${at}`).toEqual(clean);
    }
  });

  test("a dump far longer than one read loses nothing at the seams", async () => {
    const many = Array.from({ length: 2500 }, (_, n) => pod(`p${n}`));
    const found = await read(utf16(`\ufeff${write(list(many))}`));
    expect(found).toMatchObject({ names: many.map(({ metadata }) => metadata.name), warnings: [] });
  });
});

test("a pod with no kind and no list is known by its containers", async () => {
  expect(await read(jsonLines([kindless(pod("a")), kindless(job("b"))]))).toMatchObject({
    names: ["a"],
    warnings: [expect.stringContaining("line 2: skipped shop/b: it has no kind")],
  });
});

test("a watch leaves each object's last state, and nothing of a deleted one", async () => {
  const finished = { ...pod("a"), status: { phase: "Succeeded" } };
  const events = [
    { type: "ADDED", object: pod("a") },
    { type: "ADDED", object: pod("b") },
    { type: "BOOKMARK", object: { kind: "Pod", apiVersion: "v1", metadata: { resourceVersion: "9" } } },
    { type: "MODIFIED", object: finished },
    { type: "DELETED", object: pod("b") },
  ];
  expect(await read(jsonLines(events))).toMatchObject({ objects: [{ name: "a", phase: "Succeeded" }], warnings: [] });
});

test.each(["2026-06-11T08:00:00Z", "2026-06-11 08:00:00", "2026-06-11 08:00:00+00:00", "2026-06-11 3:00:00 -5"])(
  "the unquoted time %s is read, and a label that is a date stays as written",
  async (time) => {
    const text = yaml(pod("a"))
      .replace(/Timestamp: .*/, `Timestamp: ${time}`)
      .replace("app: shop", "day: 2026-06-11");
    expect((await read(text)).objects).toMatchObject([
      { createdAt: Date.UTC(2026, 5, 11, 8), labels: { day: "2026-06-11" } },
    ]);
  },
);

test("an unquoted 30 February is not taken for a day in March", async () => {
  const text = yaml(pod("a")).replace(/Timestamp: .*/, "Timestamp: 2026-02-30 08:00:00");
  expect(await read(text)).toMatchObject({ names: [], warnings: [expect.stringContaining("creationTimestamp")] });
});

test("an item can use an anchor from an earlier item", async () => {
  const first = pod("a");
  const text = dump(list([first, job("b"), { ...pod("c"), spec: first.spec }]));
  expect(text).toMatch(/spec: \*/);
  expect(await read(text)).toEqual(clean);
});

test("no-break spaces from a web page, and a kind in lower case, change nothing", async () => {
  const text = yaml(list(objects)).replace(/^ +/gm, (indent) => "\u00a0".repeat(indent.length));
  expect(await read(text.replaceAll("kind: Pod", "kind:\u00a0pod"))).toEqual(clean);
});

test("a log's end marker counts in the middle of a line, and another log's does not", async () => {
  const marker = (word, name) => `==== ${word} logs for container main of pod shop/${name} ====\n`;
  const log = `${marker("START", "a")}${marker("END", "z")}${pretty(pod("logged"))}no newline${marker("END", "a")}`;
  expect(await read(pretty(objects[0]) + log + pretty(objects.slice(1)))).toEqual(clean);
});

test("a folder is read with its subfolders and without its logs, and a bad file in it is named", async () => {
  const folder = scratchDir();
  mkdirSync(join(folder, "shop/a"), { recursive: true });
  writeFileSync(join(folder, "shop/pods.json"), pretty(list([kindless(pod("a"))], "PodList")));
  writeFileSync(join(folder, "shop/jobs.json"), "");
  writeFileSync(join(folder, "shop/a/logs.txt"), pretty(pod("logged")));
  expect(await readPaths(folder, save(pretty(job("b"))))).toMatchObject({
    names: ["a", "b"],
    warnings: [expect.stringContaining("jobs.json: is empty")],
    lost: [undefined],
  });
});

describe("a support bundle", () => {
  function bundle(files) {
    const folder = scratchDir();
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), typeof content === "string" ? content : pretty(content));
    }
    return folder;
  }
  const sound = { "cluster-resources/pods/shop.json": list([pod("a")], "PodList") };

  test("gets one line for all its unrelated files, and loses nothing by them", async () => {
    const folder = bundle({
      ...sound,
      "analysis.json": [{ name: "node.check", severity: "debug" }],
      "cluster-info/cluster_version.json": { info: { major: "1" }, string: "v1.34.0" },
      "cluster-resources/auth-cani-list/shop.json": [{ rule: { verbs: ["*"] } }],
      "cluster-resources/custom-resources/shop.json": [{ metadata: { name: "kindless" }, spec: {} }],
      "cluster-resources/deployments/shop.json": list([], "DeploymentList", "apps/v1"),
      "cluster-resources/pod-disruption-budgets/shop.json": "",
      "configmaps/shop.yaml": "kind: ConfigMap\nmetadata:\n  name: redacted\ndata:\n  a: ***HIDDEN***\n",
      "etcd/health.json": "no leader\n",
    });
    expect(await readPaths(folder)).toMatchObject({
      names: ["a"],
      warnings: [expect.stringMatching(/: skipped 7 files with no pods or Jobs \(analysis.json, .*, \.\.\.\)$/)],
      lost: [],
    });
  });

  test.each([
    ["cluster-resources/jobs-errors.json", ["jobs.batch is forbidden"]],
    ["cluster-resources/jobs/shop.json", ""],
    ["other.json", pretty(list([job("b")])).slice(0, 120)],
    ["other.json", "Error from server (Forbidden): jobs.batch is forbidden\n"],
    ["other.json", { ...job("b"), status: { active: "some" } }],
    ["other.json", "PK\x03\x04"],
  ])("still names a file that should have held objects: %s, %j", async (name, content) => {
    const { names, warnings, lost } = await readPaths(bundle({ ...sound, [name]: content }));
    expect(names).toEqual(["a"]);
    expect(warnings).toEqual([expect.stringContaining(`${name}: `)]);
    expect(lost).not.toEqual([]);
  });

  test.each(["pods.txt", "pods", "pods.log", "saved.out", "pods.json.bak"])("is read from %s too", async (name) => {
    expect(await readPaths(bundle({ ...sound, [name]: list([pod("b")]) }))).toMatchObject({
      names: ["a", "b"],
      warnings: [],
    });
  });

  test("names a pods.txt that holds kubectl's table", async () => {
    expect(await readPaths(bundle({ ...sound, "pods.txt": captured("table.txt") }))).toMatchObject({
      warnings: [expect.stringContaining("pods.txt: this is kubectl's table output")],
      lost: [undefined],
    });
  });

  test("counts the logs, hidden names, pipes and links to folders that it does not open", async () => {
    const folder = bundle({ ...sound, ".old.json": pod("hidden"), "cluster-resources/pods/web.log": pod("logged") });
    symlinkSync(folder, join(folder, "loop"));
    execFileSync("mkfifo", [join(folder, "pipe")]);
    expect(await readPaths(folder)).toMatchObject({
      names: ["a"],
      warnings: [expect.stringContaining("skipped 4 files with no pods or Jobs (.old.json, ")],
    });
  });

  test("with only unrelated files is refused", async () => {
    expect(await refusalOf(readPaths(bundle({ "version.json": { major: "1" } })))).toContain("make a dump with");
  });

  test("gives the newest copy of a pod, and says that it replaces the earlier", async () => {
    const at = (resourceVersion) => ({ ...pod("a"), metadata: { ...pod("a").metadata, resourceVersion } });
    const told = [];
    await readDumps([bundle({ "a.json": at("9"), "b.json": at("8"), "c.json": at("10") })], {
      kinds: KINDS,
      object: ({ resourceVersion }, replaces) => told.push([resourceVersion, replaces]),
      warn: (message) => told.push(message),
    });
    expect(told).toEqual([
      ["9", false],
      ["10", true],
    ]);
  });
});

test("a pipe that delivers a few bytes at a time is read", async () => {
  const path = join(scratchDir(), "pipe");
  execFileSync("mkfifo", [path]);
  const reading = readPaths(path);
  const pipe = await open(path, "w");
  const bytes = utf16(`\ufeff${pretty(list(objects))}`);
  for (let at = 0; at < bytes.length; at += 7) await pipe.write(bytes.subarray(at, at + 7));
  await pipe.close();
  expect(await reading).toEqual(clean);
});

test("a broken Event does not matter to a reader that wants none", async () => {
  const told = [];
  const path = save(pretty(list([{ apiVersion: "v1", kind: "Event", count: "many" }, pod("a")])));
  await readDumps([path], {
    kinds: KINDS,
    object: ({ name }) => told.push(name),
    warn: (message) => told.push(message),
  });
  expect(told).toEqual(["a"]);
});

test("JSON values with nothing between them are told apart, whatever their strings hold", async () => {
  const strings = fc.array(fc.string({ unit: "binary", maxLength: 40 }), { minLength: 1, maxLength: 5 });
  const property = fc.asyncProperty(strings, fc.boolean(), async (notes, escapes) => {
    const text = notes.map((note, n) => JSON.stringify({ note: [`${note}\n"`, -1.5e30], ...pod(`p${n}`) })).join("");
    const escaped = text.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
    expect(await read(escapes ? escaped : text)).toMatchObject({ names: notes.map((_, n) => `p${n}`), warnings: [] });
  });
  await fc.assert(property, { seed: 5, numRuns: 60 });
});

test("a list on one line that is longer than one read loses nothing", async () => {
  const many = Array.from({ length: 2500 }, (_, n) => pod(`p${n}`));
  const found = await read(JSON.stringify(list(many)) + many.map((each) => JSON.stringify(each)).join(""));
  expect([found.names.length, found.warnings]).toEqual([5000, []]);
});

test("a List in KYAML may hold more than one object can", async () => {
  const large = (name) => ({ ...pod(name), data: Array(200_000).fill(1) });
  expect(await read(kyaml(["a", "b", "c"].map(large)))).toMatchObject({ names: ["a", "b", "c"], warnings: [] });
});
