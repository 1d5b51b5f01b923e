import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { describe, expect, test } from "vitest";
import { ruleGroups } from "../../tools/rules/groups.js";
import { AWX, DAG, exporter, mainTerminated, pending, stuck } from "../../tools/rules/scenarios/exporter.js";
import { promtoolFile } from "../../tools/rules/scenarios/scenario.js";
import { from, labelled, selectorText } from "../../tools/rules/scenarios/timeline.js";
import { DEFAULT_SETTINGS } from "../../tools/rules/settings.js";
import { output, program, run, scratchDir, scratchFile } from "../harness/index.js";

const promtool = async (...args: string[]) => output(await program("promtool"), args);

async function generate(settings: string) {
  const out = join(scratchDir(), "rules");
  const args = ["--import=tsx", "tools/rules/main.ts", "--settings", scratchFile("my.yml", settings), "--out", out];
  return { out, ...(await run(process.execPath, args)) };
}

test("promtool accepts the rules", async () => {
  expect(await promtool("check", "rules", "--lint-fatal", "rules/kube-limbo.rules.yml")).toContain("SUCCESS");
});

test("the PrometheusRule holds the same rules", () => {
  const read = (name: string) => load(readFileSync(`rules/${name}`, "utf8"));
  expect(read("prometheusrule.yaml")).toMatchObject({ kind: "PrometheusRule", spec: read("kube-limbo.rules.yml") });
});

// Each file takes promtool about half a minute of CPU, and they run at once.
test.concurrent.for(readdirSync("rules/tests"))(
  "the scenarios of %s pass",
  { timeout: 480_000 },
  async (file, { expect }) => {
    expect(await promtool("test", "rules", `rules/tests/${file}`)).toContain("SUCCESS");
  },
);

test.for([
  ["on time", 0, {}],
  ["a minute late", 1, { warningFor: "16m" }],
  ["a minute early", 1, { warningFor: "14m" }],
  ["missing", 1, { warningPods: 2 }],
] as const)("for an alert that is %s, a scenario exits %i", async ([, code, settings]) => {
  const story = {
    name: "fires",
    alert: "LimboMainTerminated",
    minutes: 20,
    series: exporter([mainTerminated(AWX, 1)]),
    fires: [{ labels: { ...AWX, team: "automation" }, at: 15 }],
  };
  const file = {
    ...promtoolFile([story], 1),
    rule_files: [scratchFile("rules.yml", { groups: ruleGroups(settings) })],
  };
  expect((await run(await program("promtool"), ["test", "rules", scratchFile("test.yml", file)])).code).toBe(code);
});

describe("settings", () => {
  test("a threshold, a wait and both selectors change what fires", async () => {
    const { out, code } = await generate(
      '\uFEFFselector: job="any-name"\r\nnamespaces: awx|shop\r\nclimbingPods: 3\r\nclimbingFor: 5m\r\n',
    );
    expect(code).toBe(0);
    const leaks = (...owners: (typeof AWX)[]) => exporter(owners.map((owner) => mainTerminated(owner, from(10, 3))));
    const story = {
      name: "pages for three pods, but not in another namespace or from another job",
      alert: "LimboOrphansClimbing",
      minutes: 30,
      series: [...leaks(AWX, DAG), ...labelled({ job: "staging" }, leaks({ ...AWX, namespace: "shop" }))],
      fires: [{ labels: { namespace: "awx", team: "automation" }, at: 25 }],
    };
    const file = { ...promtoolFile([story], 1), rule_files: [join(out, "kube-limbo.rules.yml")] };
    expect(await promtool("test", "rules", scratchFile("test.yml", file))).toContain("SUCCESS");
  });

  test("a list of ignored reasons from the first release still holds, and a queue still does not page", async () => {
    const { out } = await generate("climbingIgnoredReasons: CrashLoop|ImagePull\n");
    const burst = from(10, 50);
    const story = {
      name: "pages only for the reason that the list leaves out",
      alert: "LimboOrphansClimbing",
      minutes: 40,
      series: exporter([
        pending(DAG, "Queued", burst),
        pending(DAG, "ImagePull", burst),
        stuck(AWX, "NotReady", burst),
      ]),
      fires: [{ labels: { namespace: "awx", team: "automation" }, at: 35 }],
    };
    const file = { ...promtoolFile([story], 1), rule_files: [join(out, "kube-limbo.rules.yml")] };
    expect(await promtool("test", "rules", scratchFile("test.yml", file))).toContain("SUCCESS");
  });

  test("a runbook's address, and a selector in a warning's own query, are used as written", async () => {
    const { out } = await generate('runbookUrl: https://wiki.example/alerts.md\nselector: job="100%"\n');
    const owner = { namespace: "ci", owner_kind: "Job", owner_name: "x" };
    const input = (job: string, reason: string) => ({
      series: selectorText("limbo_stuck_pods", { ...owner, job, reason }),
      values: "2+0x15",
    });
    const alert = {
      exp_labels: { ...owner, severity: "warning" },
      exp_annotations: {
        summary: "Pods are stuck.",
        description: "Job x in ci: 2 pods are running past the time limit.",
        runbook_url: "https://wiki.example/alerts.md#limbopodsstuck",
        dashboard_url:
          "http://localhost:3000/d/kube-limbo-owners?from=now-24h&to=now&var-namespace=ci&var-owner_kind=Job&var-owner_name=x",
        findings_url: "http://localhost:8081/?namespace=ci&owner_kind=Job&owner_name=x&condition=stuck",
      },
    };
    const story = {
      interval: "1m",
      input_series: [input("100%", "Overdue"), input("staging", "CrashLoop")],
      alert_rule_test: [{ alertname: "LimboPodsStuck", eval_time: "15m", exp_alerts: [alert] }],
    };
    const file = { rule_files: [join(out, "kube-limbo.rules.yml")], tests: [story] };
    expect(await promtool("test", "rules", scratchFile("test.yml", file))).toContain("SUCCESS");
  });

  test("an empty file gives the shipped files", async () => {
    const { out } = await generate("");
    expect(readdirSync(out)).toHaveLength(4);
    for (const name of readdirSync(out)) {
      expect(readFileSync(join(out, name), "utf8")).toBe(readFileSync(join("rules", name), "utf8"));
    }
  });

  test("every value can be a placeholder that a chart fills in later", async () => {
    const placeholders = Object.fromEntries(Object.keys(DEFAULT_SETTINGS).map((key) => [key, `@${key}@`]));
    const filled = JSON.stringify({ groups: ruleGroups(placeholders) }).replace(/@(\w+)@/g, (_, key) =>
      String(DEFAULT_SETTINGS[key as keyof typeof DEFAULT_SETTINGS]),
    );
    expect(await promtool("check", "rules", scratchFile("rules.yml", filled))).toContain("SUCCESS");
    const withoutEmptyMatchers = filled.replaceAll(", }", "}").replaceAll("{}", "");
    expect(JSON.parse(withoutEmptyMatchers).groups).toEqual(ruleGroups());
  });

  test.for([
    ["climbingPod: 3", 'unknown key "climbingPod"'],
    ["climbingPods: many", "climbingPods must be a whole number"],
    ["warningFor: 15", "warningFor must be a duration such as 15m"],
    ["climbingWindow: 0s", "climbingWindow must be longer than 0s"],
    ["selector: job=limbo", "selector must be label matchers"],
    ["- a list", "must hold `key: value` lines"],
  ])("%s is refused in one line, and nothing is written", async ([settings, complaint]) => {
    const { out, code, stderr } = await generate(settings as string);
    expect(code).toBe(2);
    expect(stderr.trimEnd().split("\n")).toEqual([expect.stringContaining(complaint as string)]);
    expect(existsSync(out)).toBe(false);
  });
});
