import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { decodeState, EMPTY_STATE, encodeState, pauseIn } from "../../src/model/shared-state.js";
import { ACTIONS } from "../../src/policy/actions.js";
import { brakeKeyOf, whyBraked, withRound } from "../../src/policy/brake.js";
import { remainingIn } from "../../src/policy/budget.js";
import { nextStep } from "../../src/policy/completion.js";
import { findEvidence, saveEvidence } from "../../src/remediation/evidence-folder.js";
import { redact } from "../../src/remediation/redact.js";
import { evidenceText } from "../../src/report/explanation-text.js";
import {
  ago,
  aPod,
  condition,
  container,
  controlledBy,
  exited,
  heldBySidecar,
  MINUTE,
  NOW,
  ofJob,
  slim,
  storeOf,
  withBadImage,
} from "../builders.js";
import { scratchDir } from "../harness/index.js";

const BUDGET = { actions: 10, per: 10 * MINUTE };

describe("the state ConfigMap", () => {
  // As released: never edit this, add another.
  const VERSION_1 = {
    version: "1",
    spends: '[{"at":1781179140000,"target":"t","owner":"o"},{"at":1781178600000,"target":"u","owner":"o"}]',
    streaks: '[{"key":"k","rounds":2,"roundBeganAt":1781179140000}]',
    pause: '{"since":"2026-06-11T11:00:00Z","until":"2026-06-11T13:00:00Z","by":"root"}',
  };

  test("of version 1 opens whole, and its budget and pause run out on time", () => {
    const state = decodeState(VERSION_1);
    expect(encodeState(state)).toEqual(VERSION_1);
    expect([NOW - 1, NOW, NOW + 9 * MINUTE].map((now) => remainingIn(state, BUDGET, now))).toEqual([8, 9, 10]);
    expect([NOW, NOW + 60 * MINUTE].map((now) => pauseIn(state, "ci", now)?.by)).toEqual(["root", undefined]);
  });

  test("is paused by anything written under `pause`", () => {
    expect(pauseIn(decodeState({ pause: "stop!" }), "ci", NOW)).toBeDefined();
  });

  test.each([{ version: "2" }, { spends: "[{" }, { spends: '[{"at":"soon"}]' }, { spends: "[{}]" }])(
    "is not taken for a full budget as %j",
    (data) => {
      expect(() => decodeState(data)).toThrow();
    },
  );
});

describe("the brake", () => {
  const findingAt = (age, more = controlledBy("ReplicaSet", "web")) =>
    [...storeOf([withBadImage({ age, ...more })]).findings()][0].finding;
  const keyFor = (finding, action, template?) => brakeKeyOf({ finding, action: ACTIONS[action] }, template);
  const key = keyFor(findingAt(600), "delete-pod");
  const stateAfter = (...actions) =>
    actions.reduce((state, [age, at]) => withRound(state, key, findingAt(age).object, NOW - at * MINUTE), EMPTY_STATE);
  const newcomer = findingAt(99).object;

  test("counts generations, not pods, and lets go after a day", () => {
    expect(whyBraked(stateAfter([600, 300], [600, 299], [600, 298], [600, 297]), key, newcomer, NOW)).toBeUndefined();
    const thrice = stateAfter([600, 300], [300, 200], [200, 100]);
    expect(whyBraked(thrice, key, newcomer, NOW)).toContain("3 times");
    expect(whyBraked(thrice, key, newcomer, NOW + 24 * 60 * MINUTE)).toBeUndefined();
  });

  test("does not apply to pods that nothing makes again, and a CronJob's new template is a new start", () => {
    expect(keyFor(findingAt(600, {}), "delete-pod")).toBeUndefined();
    expect(keyFor(findingAt(600), "fail-job", "fixed")).not.toBe(keyFor(findingAt(600), "fail-job", "broken"));
  });
});

describe("a completion's next step", () => {
  const released = controlledBy("Job", "work");
  const stopped = (more) =>
    aPod([container("main", exited(0)), container("istio-proxy", exited(137))], {
      status: { conditions: [condition("Ready", false, 1, { reason: "PodCompleted" })] },
      ...more,
    });

  test.each([
    ["Running, tracked", heldBySidecar(ofJob()), "patch"],
    ["Failed by its sidecar, tracked", stopped({ phase: "Failed", ...ofJob() }), "patch"],
    ["Failed by its sidecar, with no Job", stopped({ phase: "Failed" }), "patch"],
    ["Succeeded while its sidecar stops", heldBySidecar({ phase: "Succeeded", ...released }), "wait"],
    [
      "Succeeded between its sidecar's restarts",
      aPod([container("main", exited(0)), container("istio-proxy", exited(1))], { phase: "Succeeded" }),
      "wait",
    ],
    ["Running after its release", heldBySidecar(released), "delete"],
    ["Running and deleted after its release", heldBySidecar({ ...released, deletionTimestamp: ago(0) }), "wait"],
    ["Failed after its release", stopped({ phase: "Failed", ...released }), "patch"],
    ["Succeeded and stopped", stopped({ phase: "Succeeded", ...ofJob() }), "settled"],
  ])("when %s", (_, pod, step) => expect(nextStep(slim(pod), "Succeeded")).toBe(step));
});

describe("evidence", () => {
  // As released: never edit this, add another.
  const VERSION_1 = {
    version: 1,
    at: "2026-06-11T12:00:00Z",
    namespace: "ci",
    name: "task",
    uid: "uid-task",
    owner: { kind: "AWX", name: "automation-job" },
    condition: "main-terminated",
    reason: "Succeeded",
    since: "2026-06-11T10:00:00Z",
    detail: "worker exited 0",
    action: "delete-pod",
    rule: "default",
    trigger: { by: "alert", alert: { name: "LimboRemediate" } },
    runId: "42",
    events: [{ type: "Normal", reason: "Started", message: "Started container worker", count: 1 }],
    gaps: [],
    logs: { worker: "PLAY RECAP\n" },
  };

  test("of version 1 opens whole", async () => {
    const directory = scratchDir("evidence");
    writeFileSync(join(directory, "20260611T120000Z_ci_task_0123abcd.json"), JSON.stringify(VERSION_1));
    const evidence = await findEvidence(directory, { namespace: "ci", name: "task" });
    expect(evidence).toEqual(VERSION_1);
    expect(evidenceText(evidence).join("\n")).toMatch(/is gone.*Run: +42.*not recorded.*PLAY RECAP/s);
  });

  test("stays within its size by dropping its own oldest files, and no others", async () => {
    const folder = { directory: scratchDir("evidence"), maxBytes: 3000, logLines: 0 };
    mkdirSync(join(folder.directory, "lost+found"));
    writeFileSync(join(folder.directory, "0-notes.json"), "x".repeat(5000));

    for (let index = 0; index < 10; index++)
      await saveEvidence(folder, { ...VERSION_1, name: `pod-${index}`, at: ago(10 - index) });

    const [notes, ...files] = readdirSync(folder.directory).filter((name) => name.endsWith(".json"));
    expect([notes, ...files.map((name) => name.split("_")[2])]).toEqual([
      "0-notes.json",
      "pod-6",
      "pod-7",
      "pod-8",
      "pod-9",
    ]);
    expect(files.reduce((sum, name) => sum + statSync(join(folder.directory, name)).size, 0)).toBeLessThanOrEqual(3000);
    await expect(saveEvidence(folder, { ...VERSION_1, detail: "x".repeat(3000) })).rejects.toThrow("maxSize");
  });

  test("shows no literal that may be a secret, wherever it stands", () => {
    const secretive = {
      command: ["run", "hunter2"],
      args: ["--password=hunter2"],
      env: [
        { name: "PASSWORD", value: "hunter2" },
        { name: "TOKEN", valueFrom: { secretKeyRef: { name: "keys", key: "token" } } },
      ],
      livenessProbe: { httpGet: { httpHeaders: [{ name: "Authorization", value: "hunter2" }] } },
      lifecycle: { preStop: { exec: { command: ["logout", "hunter2"] } } },
    };
    const annotations = {
      "kubectl.kubernetes.io/last-applied-configuration": "hunter2",
      template: '{"args":["hunter2"]}',
      team: "data",
    };
    const each = container("main", { terminated: { exitCode: 1, message: "hunter2" } }, secretive);

    const text = JSON.stringify(
      redact(aPod([each], { init: [each], annotations, spec: { ephemeralContainers: [each.spec] } })),
    );

    expect(text).not.toContain("hunter2");
    for (const kept of ["PASSWORD", "secretKeyRef", '"team":"data"', "registry.example/main:1"])
      expect(text).toContain(kept);
  });
});
