import { load } from "js-yaml";
import { describe, expect, test } from "vitest";
import { explainPod } from "../../src/report/explanation.js";
import { explanationText } from "../../src/report/explanation-text.js";
import { findingsTable } from "../../src/report/table.js";
import { soonText, sorted } from "../../src/report/view.js";
import {
  ago,
  aJob,
  aPod,
  container,
  controlledBy,
  exited,
  findingOf,
  heldBySidecar,
  MINUTE,
  NOW,
  ofJob,
  running,
  slim,
  storeOf,
  waiting,
  withBadImage,
} from "../builders.js";
import { runCli, scratchFile } from "../harness/index.js";

function explained(objects, { settings = undefined, events = [] } = {}) {
  const store = storeOf(objects, { settings });
  const { config } = store;
  const explanation = explainPod(store.situationOf(slim(objects[0])), { config, now: NOW });
  return explanationText(explanation, { events, notes: [], config, now: NOW }).join("\n");
}

describe("explain", () => {
  test("names the guards that refuse, and counts the rest", () => {
    expect(explained([withBadImage({ age: 20 })])).toMatch(
      /Guards: +not-due {2}REFUSES: it is due in 40m\n +\d+ other checks passed\n/,
    );
    expect(explained([withBadImage()])).toMatch(/Guards: +\d+ checks passed\n/);
  });
});

describe("the lasting fix", () => {
  const jobWith = (containers, more = {}) => aJob({ spec: { template: { spec: { containers } } }, ...more });
  const [main, proxy] = [{ name: "main" }, { name: "istio-proxy" }];
  const ofCronJob = controlledBy("CronJob", "nightly");
  const pod = heldBySidecar(ofJob());
  const settings = { sidecars: [{ name: "istio-proxy", lastingFix: "Ask the injector." }] };

  test("patches a CronJob at the sidecar's place in its manifest, not in the pod", () => {
    const text = explained([pod, jobWith([proxy, main], ofCronJob)]);
    const operations = JSON.parse(/kubectl -n ci patch cronjob nightly --type=json -p '(.*)'/.exec(text)[1]);
    const path = "/spec/jobTemplate/spec/template/spec/containers/0/name";
    expect(operations).toContainEqual({ op: "test", path, value: "istio-proxy" });
    const [{ target, patch }] = load(text.slice(text.indexOf("- target:")).replace(/^ {12}/gm, ""));
    expect([target, load(patch)]).toEqual([{ kind: "CronJob", namespace: "ci", name: "nightly" }, operations]);
  });

  test("patches a Job's file, as its template is immutable", () => {
    expect(explained([pod, jobWith([main, proxy])])).toMatch(/immutable.*\n +kubectl patch --local -f job.yaml/);
  });

  test.each([
    ["an injected sidecar", [pod, jobWith([main], ofCronJob)], "Ask the injector."],
    ["settings for an injector", [pod, jobWith([main, { ...proxy, image: "auto" }])], "Ask the injector."],
    ["another controller", [pod, jobWith([main, proxy], controlledBy("ScaledJob", "s", "keda.sh/v1"))], "ScaledJob s"],
    ["a name that could be a flag", [pod, jobWith([main, proxy], controlledBy("CronJob", "--all"))], "native sidecar"],
    ["a platform", [heldBySidecar({ labels: { "dagster/run-id": "r", "dagster/job": "j" } })], "pod_spec_config"],
  ])("gives a setting and no patch for %s", (_, objects, setting) => {
    const [, fix] = explained(objects, { settings }).split("For good:");
    expect(fix).toContain(setting);
    expect(fix).not.toContain("kubectl");
  });

  test("is not offered for a container that may be the work", () => {
    const unsure = aPod([container("main", exited(0)), container("upload", running())], ofJob());
    const text = explained([unsure, jobWith([main, { name: "upload" }], ofCronJob)]);
    expect(text).toContain("Unconfirmed");
    expect(text).not.toContain("For good");
  });
});

test("a plan is not due before the grace has ended", () => {
  const [{ plan }] = storeOf([heldBySidecar()]).findings();
  expect(plan).toMatchObject({ remedy: { dueAt: NOW - 115 * MINUTE } });
  const inGrace = aPod([container("main", exited(0, 2)), container("istio-proxy", running())]);
  expect(explained([inGrace])).toMatch(/Plan: +complete-pod \(the default\), due in 3m/);
});

describe("advice", () => {
  test("in JSON gives an injected sidecar its injector's setting, and any other the general cure", () => {
    const cures = (objects) =>
      ["sidecar.istio.io/nativeSidecar", "an init container"].map((words) => findingOf(objects).advice.includes(words));
    const written = (image) =>
      aJob({ spec: { template: { spec: { containers: [{ name: "main" }, { name: "istio-proxy", image }] } } } });
    const both = aPod([
      container("main", exited(0)),
      container("istio-proxy", running()),
      container("cloud-sql-proxy", running()),
    ]);
    expect(cures(heldBySidecar())).toEqual([true, false]);
    expect(cures([heldBySidecar(ofJob()), written("auto")])).toEqual([true, false]);
    expect(cures([heldBySidecar(ofJob()), written("istio/proxyv2")])).toEqual([false, true]);
    expect(cures(both)).toEqual([true, true]);
  });

  test("does not send the reader to an Event that the detail quotes", () => {
    const pod = aPod([container("main", waiting("ContainerCreating"))], { phase: "Pending" });
    const events = [{ type: "Warning", reason: "FailedMount", message: "no Secret", count: 1 }];
    expect(explained([pod])).toMatch(/Advice: +Read the pod's Events/);
    expect(explained([pod], { events })).toMatch(/Why: +FailedMount: no Secret.*Advice: +Create or repair/s);
  });

  test("does not blame a probe for a container that is not running", () => {
    const pod = aPod([container("main", waiting("ImagePullBackOff"))], { spec: { restartPolicy: "Always" } });
    expect(explained([pod])).toMatch(/NotReady.*Advice: +Fix what keeps that container from running/s);
  });
});

test("an all-clear counts the pods that will be findings within the hour", () => {
  const slowInit = aPod([container("main", waiting("PodInitializing"))], {
    name: "slow",
    phase: "Pending",
    age: 1,
    init: [container("load", running(1))],
  });
  const store = storeOf([withBadImage({ name: "a", age: 1 }), withBadImage({ name: "b", age: 12 }), slowInit]);
  expect(soonText(store)).toBe(
    "2 pods will be findings within an hour if nothing changes, first ci/b in 3m (pending-timeout/ImagePull).",
  );
  expect(soonText(storeOf([slowInit, withBadImage()]))).toBeUndefined();
});

describe("the table", () => {
  const table = (findings, wide = false) => findingsTable(findings, NOW, wide, { colour: false, width: undefined });

  test("has no row for a Job that repeats its pod, unless that pod is not shown", () => {
    const findings = sorted(storeOf([heldBySidecar(ofJob()), aJob()]).findings());
    expect(findings.map(({ finding }) => finding.reason)).toEqual(["Succeeded", "PodsInLimbo"]);
    expect(table(findings).join("\n")).not.toContain("PodsInLimbo");
    expect(table(findings.slice(1)).join("\n")).toContain("PodsInLimbo");
  });

  test("adds up the extended resources that an owner holds", () => {
    const resources = { limits: { "nvidia.com/gpu": 4 } };
    const containers = [container("main", exited(0), { resources }), container("istio-proxy", running())];
    const pods = ["train-1", "train-2"].map((name) => aPod(containers, { name }));
    expect(table([...storeOf(pods).findings()]).join("\n")).toMatch(
      /ALSO HELD\nci +None\/train .* 8 nvidia.com\/gpu\n/,
    );
  });

  test("shows a few of one owner's 12,000 pods, and every other owner", () => {
    const owner = controlledBy("StatefulSet", "big");
    const many = Array.from({ length: 12_000 }, (_, index) => withBadImage({ name: `big-${index}`, ...owner }));
    const findings = sorted(storeOf([...many, withBadImage({ name: "other" })]).findings());
    const lines = table(findings);
    expect(lines.length).toBeLessThan(24);
    expect(lines).toContainEqual(expect.stringMatching(/^ci +other /));
    expect(lines).toContain(
      "... and 11,990 more pending-timeout/ImagePull of StatefulSet/big in ci; -o wide lists them all",
    );
    expect(table(findings, true).length).toBeGreaterThan(12_000);
  });
});

describe("scan of a dump", () => {
  const scan = (items, ...args) => {
    const dump = scratchFile("dump.json", { apiVersion: "v1", kind: "List", items });
    return runCli(["scan", "-f", dump, "--now", ago(0), ...args]);
  };

  test("counts a repeated pod once, and says what is coming", async () => {
    const pod = withBadImage({ age: 12 });
    expect(await scan([pod, pod], "-n", "ci")).toEqual({
      code: 0,
      stdout:
        "No findings among 1 pod and 0 Jobs in the namespace ci.\n" +
        "1 pod will be a finding if nothing changes: ci/task in 3m (pending-timeout/ImagePull). " +
        "To list what can be cleared now, add --grace 0s.\n",
      stderr: "",
    });
  });

  test.for([[], ["--fail"]])("a namespace that it lacks is an error, with %j", async (flags) => {
    expect(await scan([withBadImage()], "-n", "ci,typo", ...flags)).toEqual({
      code: 2,
      stdout: "",
      stderr: "kube-limbo: the dump has nothing in the namespace typo\n",
    });
  });

  test("ends with what it does not count, and the settings that it names count just that", async () => {
    const age = 3 * 24 * 60;
    const pods = [
      aPod([container("main", exited(0, age - 5))], { name: "old", phase: "Succeeded", age }),
      aPod([container("main", exited(0, 5))], { name: "just-ended", phase: "Succeeded", age }),
      aPod([container("main", running(age))], { name: "endless", age }),
      aPod([container("main", running(age))], {
        name: "service",
        age,
        spec: { restartPolicy: "Always" },
        annotations: { "kube-limbo/ignore": "true" },
      }),
    ];
    expect((await scan(pods)).stdout.trimEnd().split("\n").at(-1)).toBe(
      "Not counted by default: 1 pod finished for over a day, and 1 pod running for over a day. To count them, set grace.finished: 24h and grace.running: 24h.",
    );
    const config = scratchFile("limbo.yaml", { grace: { finished: "24h", running: "24h" } });
    const { stdout } = await scan(pods, "--config", config);
    expect(stdout.match(/(?<=^ci +)\S+(?= +(stuck|leftover))/gm)).toEqual(["endless", "old"]);
    expect(stdout).not.toContain("Not counted");
  });

  test("takes the cause from the dump's own Events", async () => {
    const involvedObject = { kind: "Job", namespace: "ci", name: "work" };
    const reason = { type: "Warning", reason: "FailedCreate", message: "exceeded quota" };
    const event = { apiVersion: "v1", kind: "Event", metadata: { name: "e" }, involvedObject, ...reason };
    const { stdout } = await scan([event, aJob({ status: { active: 0 } })], "-o", "json");
    expect(JSON.parse(stdout).findings[0].detail).toMatch(/^FailedCreate: exceeded quota; it wants pods/);
  });
});
