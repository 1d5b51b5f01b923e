// The flags for a person who has decided, and for a script, through the real command.
import { describe, expect, test } from "vitest";
import { withDecision } from "../../src/cli/flags.js";
import {
  ago,
  aJob,
  aNamespace,
  aPod,
  configWith,
  container,
  exited,
  findingOf,
  finished,
  NOW,
  running,
  storeOf,
  waiting,
  withBadImage,
} from "../builders.js";
import { runCli, scratchFile } from "../harness/index.js";

const fresh = (containers, more = {}) => aPod(containers, { age: 0.5, ...more });
const freshlyHeld = (more = {}, names = ["main", "istio-proxy"]) =>
  fresh([container(names[0], exited(0, 0.25, { ranFor: 0.1 })), container(names[1], running(0.5))], more);
const AWX = { labels: { "ansible-awx": "x" } };

describe("--grace 0s", () => {
  const plannedWith = (pod, settings?) => [
    ...storeOf([pod], { config: withDecision(configWith(settings), { grace: "0s" }) }).findings(),
  ];

  test.each([
    ["a grace", freshlyHeld(), undefined],
    ["a namespace's grace", freshlyHeld(), { namespaceGrace: { ci: { "main-terminated": "1d" } } }],
    ["a default's time to heal", withBadImage({ age: 0.5 }), undefined],
    [
      "a rule's after",
      withBadImage({ age: 0.5 }),
      { remediation: { rules: [{ reasons: ["ImagePull"], action: "evict-pod", after: "1d" }] } },
    ],
  ])("stands in for %s", (_, pod, settings) => {
    expect([findingOf(pod, { settings }), plannedWith(pod, settings)]).toMatchObject([undefined, [{ due: true }]]);
  });

  test.each([
    ["unconfirmed", freshlyHeld({}, ["main", "uploader"]), undefined],
    [
      "init-running",
      fresh([container("main", waiting("PodInitializing"))], {
        phase: "Pending",
        init: [container("dump", running(0.5))],
      }),
      undefined,
    ],
    ["running", fresh([container("main", running(0.5))]), { grace: { running: "1h" } }],
    ["running, where none is set", aPod([container("main", running())]), undefined],
    ["finished", finished(), { grace: { finished: "1d" } }],
    ["finished, where none is set", finished(), undefined],
    [
      "max-runtime",
      fresh([container("main", running(0.5))], { annotations: { "kube-limbo/max-runtime": "1h" } }),
      undefined,
    ],
    ["a platform's time to start", withBadImage({ age: 5, labels: { "velero.io/exposer-pod-group": "x" } }), undefined],
  ])("does not shorten %s", (_, pod, settings) => expect(plannedWith(pod, settings)).toEqual([]));

  test("does not shorten the minute before a pod is removed", () => {
    expect(plannedWith(freshlyHeld(AWX, ["worker", "authenticator"]))).toMatchObject([
      { due: false, plan: { remedy: { action: "delete-pod" } } },
    ]);
  });
});

describe("--action", () => {
  const overdue = aPod([container("main", running())], { annotations: { "kube-limbo/max-runtime": "1h" } });
  const actionOf = (pod, decision, settings?) =>
    findingOf(pod, { config: withDecision(configWith(settings), {}, decision) }).action;

  test("covers a pod that may be at work only if it is named and the rerun is accepted", () => {
    const decisions = [{ acceptRerun: true }, { names: () => true }, { acceptRerun: true, names: () => true }];
    expect(decisions.map((more) => actionOf(overdue, { action: "fail-pod", ...more }))).toEqual([
      null,
      null,
      "fail-pod",
    ]);
  });

  test("does not inherit a rerun that a rule accepts for another action", () => {
    const settings = { remediation: { rules: [{ reasons: ["Overdue"], action: "fail-pod", acceptRerun: true }] } };
    expect(
      ["fail-pod", "delete-pod"].map((action) => actionOf(overdue, { action, names: () => true }, settings)),
    ).toEqual(["fail-pod", null]);
  });
});

describe.concurrent("scan", () => {
  const items = [
    aNamespace("ci", { labels: { team: "build" } }),
    aNamespace("ml"),
    withBadImage({ name: "typo" }),
    withBadImage({ name: "train", namespace: "ml" }),
    freshlyHeld({ name: "young" }),
    aJob({ name: "empty", status: { active: 0 } }),
  ];
  const dump = scratchFile("dump.json", JSON.stringify({ kind: "List", items }));
  const scan = (...flags) => runCli(["scan", "-f", dump, "--now", ago(0), ...flags]);

  test.for([
    [[], "ci/pod/typo ci/job/empty ml/pod/train"],
    [["-n", "ci", "--grace", "0s"], "pod/typo pod/young job/empty"],
    [["--condition", "stuck,main-terminated"], "ci/job/empty"],
    [["--reason", "ImagePull", "--team", "build"], "ci/pod/typo"],
    [["--team", "(none)"], "ml/pod/train"],
    [["--reason", "CrashLoop"], ""],
  ])("%j -o name", async ([flags, names]) => {
    const { stdout, code } = await scan(...flags, "-o", "name", "--fail");
    expect([stdout.trim().split("\n").join(" "), code]).toEqual([names, Number(names !== "")]);
  });

  test.for([
    [["--reason", "imagepull"], /did you mean ImagePull/],
    [["--condition", "stuk"], /did you mean stuck/],
    [["--team", "biuld"], /team=biuld.*build/],
    [["--grace", "soon"], /not a duration/],
  ])("%j is an error that names the cause", async ([flags, message]) => {
    expect(await scan(...flags, "--fail")).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  });

  test("gives each finding's team, and what is still within its grace", async () => {
    const { findings, upcoming } = JSON.parse((await scan("-o", "json")).stdout);
    expect(findings.map(({ team }) => team)).toEqual(["build", "build", null]);
    expect(upcoming).toMatchObject([{ name: "young", team: "build", action: "complete-pod", wayOut: [] }]);
    expect(Date.parse(upcoming[0].graceEndsAt) - NOW).toBe(285_000);
  });

  test("points to --grace when all is still fresh, and passes it on to explain", async () => {
    expect((await scan("--reason", "Succeeded")).stdout).toMatch(/^No findings that match .*add --grace 0s/s);
    expect((await scan("--grace", "0s")).stdout).toContain("explain NAMESPACE/NAME --grace 0s");
  });

  test("tries the chart's values on a dump", async () => {
    const values = {
      namespaces: ["ci"],
      config: { remediation: { rules: [{ reasons: ["ImagePull"], action: "evict-pod" }] } },
    };
    const { findings } = JSON.parse(
      (await scan("--values", scratchFile("values.yaml", values), "--reason", "ImagePull", "-o", "json")).stdout,
    );
    expect(findings).toMatchObject([{ name: "typo", action: "evict-pod" }]);
    expect(await scan("--values", scratchFile("values.yaml", { confg: {} }))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("confg"),
    });
  });
});
