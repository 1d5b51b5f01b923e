import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { JOB_REASONS, OTHER_REASONS, POD_REASONS } from "../../src/model/finding.js";
import { ACTION_NAMES, GUARD_NAMES, OUTCOMES } from "../../src/model/remediation.js";
import { aPod, configWith, container, controlledBy, exited, findingOf, running, waiting } from "../builders.js";

const ROOT = new URL("../../", import.meta.url).pathname;
const read = (path) => readFileSync(resolve(ROOT, path), "utf8");
const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  "CHANGELOG.md",
  ...readdirSync(`${ROOT}docs`)
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

test("the README shows what its scan command prints", () => {
  const [, command, shown] = /```console\n\$ kube-limbo (.*?)\n(.*?)```/s.exec(read("README.md"));
  const args = ["dist/cli/main.js", ...command.split(" ")];
  expect(execFileSync(process.execPath, args, { cwd: ROOT, encoding: "utf8" })).toBe(shown);
});

test("the defaults that the schema documents are the program's", () => {
  const defaultsOf = (schema) =>
    schema.properties
      ? Object.fromEntries(
          Object.entries(schema.properties)
            .map(([key, inner]) => [key, defaultsOf(inner)])
            .filter(([, value]) => value !== undefined),
        )
      : schema.default;
  const documented = defaultsOf(JSON.parse(read("config.schema.json")));
  documented.remediation.evidence.directory = "/evidence";
  const resolved = (settings) => {
    const config = configWith(settings);
    return [JSON.stringify(config), ["kube-system", "default"].map(config.remediation.isExcluded)];
  };
  expect(documented.remediation.budget).toHaveProperty("actions");
  expect(resolved(documented)).toEqual(resolved({ remediation: { evidence: { directory: "/evidence" } } }));
});

test.each([
  ["docs/conditions.md", [...Object.values(POD_REASONS).flat(), ...JOB_REASONS, ...OTHER_REASONS]],
  ["docs/remediation.md", [...ACTION_NAMES, ...GUARD_NAMES, ...OUTCOMES]],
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
