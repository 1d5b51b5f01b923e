import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { settingsSchema } from "../../src/config/schema.js";
import { JOB_REASONS, POD_REASONS } from "../../src/model/finding.js";
import { ACTION_NAMES, GUARD_NAMES, OUTCOMES } from "../../src/model/remediation.js";
import { aPod, configWith, container, controlledBy, exited, findingOf, running, waiting } from "../builders.js";
import { METRICS } from "../metrics.js";

const ROOT = new URL("../../", import.meta.url).pathname;
const read = (path) => readFileSync(resolve(ROOT, path), "utf8");
const PAGES = [
  "README.md",
  ...readdirSync(`${ROOT}docs`)
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

test("the metrics reference lists exactly the exporter's metrics and labels", () => {
  const rows = [...read("docs/metrics.md").matchAll(/^\| `(\w+)` \|([^|]*)\|/gm)];
  const listed = rows.map(([, name, labels]) => [name, labels.match(/\w+/g) ?? []]);
  const own = METRICS.filter(({ name }) => name.startsWith("limbo_"));
  expect(Object.fromEntries(listed)).toEqual(Object.fromEntries(own.map(({ name, labels }) => [name, labels])));
});

test.each([
  ["docs/conditions.md", [...Object.values(POD_REASONS).flat(), ...JOB_REASONS]],
  ["docs/remediation.md", [...ACTION_NAMES, ...GUARD_NAMES, ...OUTCOMES]],
  [
    "docs/configuration.md",
    [...Object.keys(settingsSchema.shape), ...Object.keys(settingsSchema.shape.remediation.unwrap().shape)],
  ],
])("%s names all that it is the reference for", (page, names) => {
  expect(names.filter((name) => !new RegExp(`\`${name}[\`.]`).test(read(page)))).toEqual([]);
});

test.each(PAGES)("every link in %s leads somewhere", (page) => {
  const anchorsOf = (path) =>
    [...read(path).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const links = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)];
  const broken = links.filter(([, file, anchor]) => {
    const target = file ? resolve(ROOT, dirname(page), file) : resolve(ROOT, page);
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the manual's example configuration is valid", () => {
  const [, yaml] = /```yaml\n(.*?)```/s.exec(read("docs/configuration.md"));
  expect(configWith(load(yaml)).remediation.mode).toBe("enforce");
});

const unscheduled = (labels) =>
  aPod([container("main", {})], { phase: "Pending", labels, spec: { nodeName: undefined } });
const ended = (mains, sidecar, metadata) =>
  aPod([...mains.map((name) => container(name, exited(0))), container(sidecar, running())], metadata);

test.each([
  ["an unschedulable AWX pod", unscheduled({ "ansible-awx": "x" }), "delete-pod"],
  ["an unschedulable Airflow pod", unscheduled({ kubernetes_executor: "True", dag_id: "d" }), "delete-pod"],
  [
    "an evicted pod",
    aPod([container("web", exited(137))], {
      phase: "Failed",
      spec: { restartPolicy: "Always" },
      status: { reason: "Evicted" },
    }),
    "delete-pod",
  ],
  [
    "a runner under Docker",
    ended(["runner"], "dind", {
      labels: { "actions.github.com/scale-set-name": "s" },
      ...controlledBy("EphemeralRunner", "r"),
    }),
    "delete-pod",
  ],
  [
    "a curable crash loop",
    aPod([container("app", waiting("CrashLoopBackOff"), { restarts: 9 })], { labels: { "restart-cures": "true" } }),
    "evict-pod",
  ],
])("the example rules give an action to %s, which the defaults leave", (_, pod, action) => {
  expect([findingOf(pod).action, findingOf(pod, { settings: load(read("examples/rules.yaml")) }).action]).toEqual([
    null,
    action,
  ]);
});
