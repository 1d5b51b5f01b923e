import { load } from "js-yaml";
import { describe, expect, test } from "vitest";
import { stemOf } from "../../src/model/stem.js";
import {
  ago,
  aJob,
  aNamespace,
  aPod,
  condition,
  container,
  controlledBy,
  exited,
  findingOf,
  finished,
  heldBySidecar,
  JOB_FINALIZER,
  MINUTE,
  NOW,
  ofJob,
  running,
  slim,
  storeOf,
  waiting,
  withBadImage,
} from "../builders.js";

const reasonOf = (objects, options?) => findingOf(objects, options)?.reason;
const always = { spec: { restartPolicy: "Always" } };
const complete = (at) => ({ status: { active: 0, conditions: [condition("Complete", true, at)] } });

describe("an ended main", () => {
  const ended = container("main", exited(0));
  const proxy = container("istio-proxy", running());

  test("is a finding from the moment that its grace ends", () => {
    const pod = aPod([container("main", exited(0, 5)), proxy]);
    expect(findingOf(pod, { now: NOW - 1 })).toBeUndefined();
    expect(findingOf(pod)).toMatchObject({ since: ago(5), detail: "main exited 0; istio-proxy is still running" });
  });

  test("counts from the last main's end, and has failed if any main has", () => {
    const pod = aPod([container("a", exited(137, 90, { reason: "OOMKilled" })), container("b", exited(0, 30)), proxy]);
    expect(findingOf(pod)).toMatchObject({
      reason: "Failed",
      since: ago(30),
      detail: expect.stringContaining("a was OOMKilled"),
    });
  });

  test.each([
    ["Never", {}, 1, "Failed"],
    ["OnFailure", {}, 0, "Succeeded"],
    ["OnFailure", {}, 1, undefined],
    ["Never", { restartPolicy: "OnFailure" }, 1, undefined],
    ["Always", { restartPolicy: "Never" }, 1, "Failed"],
    [
      "Never",
      { restartPolicyRules: [{ action: "Restart", exitCodes: { operator: "In", values: [42] } }] },
      42,
      undefined,
    ],
    [
      "Never",
      { restartPolicyRules: [{ action: "Restart", exitCodes: { operator: "In", values: [42] } }] },
      1,
      "Failed",
    ],
    [
      "Never",
      { restartPolicyRules: [{ action: "Restart", exitCodes: { operator: "NotIn", values: [0] } }] },
      1,
      undefined,
    ],
    ["Always", {}, 0, "NotReady"],
  ])("under %s with %j and exit %d gives %s", (restartPolicy, own, exitCode, reason) => {
    expect(reasonOf(aPod([container("main", exited(exitCode), own), proxy], { spec: { restartPolicy } }))).toBe(reason);
  });

  test("beside an unknown container is Unconfirmed, and the line that it gives settles it", () => {
    const labels = { "workflows.argoproj.io/workflow": "w" };
    const pod = aPod([ended, container("tunnel", running())], { labels });
    const { reason, action, detail } = findingOf(pod);
    expect([reason, action, detail.split("configuration: ")[1]]).toEqual([
      "Unconfirmed",
      null,
      'sidecars: [{name: tunnel, image: "registry.example/tunnel*"}]',
    ]);
    expect(reasonOf(pod, { settings: load(detail.split("configuration: ")[1]) })).toBe("Succeeded");
    expect(reasonOf(pod, { settings: { sidecars: [{ image: "*/tunnel:*" }] } })).toBe("Succeeded");
  });

  test.each([
    ["a helper", "airflow-xcom-sidecar", "Failed"],
    ["an unknown container", "upload", "Failed"],
    ["a sidecar", "vault-agent", "Succeeded"],
  ])("beside %s that has failed, %s, is %s", (_, name, reason) => {
    const containers = [container("base", exited(0)), container(name, exited(3)), proxy];
    const finding = findingOf(aPod(containers, { labels: { kubernetes_executor: "True" } }));
    expect([finding.reason, finding.detail.includes(`${name} exited 3`)]).toEqual([reason, reason === "Failed"]);
  });

  test("whose phase was set stays a finding while its containers run", () => {
    const marked = (at) => ({ phase: "Succeeded", annotations: { "kube-limbo/completed-at": at } });
    expect(findingOf(heldBySidecar(marked(ago(15))))).toMatchObject({ reason: "StillRunning", action: null });
    expect(findingOf(heldBySidecar(marked("yesterday"))).since).toBe(ago(120));
    const silent = [heldBySidecar(marked(ago(14))), finished(marked(ago(60))), heldBySidecar({ phase: "Succeeded" })];
    expect(silent.map((pod) => reasonOf(pod))).toEqual([undefined, undefined, undefined]);
  });

  test("that is only presumed never makes a sidecar entry the advice, as the other may be the work", () => {
    const containers = [ended, container("tunnel", running())];
    const { detail } = findingOf(aPod(containers));
    expect(detail).not.toContain("sidecars");
    expect(reasonOf(aPod(containers, { annotations: load(detail.split("annotation ")[1]) }))).toBe("Succeeded");
  });

  test("is only presumed of the first container, or the default one", () => {
    const containers = [container("server", running()), container("setup", exited(0))];
    const defaulting = (name) => aPod(containers, { annotations: { "kubectl.kubernetes.io/default-container": name } });
    expect([aPod(containers), defaulting("setup"), defaulting("absent")].map((pod) => reasonOf(pod))).toEqual([
      undefined,
      "Unconfirmed",
      undefined,
    ]);
  });

  test("never makes a sidecar of the pod's default container", () => {
    const annotations = { "kubectl.kubernetes.io/default-container": "vault-agent" };
    expect(reasonOf(aPod([container("vault-agent", running()), ended], { annotations }))).toBeUndefined();
  });

  test("of a Job that a dump does not show has no action, and says why", () => {
    expect(findingOf(heldBySidecar(ofJob()), { origin: "dump" })).toMatchObject({
      reason: "Succeeded",
      action: null,
      detail: expect.stringContaining("the dump has no Job in ci"),
    });
  });

  test("can be named by an annotation, and a name that is not in the pod leaves it with none", () => {
    const naming = (names) =>
      aPod([container("tunnel", running()), ended], { annotations: { "kube-limbo/main-containers": names } });
    expect(["main", " main, ", "main,typo", "main,tunnel"].map((names) => reasonOf(naming(names)))).toEqual([
      "Succeeded",
      "Succeeded",
      undefined,
      undefined,
    ]);
  });

  test("whose end has no time counts from the pod's last change, never from 1970", () => {
    const undated = container("main", {
      terminated: { exitCode: 0, startedAt: null, finishedAt: "1970-01-01T00:00:00Z" },
    });
    expect(reasonOf(aPod([undated, proxy], { age: 2 }))).toBeUndefined();
    expect(findingOf(aPod([undated, proxy], { age: 20 })).since).toBe(ago(20));
  });
});

describe("a Pending pod", () => {
  const main = container("main", waiting("PodInitializing"));
  const pending = (init, more = {}) => aPod([main], { phase: "Pending", init, ...more });

  test.each(["ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull"])(
    "in %s is ImagePull",
    (reason) => {
      expect(findingOf(pending([container("setup", waiting(reason))]))).toMatchObject({
        reason: "ImagePull",
        detail: expect.stringContaining("registry.example/setup:1"),
      });
    },
  );

  test("stays InitFailing in every state of its init container's loop", () => {
    const states = [exited(2), waiting("CrashLoopBackOff"), running(0)];
    const reasons = states.map((state) =>
      reasonOf(pending([container("setup", state, { restarts: 7, last: exited(2) })])),
    );
    expect(reasons).toEqual(Array(3).fill("InitFailing"));
  });

  test("gets six hours for an init container's first run, but not for a native sidecar's", () => {
    expect([359, 360].map((since) => reasonOf(pending([container("setup", running(since))])))).toEqual([
      undefined,
      "InitRunning",
    ]);
    expect(reasonOf(pending([container("proxy", running(30), { restartPolicy: "Always" })]))).toBe("Creating");
  });

  test("whose init container runs again after a reboot has not failed", () => {
    expect(reasonOf(pending([container("setup", running(1), { restarts: 1, last: exited(0) })]))).toBeUndefined();
  });

  test("on a busy runtime is still being created, and is not removed", () => {
    const failing = (message) =>
      findingOf(aPod([container("main", waiting("CreateContainerError", message))], { phase: "Pending" }));
    expect(failing("context deadline exceeded")).toMatchObject({ reason: "Creating", action: null });
    expect(failing("no command specified").reason).toBe("ConfigError");
  });

  test("counts from its last step forward", () => {
    expect(reasonOf(pending([container("setup", exited(0, 10))]))).toBeUndefined();
    expect(reasonOf(pending([], { status: { conditions: [condition("PodScheduled", true, 10)] } }))).toBeUndefined();
    expect(findingOf(pending([container("setup", exited(0, 20))])).since).toBe(ago(20));
  });

  describe.each(["ErrImagePull", "CreateContainerConfigError"])(
    "in %s counts from the first possible try",
    (reason) => {
      const failing = container("main", waiting(reason));
      const sinceOf = (containers, init, ...conditions) =>
        findingOf(aPod(containers, { phase: "Pending", init, status: { conditions } })).since;
      const sandbox = (since) => condition("PodReadyToStartContainers", true, since);
      const native = (since, more = {}) => container("proxy", running(since), { restartPolicy: "Always", ...more });

      test("after a wait for volumes", () => expect(sinceOf([failing], [], sandbox(20))).toBe(ago(20)));

      test("after the containers before it, and not those after it", () => {
        expect(sinceOf([container("first", running(30)), failing], [])).toBe(ago(30));
        expect(sinceOf([failing, container("last", running(30))], [])).toBe(ago(600));
      });

      test("after a native sidecar's start and its startup probe", () => {
        expect(sinceOf([failing], [native(40)])).toBe(ago(40));
        expect(sinceOf([failing], [native(40)], condition("Initialized", true, 25))).toBe(ago(25));
      });

      test("whatever restarts or flaps later", () => {
        const initialized = condition("Initialized", true, 1);
        const once = native(1, { restarts: 1, last: exited(1, 2, { ranFor: 88 }) });
        expect(sinceOf([failing], [once], initialized, sandbox(1))).toBe(ago(90));
        expect(sinceOf([failing], [native(1, { restarts: 9, last: exited(1, 2) })], initialized)).toBe(ago(600));
      });
    },
  );

  test("with no status yet has found no node", () => {
    expect(reasonOf({ ...pending([], { spec: { nodeName: undefined } }), status: undefined })).toBe("Unschedulable");
  });

  test("gets its namespace's grace, else its platform's, else the general one", () => {
    const awx = pending([], { age: 60, labels: { "ansible-awx": "x" }, spec: { nodeName: undefined } });
    const under = (settings) => reasonOf(awx, { settings });
    expect(under({ grace: { "pending-timeout": "1m" } })).toBeUndefined();
    expect(under({ platforms: [{ name: "awx", grace: { unschedulable: "30m" } }] })).toBe("Unschedulable");
    expect(under({ namespaceGrace: { "c*": { unschedulable: "30m" } } })).toBe("Unschedulable");
    expect(under({ namespaceGrace: { "*": { "pending-timeout": "30m" } } })).toBeUndefined();
    expect(
      under({ grace: { unschedulable: "1m" }, platforms: [{ name: "awx", grace: { stuck: "1m" } }] }),
    ).toBeUndefined();
    expect(under({ namespaceGrace: { "c*": { unschedulable: "30m" }, ci: { unschedulable: "9h" } } })).toBeUndefined();
  });
});

describe("a crash loop", () => {
  const looping = (state, more = {}) =>
    aPod([container("app", state, { restarts: 5, last: exited(1, 4), ...more })], always);

  test("is one in every state of its cycle, with one `since`", () => {
    for (const state of [waiting("CrashLoopBackOff"), exited(1, 0), running(0)]) {
      expect(findingOf(looping(state))).toMatchObject({ reason: "CrashLoop", since: ago(600) });
    }
  });

  test("is over when the run outlives the last by two minutes", () => {
    expect([2.9, 3].map((since) => reasonOf(looping(running(since))))).toEqual(["CrashLoop", undefined]);
  });

  test("needs five restarts and a short last run", () => {
    expect(reasonOf(looping(running(0), { restarts: 4 }))).toBeUndefined();
    expect(reasonOf(looping(running(0), { last: exited(1, 0, { ranFor: 10 }) }))).toBeUndefined();
  });
});

describe("the job-tracking finalizer", () => {
  const deleted = finished({ ...ofJob(), deletionTimestamp: ago(60) });

  test("is an orphan when its Job is absent, replaced or finished", () => {
    const jobs = [[], [aJob({ uid: "another" })], [aJob(complete(30))]];
    expect(jobs.map((job) => reasonOf([deleted, ...job]))).toEqual(["JobGone", "JobGone", "JobFinished"]);
  });

  test("counts from the later of the pod's and the Job's end", () => {
    expect(reasonOf([finished(ofJob()), aJob(complete(4))])).toBeUndefined();
    expect(findingOf([finished(ofJob()), aJob(complete(30))]).since).toBe(ago(30));
  });

  test("is merely held while its Job is unfinished, and is no finding under a Job managed elsewhere", () => {
    expect(findingOf([finished(ofJob()), aJob()])).toMatchObject({ reason: "FinalizerHeld", action: null });
    expect(
      reasonOf([finished(ofJob()), aJob({ ...complete(30), spec: { managedBy: "kueue.x-k8s.io/multikueue" } })]),
    ).toBeUndefined();
    expect(
      reasonOf([finished(ofJob()), aJob({ ...complete(30), spec: { managedBy: "kubernetes.io/job-controller" } })]),
    ).toBe("JobFinished");
  });

  test("is no orphan under another API group's Job", () => {
    expect(
      reasonOf(finished({ ...controlledBy("Job", "work", "batch.volcano.sh/v1alpha1"), finalizers: [JOB_FINALIZER] })),
    ).toBeUndefined();
  });

  test("in a dump, is an orphan only if its namespace shows another Job or is Terminating", () => {
    const beside = (...others) => findingOf([deleted, ...others], { origin: "dump" });
    expect(beside(aJob({ name: "other", namespace: "elsewhere" }))).toMatchObject({
      reason: "FinalizerHeld",
      action: null,
      detail: expect.stringContaining("the dump has no Job in ci"),
    });
    expect(beside(aJob({ name: "other" })).reason).toBe("JobGone");
    expect(beside(aNamespace("ci", { deletionTimestamp: ago(1) })).reason).toBe("JobGone");
  });
});

describe("a Job", () => {
  const idle = (spec = {}, status = {}) => aJob({ spec, status: { active: 0, ...status } });

  test("with no pods is stuck 15 minutes after its last pod's end", () => {
    const lastPod = aPod([container("main", exited(1, 14))], { phase: "Failed", ...controlledBy("Job", "work") });
    expect(reasonOf([idle(), lastPod])).toBeUndefined();
    expect(findingOf([idle(), lastPod], { now: NOW + MINUTE })).toMatchObject({ reason: "NoPods", since: ago(14) });
  });

  test.each([
    ["is suspended", { suspend: true }, {}],
    ["is scaled to zero", { parallelism: 0 }, {}],
    ["is managed elsewhere", { managedBy: "example.com/other" }, {}],
    ["has all its successes", {}, { succeeded: 1 }],
    ["is about to fail", {}, { conditions: [condition("FailureTarget", true)] }],
    ["counts pods that the dump lacks", {}, { active: 2 }],
  ])("that %s is not", (_, spec, status) => {
    expect(reasonOf(idle(spec, status))).toBeUndefined();
  });

  test("is in limbo only when every pod that it waits for is", () => {
    const working = aPod([container("main", running())], { name: "busy", ...ofJob() });
    expect(reasonOf([aJob(), heldBySidecar(ofJob())])).toBe("PodsInLimbo");
    expect(reasonOf([aJob(), heldBySidecar(ofJob()), working])).toBeUndefined();
  });
});

test("a pod's situation has its CronJob if the dump holds that very one", () => {
  const pod = withBadImage(ofJob());
  const cronJobIn = (uid) => {
    const cronJob = { kind: "CronJob", metadata: { namespace: "ci", name: "sync", uid }, spec: { schedule: "@daily" } };
    return storeOf([pod, aJob(controlledBy("CronJob", "sync")), cronJob], { origin: "dump" }).situationOf(slim(pod))
      .cronJob;
  };
  expect(cronJobIn("uid-sync")).toMatchObject({ schedule: "@daily", concurrencyPolicy: "Allow", suspended: false });
  expect(cronJobIn("another")).toBeUndefined();
});

describe("the owner", () => {
  test.each([
    [
      { ...controlledBy("ReplicaSet", "web-2-c48c45544"), labels: { "pod-template-hash": "c48c45544" } },
      "Deployment",
      "web-2",
    ],
    [controlledBy("StatefulSet", "kafka-2"), "StatefulSet", "kafka-2"],
    [controlledBy("Job", "backup-20260611-x4k7d"), "Job", "backup"],
    [{ name: "debug-8tq5b" }, "None", "debug"],
  ])("of %j is %s/%s", (metadata, kind, name) => {
    expect(findingOf(withBadImage(metadata)).owner).toEqual({ kind, name });
  });

  test("of a CronJob's pod keeps the CronJob's whole name", () => {
    const job = aJob(controlledBy("CronJob", "sync-2"));
    expect(findingOf([withBadImage(ofJob()), job]).owner).toEqual({ kind: "CronJob", name: "sync-2" });
  });

  test.each([
    ["automation-job-6991781-64z2g", "automation-job"],
    ["run-039e93b3-912c-4ad6-a27b-93660a0a20f4", "run"],
    ["train-k3x9w1zd", "train"],
    ["deploy-5f1c9a2e", "deploy"],
    ["build-python3", "build-python3"],
    ["sync-oauth2-mysql", "sync-oauth2-mysql"],
    ["backup-pgsql", "backup-pgsql"],
    ["12345", "12345"],
    ["run-039e93b3-912c-4ad6-a27b-93660a0a20f4-load-x7k2p", "run-load"],
    ["039e93b3-912c-4ad6-a27b-93660a0a20f4-driver", "driver"],
    ["039e93b3-912c-4ad6-a27b-93660a0a20f4", "(generated)"],
    ["export-039e93b3-912c-4ad6-a2-x7k2p", "export"],
    ["replication-job-8123-attempt-0", "replication-job-attempt"],
    ["etl-2026-06-11-load", "etl-load"],
    ["etl-20260611t0600-load", "etl-load"],
    ["pi-0cc175b9c0f1b6a8-driver", "pi-driver"],
    ["sync-crdbs-s3-v2-export", "sync-crdbs-s3-v2-export"],
  ])("named %s is %s from run to run", (name, stem) => expect(stemOf(name)).toBe(stem));
});

test("a pod holds what the scheduler reserves for it", () => {
  const asking = (name, cpu, more = {}) =>
    container(name, running(), { resources: { requests: { cpu, memory: "1Gi" } }, ...more });
  const init = [asking("proxy", "100m", { restartPolicy: "Always" }), asking("setup", 2)];
  expect(slim(aPod([asking("a", "250m"), asking("b", "0.25")], { init }))).toMatchObject({
    cpuCores: 2.1,
    memoryBytes: 3 * 2 ** 30,
  });
});

test("a pod holds its extended resources, by request or by limit alone", () => {
  const gpus = (name, resources) => container(name, running(), { resources });
  const containers = [
    gpus("a", { limits: { "nvidia.com/gpu": 3, cpu: 9 } }),
    gpus("b", { requests: { "nvidia.com/gpu": "1" } }),
  ];
  expect(slim(aPod(containers))).toMatchObject({ extendedResources: { "nvidia.com/gpu": 4 }, cpuCores: 0 });
  expect(slim(finished()).extendedResources).toBe(slim(withBadImage()).extendedResources);
});

test.each([
  ["a larger size is not granted yet", "8", "1", "1", 1],
  ["a smaller size is not applied yet", "1", "1", "2", 2],
  ["a larger size is granted", "4", "4", "1", 4],
])("a resized pod holds what its status says while %s", (_, wanted, allocated, applied, cpuCores) => {
  const { spec, status } = container("a", running(), { resources: { requests: { cpu: wanted } } });
  const resized = { ...status, allocatedResources: { cpu: allocated }, resources: { requests: { cpu: applied } } };
  expect(slim(aPod([{ spec, status: resized }])).cpuCores).toBe(cpuCores);
});
