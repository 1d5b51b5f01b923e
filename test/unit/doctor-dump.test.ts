import { expect, test } from "vitest";
import { ago } from "../builders.js";
import { runCli, scratchFile } from "../harness/index.js";

const DEMO = ["-f", "examples/demo.yaml", "--now", ago(0)];
const remediation = { rules: [{ reasons: ["ImagePull"], action: "none" }] };

async function doctor(...flags) {
  const { code, stdout } = await runCli(["doctor", "-o", "json", ...flags]);
  return { code, checks: JSON.parse(stdout).checks };
}

test.each([
  ["--config", { remediation }],
  ["--values", { config: { remediation } }],
])("doctor tries %s on a dump, with no cluster", async (flag, settings) => {
  const { code, checks } = await doctor(...DEMO, "-n", "airflow", flag, scratchFile("policy.yaml", settings));
  const found = (wanted) => checks.filter(({ name }) => name === wanted).map(({ found }) => found);

  expect(code).toBe(0);
  expect(found("rule")).toEqual([expect.stringContaining("(none) matches 1 finding")]);
  expect(found("plans")).toEqual([
    expect.stringMatching(/^delete-pod now \(dry-run\) for 1 finding: airflow\//),
    expect.stringMatching(/^no action for 1 finding: airflow\//),
  ]);
});

test.each([
  ["configuration", [...DEMO, "--config", scratchFile("policy.yaml", { remediation: { mode: "on" } })]],
  ["dump", ["-f", "no-such-dump.yaml"]],
  ["dump", [...DEMO, "-n", "typo"]],
  ["connection", []],
])("a failed check of the %s is in the JSON, with its fix, and exits 1", async (name, flags) => {
  const { code, checks } = await doctor(...flags);
  expect(code).toBe(1);
  expect(checks).toContainEqual({ status: "FAIL", name, found: expect.any(String), fix: expect.any(String) });
});

test.each([
  [[...DEMO, "--service-account", "a/b"], "cannot be used with"],
  [["--now", ago(0)], "--now needs a dump"],
])("doctor refuses %j", async (flags, why) => {
  expect(await runCli(["doctor", ...flags])).toMatchObject({ code: 2, stderr: expect.stringContaining(why) });
});
