import { load } from "js-yaml";
import { describe, expect, test } from "vitest";
import { readBuiltIn } from "../../src/config/built-in.js";
import { resolveConfig } from "../../src/config/resolve.js";
import { validateSettings } from "../../src/config/validate.js";
import { platformOf, valueFrom } from "../../src/detect/platform.js";
import { quitEndpointOf } from "../../src/detect/roles.js";
import { platformFiles, readShipped } from "../../src/files/shipped.js";
import { slimJob, slimPod } from "../../src/model/slim.js";
import { assess } from "../../src/state/assess.js";

const config = resolveConfig();
const CREATED = "2026-06-11T06:00:00Z";
const ENDED = "2026-06-11T08:00:00Z";

/** A container is `name` or `name=image`, a controller `Kind/name`. */
interface Shape {
  name: string;
  controller?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
}

function podOf({ controller, ...metadata }: Shape, containers: string[], exits: Record<string, number>) {
  const [type, name] = controller?.split("/") ?? [];
  const [kind, ...group] = type?.split(".") ?? [];
  const apiVersion = type === "Job" ? "batch/v1" : `${group.join(".") || "example.com"}/v1`;
  const specs = containers.map((each) => each.split("=")).map(([name = "", image = "app:1"]) => ({ name, image }));
  const stateOf = (name: string) =>
    name in exits
      ? { terminated: { exitCode: exits[name], startedAt: CREATED, finishedAt: ENDED } }
      : { running: { startedAt: CREATED } };
  return slimPod({
    metadata: {
      ...metadata,
      namespace: "batch",
      uid: "pod",
      creationTimestamp: CREATED,
      ownerReferences: kind ? [{ apiVersion, kind, name, uid: "owner", controller: true }] : [],
      finalizers: type === "Job" ? ["batch.kubernetes.io/job-tracking"] : [],
    },
    spec: { nodeName: "worker-1", restartPolicy: "Never", containers: specs },
    status: {
      phase: "Running",
      conditions: [{ type: "Ready", status: "True" }],
      containerStatuses: specs.map(({ name }) => ({ name, state: stateOf(name) })),
    },
  });
}

function outcomeOf(pod: ReturnType<typeof slimPod>, minutesAfterEnd = 120, settings = config) {
  const metadata = { name: pod.controller?.name, namespace: "batch", uid: "owner", creationTimestamp: CREATED };
  const job =
    pod.controller?.apiVersion === "batch/v1"
      ? ({ is: "found", job: slimJob({ metadata }) } as const)
      : ({ is: "none" } as const);
  const now = Date.parse(ENDED) + minutesAfterEnd * 60_000;
  const { verdict, plan } = assess({ pod, job, namespace: undefined, siblingStarted: false }, settings, now);
  if (verdict.is !== "finding") return "silent";
  const { reason, owner } = verdict.finding;
  return { reason, owner: `${owner.kind}/${owner.name}`, action: plan?.is === "remedy" ? plan.remedy.action : null };
}

const exitZero = (names: string[]) => Object.fromEntries(names.map((name) => [name.split("=")[0], 0]));

interface Story {
  platform: string;
  pod: Shape;
  mains: string[];
  helpers?: string[];
  sidecars?: string[];
  owner: string;
  runId?: string;
  action: string | null;
  actionOnFailure?: null;
}

const flyteLabels = { "workflow-name": "forecast", "execution-id": "f7c2k9x4m1" };
const UUID = "0197a1c4-52e8-4b7d-9f13-6d0c8e2ab745";
const STORIES: Story[] = [
  {
    platform: "airbyte",
    pod: { name: "replication-job-81-attempt-0", labels: { airbyte: "job-pod", job_id: "81" } },
    mains: ["main"],
    owner: "Airbyte/job-pod",
    runId: "81",
    action: "complete-pod",
  },
  {
    platform: "buildkite",
    pod: {
      name: `buildkite-${UUID}-v8n2k`,
      controller: `Job/buildkite-${UUID}`,
      labels: { "buildkite.com/job-uuid": UUID },
      annotations: { "buildkite.com/pipeline-slug": "shop" },
    },
    mains: ["agent"],
    sidecars: ["container-0", "checkout", "sidecar-0"],
    owner: "BuildkitePipeline/shop",
    runId: UUID,
    action: "complete-pod",
  },
  {
    platform: "drone",
    pod: { name: "drone-k3v8qa1z", labels: { "io.drone": "true", "io.drone.repo.name": "api" } },
    mains: ["p7o2ud5w", "cr9xh4ey"],
    helpers: ["sebl3in8=drone/placeholder:1"],
    owner: "DroneRepo/api",
    action: "complete-pod",
  },
  {
    platform: "keda",
    pod: {
      name: "convert-8kq2w-b5n7d",
      controller: "Job/convert-8kq2w",
      labels: { "scaledjob.keda.sh/name": "convert" },
    },
    mains: ["convert"],
    helpers: ["gke-gcsfuse-sidecar"],
    owner: "ScaledJob/convert",
    action: "complete-pod",
  },
  {
    platform: "kubeflow-training",
    pod: { name: "bert-worker-1", controller: "PyTorchJob/bert" },
    mains: ["pytorch"],
    owner: "PyTorchJob/bert",
    action: "complete-pod",
  },
  {
    platform: "metaflow",
    pod: { name: "t-4f1c9a2e-x7k2p", controller: "Job/t-4f1c9a2e", annotations: { "metaflow/flow_name": "Churn" } },
    mains: ["start"],
    owner: "MetaflowFlow/Churn",
    action: "complete-pod",
  },
  {
    platform: "nextflow",
    pod: { name: "nf-0cc175b9c0f1b6a8", labels: { "nextflow.io/processName": "ALIGN" } },
    mains: ["nf-0cc175b9c0f1b6a8"],
    owner: "NextflowProcess/ALIGN",
    action: "complete-pod",
  },
  {
    platform: "prow",
    pod: { name: UUID, labels: { "created-by-prow": "true", "prow.k8s.io/job": "pull-e2e", "prow.k8s.io/id": UUID } },
    mains: ["server", "client"],
    helpers: ["sidecar"],
    owner: "ProwJob/pull-e2e",
    runId: UUID,
    action: "complete-pod",
  },
  {
    platform: "ray",
    pod: { name: "ranker-worker-b7m3z", controller: "RayCluster/ranker" },
    mains: ["ray-worker"],
    owner: "RayCluster/ranker",
    action: null,
  },
  {
    platform: "volcano",
    pod: { name: "train-worker-0", controller: "Job.batch.volcano.sh/train" },
    mains: ["worker"],
    owner: "Job/train",
    action: "complete-pod",
    actionOnFailure: null,
  },
  {
    platform: "actions-runner",
    pod: {
      name: "linux-x7k2p-runner-9bq4z",
      controller: "EphemeralRunner/linux-x7k2p-runner-9bq4z",
      labels: { "actions.github.com/scale-set-name": "linux" },
    },
    mains: ["runner"],
    sidecars: ["dind"],
    owner: "ActionsRunner/linux",
    action: null,
  },
  {
    platform: "actions-runner",
    pod: { name: "arm-ksw4p-c9nzd", controller: "Runner/arm-ksw4p-c9nzd", labels: { "runner-deployment-name": "arm" } },
    mains: ["runner"],
    sidecars: ["docker"],
    owner: "ActionsRunner/arm",
    action: null,
  },
  {
    platform: "actions-runner",
    pod: { name: "gpu-ksw4p-0", controller: "StatefulSet/gpu-ksw4p", labels: { "runnerset-name": "gpu" } },
    mains: ["runner"],
    sidecars: ["docker"],
    owner: "ActionsRunner/gpu",
    action: null,
  },
  {
    platform: "airflow",
    pod: {
      name: "sales-extract-5f1c9a2e",
      labels: { kubernetes_executor: "True", dag_id: "sales", run_id: "manual__2026-06-11T0600000000-da4d1ce7b" },
      annotations: { run_id: "manual__2026-06-11T06:00:00+00:00" },
    },
    mains: ["base"],
    owner: "AirflowDag/sales",
    runId: "manual__2026-06-11T06:00:00+00:00",
    action: "complete-pod",
  },
  {
    platform: "airflow",
    pod: { name: "train-k3x9w1zd", labels: { kubernetes_pod_operator: "True", dag_id: "leads", run_id: "nightly" } },
    mains: ["base"],
    helpers: ["airflow-xcom-sidecar"],
    owner: "AirflowDag/leads",
    runId: "nightly",
    action: "complete-pod",
  },
  {
    platform: "airflow-spark",
    pod: {
      name: "rollup-aqiwmeor-driver",
      controller: "SparkApplication/rollup-aqiwmeor",
      labels: { spark_kubernetes_operator: "True", dag_id: "sales", "spark-role": "driver" },
    },
    mains: ["spark-kubernetes-driver"],
    owner: "AirflowDag/sales",
    action: "complete-pod",
  },
  {
    platform: "argo",
    pod: {
      name: "export-1781157600-3071988254",
      controller: "Workflow/export-1781157600",
      labels: { "workflows.argoproj.io/workflow": "export-1781157600" },
    },
    mains: ["main"],
    helpers: ["wait", "supervisor", "artifact-plugin-s3"],
    owner: "Workflow/export",
    runId: "export-1781157600",
    action: "complete-pod",
  },
  {
    platform: "argo",
    pod: {
      name: "churn-7kq2m-system-container-impl-1420457781",
      controller: "Workflow/churn-7kq2m",
      labels: { "workflows.argoproj.io/workflow": "churn-7kq2m", "pipeline/runid": "kubeflow-run" },
    },
    mains: ["main"],
    helpers: ["wait"],
    owner: "Workflow/churn",
    runId: "kubeflow-run",
    action: "complete-pod",
  },
  {
    platform: "awx",
    pod: { name: "automation-job-5120-m2c7r", labels: { "ansible-awx": "7ce6af08", "ansible-awx-job-id": "5120" } },
    mains: ["worker"],
    sidecars: ["authenticator"],
    owner: "AWX/automation-job",
    runId: "5120",
    action: "delete-pod",
  },
  {
    platform: "awx",
    pod: { name: "automation-job-5121-64z2g" },
    mains: ["worker"],
    owner: "AWX/automation-job",
    action: "delete-pod",
  },
  {
    platform: "dagster",
    pod: {
      name: "dagster-step-0cc175b9c0f1b6a8-x7k2p",
      controller: "Job/dagster-step-0cc175b9c0f1b6a8",
      labels: { "dagster/job": "ingest", "dagster/run-id": "c534b038" },
    },
    mains: ["dagster"],
    owner: "DagsterJob/ingest",
    runId: "c534b038",
    action: "complete-pod",
  },
  {
    platform: "flyte",
    pod: {
      name: "f7c2k9x4m1-n2-0",
      controller: "flyteworkflow/f7c2k9x4m1",
      labels: flyteLabels,
      annotations: { primary_container_name: "primary" },
    },
    mains: ["primary"],
    helpers: ["flyte-copilot-uploader"],
    owner: "FlyteWorkflow/forecast",
    runId: "f7c2k9x4m1",
    action: "complete-pod",
  },
  {
    platform: "flyte-raw",
    actionOnFailure: null,
    pod: { name: "f7c2k9x4m1-n3-0", controller: "flyteworkflow/f7c2k9x4m1", labels: flyteLabels },
    mains: ["f7c2k9x4m1-n3-0"],
    helpers: ["flyte-copilot-sidecar", "acme-uploader"],
    owner: "FlyteWorkflow/forecast",
    runId: "f7c2k9x4m1",
    action: "complete-pod",
  },
  {
    platform: "flyte-spark",
    pod: {
      name: "f7c2k9x4m1-n4-0-driver",
      controller: "SparkApplication/f7c2k9x4m1-n4-0",
      labels: { ...flyteLabels, "spark-role": "driver" },
    },
    mains: ["spark-kubernetes-driver"],
    owner: "FlyteWorkflow/forecast",
    runId: "f7c2k9x4m1",
    action: "complete-pod",
  },
  {
    platform: "gitlab-runner",
    pod: {
      name: "runner-3lj4ihzt1-project-69-concurrent-0-shpvdimu",
      labels: { "manager.runner.gitlab.com/name": "gitlab-runner-5fd7489954-jx682" },
      annotations: { "job.runner.gitlab.com/id": "9838" },
    },
    mains: ["build"],
    helpers: ["helper"],
    sidecars: ["svc-0", "svc-1"],
    owner: "GitLabRunner/gitlab-runner",
    runId: "9838",
    action: "complete-pod",
  },
  {
    platform: "jenkins",
    pod: {
      name: "shop-main-412-h7d2k-x9m4t-3bq6z",
      labels: { jenkins: "slave" },
      annotations: { runUrl: "job/shop/job/main/412/" },
    },
    mains: ["jnlp"],
    sidecars: ["maven", "kaniko"],
    owner: "None/shop-main",
    runId: "job/shop/job/main/412/",
    action: "complete-pod",
  },
  {
    platform: "kubeflow-katib",
    pod: {
      name: "tune-vqhzlmaw-x7k2p",
      controller: "Job/tune-vqhzlmaw",
      labels: { "katib.kubeflow.org/experiment": "tune", "katib.kubeflow.org/trial": "tune-vqhzlmaw" },
    },
    mains: ["training-container"],
    helpers: ["metrics-logger-and-collector", "metrics-collector"],
    owner: "KatibExperiment/tune",
    runId: "tune-vqhzlmaw",
    action: "complete-pod",
  },
  {
    platform: "prefect",
    pod: {
      name: "amber-otter-x7k2p-9bq4z",
      controller: "Job/amber-otter-x7k2p",
      labels: { "prefect.io/deployment-name": "hourly", "prefect.io/flow-run-id": "efb852ce" },
    },
    mains: ["prefect-job"],
    owner: "PrefectDeployment/hourly",
    runId: "efb852ce",
    action: "complete-pod",
  },
  {
    platform: "prefect-flow",
    pod: {
      name: "quiet-heron-x7k2p-9bq4z",
      controller: "Job/quiet-heron-x7k2p",
      labels: { "prefect.io/flow-name": "backfill", "prefect.io/flow-run-id": "72df9d02" },
    },
    mains: ["prefect-job"],
    owner: "PrefectFlow/backfill",
    runId: "72df9d02",
    action: "complete-pod",
  },
  {
    platform: "spark",
    pod: {
      name: "rollup-1781157600000000000-driver",
      controller: "SparkApplication/rollup-1781157600000000000",
      labels: {
        "spark-role": "driver",
        "spark-app-selector": "spark-0cc175b9",
        "sparkoperator.k8s.io/app-name": "rollup-1781157600000000000",
        "sparkoperator.k8s.io/scheduled-app-name": "rollup",
      },
    },
    mains: ["spark-kubernetes-driver"],
    owner: "SparkApplication/rollup",
    runId: "spark-0cc175b9",
    action: "complete-pod",
  },
  {
    platform: "spark",
    pod: {
      name: "rollup-exec-3",
      controller: "Pod/rollup-driver",
      labels: { "spark-role": "executor", "sparkoperator.k8s.io/app-name": "rollup" },
    },
    mains: ["spark-kubernetes-executor"],
    owner: "SparkApplication/rollup",
    action: "complete-pod",
  },
  {
    platform: "spark",
    pod: { name: "pi-0cc175b9c0f1b6a8-driver", labels: { "spark-role": "driver", "spark-app-name": "pi" } },
    mains: ["spark-kubernetes-driver"],
    owner: "SparkApplication/pi",
    action: "complete-pod",
  },
  {
    platform: "tekton-pipeline",
    pod: {
      name: "release-b6w2n-build-pod",
      controller: "TaskRun/release-b6w2n-build",
      labels: {
        "tekton.dev/pipeline": "release-b6w2n",
        "tekton.dev/pipelineRun": "release-b6w2n",
        "tekton.dev/task": "build",
        "tekton.dev/taskRun": "release-b6w2n-build",
      },
    },
    mains: ["step-clone", "step-compile", "step-push"],
    helpers: ["sidecar-tekton-log-results"],
    owner: "TektonPipeline/release",
    runId: "release-b6w2n",
    action: "complete-pod",
  },
  {
    platform: "tekton-task",
    pod: {
      name: "adhoc-b6w2n-pod",
      controller: "TaskRun/adhoc-b6w2n",
      labels: { "tekton.dev/task": "lint", "tekton.dev/taskRun": "adhoc-b6w2n" },
    },
    mains: ["step-fetch", "step-lint"],
    helpers: ["sidecar-tekton-log-results"],
    owner: "TektonTask/lint",
    runId: "adhoc-b6w2n",
    action: "complete-pod",
  },
];

describe("the built-in files", () => {
  test.each(platformFiles())("%s is a configuration that a user could have written", (name) => {
    const document = load(readShipped(name));
    expect(validateSettings(document)).toEqual(document);
  });

  test("every platform has a name of its own and a story here", () => {
    const names = readBuiltIn().platforms.map(({ name }) => name);
    // These name no main. surroundings.test.ts has their stories.
    const elsewhere = ["flux", "node-debugger", "velero"];
    expect(names.sort()).toEqual([...new Set(STORIES.map(({ platform }) => platform)), ...elsewhere].sort());
  });
});

describe.each(STORIES)("$platform: $pod.name", (story) => {
  const { mains, helpers = [], sidecars = [], owner, action, actionOnFailure = action } = story;
  // The mains come last, so that no result can rest on the first container being the main.
  const podWith = (exits: Record<string, number>) =>
    podOf(story.pod, ["istio-proxy", ...sidecars, ...helpers, ...mains], exits);

  test("is recognised, with its run", () => {
    const pod = podWith({});
    const platform = platformOf(pod, config);
    expect(platform?.name).toBe(story.platform);
    expect(valueFrom(pod, platform?.runId ?? [])).toBe(story.runId);
  });

  test("is silent while its last main works, whatever else has ended", () => {
    expect(outcomeOf(podWith({}))).toBe("silent");
    expect(outcomeOf(podWith(exitZero([...sidecars, ...helpers, ...mains.slice(0, -1)])))).toBe("silent");
  });

  test("is a finding with the mains' result once only sidecars are left", () => {
    const done = exitZero([...mains, ...helpers]);
    expect(outcomeOf(podWith(done), 6)).toEqual({ reason: "Succeeded", owner, action });
    expect(outcomeOf(podWith({ ...done, [mains[0] ?? ""]: 1 }), 6)).toEqual({
      reason: "Failed",
      owner,
      action: actionOnFailure,
    });
  });

  test.each(helpers)("gives %s an hour, and never stops it", (helper) => {
    const pod = podWith(exitZero([...mains, ...helpers.filter((other) => other !== helper)]));
    expect(outcomeOf(pod, 59)).toBe("silent");
    expect(outcomeOf(pod, 61)).toEqual({ reason: "Unconfirmed", owner, action: null });
  });
});

describe("where a platform's rules end", () => {
  test("a Job named like AWX's pods is completed, not deleted", () => {
    const shape = { name: "automation-job-x7k2p", controller: "Job/automation-job" };
    const outcome = outcomeOf(podOf(shape, ["worker", "istio-proxy"], { worker: 0 }));
    expect(outcome).toEqual({ reason: "Succeeded", owner: "Job/automation-job", action: "complete-pod" });
  });

  test("an AWX pod may wait two hours for a node", () => {
    const pod = slimPod({
      metadata: { name: "automation-job-5120-m2c7r", namespace: "batch", uid: "pod", creationTimestamp: ENDED },
      spec: { restartPolicy: "Never", containers: [{ name: "worker", image: "awx-ee:24" }] },
      status: { phase: "Pending" },
    });
    expect(outcomeOf(pod, 119)).toBe("silent");
    expect(outcomeOf(pod, 121)).toEqual({ reason: "Unschedulable", owner: "AWX/automation-job", action: null });
  });

  test("a Jenkins pod whose agent is not called jnlp is judged as any pod, so its agent is no sidecar", () => {
    const pod = podOf({ name: "shop-412", labels: { jenkins: "slave" } }, ["setup", "agent"], { setup: 0 });
    expect(outcomeOf(pod)).toEqual({ reason: "Unconfirmed", owner: "None/shop", action: null });
    const withoutEntry = podOf({ name: "shop-412" }, ["setup", "agent"], { setup: 0 });
    expect(outcomeOf(pod)).toEqual(outcomeOf(withoutEntry));
  });

  test("a pod named like AWX's but without its worker is completed, not deleted", () => {
    const pod = podOf({ name: "automation-job-7" }, ["report", "istio-proxy"], { report: 0 });
    expect(outcomeOf(pod)).toEqual({ reason: "Succeeded", owner: "AWX/automation-job", action: "complete-pod" });
  });

  test("an Argo container set has no main, and keeps Argo's owner and helper", () => {
    const shape = { name: "set-7kq2m-1", labels: { "workflows.argoproj.io/workflow": "set-7kq2m" } };
    const outcomeAfter = (exits) => outcomeOf(podOf(shape, ["wait", "a", "b", "istio-proxy"], exits));
    expect(outcomeAfter({ a: 0, b: 0 })).toEqual({ reason: "Unconfirmed", owner: "Workflow/set", action: null });
    expect(outcomeAfter({ a: 0, b: 1, wait: 0 })).toMatchObject({ reason: "Failed" });
  });

  test("a Buildkite build fails with any of its containers, and not with a sidecar", () => {
    const shape = { name: "buildkite-x7k2p", labels: { "buildkite.com/job-uuid": "1" } };
    const containers = ["tests", "agent", "checkout", "vault-agent", "istio-proxy"];
    const reasonAfter = (exits) => outcomeOf(podOf(shape, containers, { agent: 0, ...exits })).reason;
    expect([{ checkout: 1 }, { tests: 1 }, { "vault-agent": 1 }].map(reasonAfter)).toEqual([
      "Failed",
      "Failed",
      "Succeeded",
    ]);
  });

  test.each([
    ["Workflow/w", { "workflows.argoproj.io/workflow": "w" }, "always"],
    ["TaskRun/t", { "tekton.dev/taskRun": "t" }, "always"],
    ["SparkApplication/s", { "spark-role": "driver" }, "always"],
    ["Pod/driver", { "spark-role": "executor" }, "always"],
    ["flyteworkflow/f", flyteLabels, "on success"],
    ["TFJob/t", {}, "always"],
    ["Job.batch.volcano.sh/v", {}, "on success"],
    ["Job.other.example.com/v", {}, "never"],
    ["Pod/driver", {}, "never"],
    ["Custom/c", { "workflows.argoproj.io/workflow": "w" }, "never"],
  ])("under %s with %j, completing is safe: %s", (controller, labels, when) => {
    const pod = podOf({ name: "task", controller, labels }, ["work"], {});
    const entry = platformOf(pod, config)?.completeUnder.find(({ kind }) => kind === pod.controller?.kind);
    expect(entry ? (entry.onlySucceeded ? "on success" : "always") : "never").toBe(when);
  });

  test.each([
    [{ "workflows.argoproj.io/workflow": "w", "workflows.argoproj.io/completed": "true" }, true],
    [{ "workflows.argoproj.io/workflow": "w", "workflows.argoproj.io/completed": "false" }, false],
    [{ "workflows.argoproj.io/workflow": "w" }, false],
    [{ "tekton.dev/taskRun": "t" }, false],
    [{ "spark-role": "driver" }, true],
  ])("a finished pod with %j has been read: %s", (labels, read) => {
    const pod = podOf({ name: "task", labels }, ["work"], { work: 0 });
    expect(platformOf(pod, config)?.hasRead(pod)).toBe(read);
  });

  test.each(["dind", "docker", "svc-0", "authenticator", "envoy", "fluentd", "sidecar", "container-0"])(
    "%s is no sidecar outside its platform",
    (name) => {
      const outcome = outcomeOf(podOf({ name: "report" }, ["work", name], { work: 0 }));
      expect(outcome).toMatchObject({ reason: "Unconfirmed", action: null });
    },
  );

  test("a Tekton Task's own sidecar is unconfirmed until the configuration names it", () => {
    const shape = { name: "lint-b6w2n-pod", labels: { "tekton.dev/taskRun": "lint-b6w2n" } };
    const pod = podOf(shape, ["step-lint", "sidecar-db"], { "step-lint": 0 });
    const told = resolveConfig({ platforms: [{ name: "tekton-task", sidecars: [{ name: "sidecar-*" }] }] });
    expect(outcomeOf(pod)).toEqual({ reason: "Unconfirmed", owner: "TektonTask/lint", action: null });
    expect(outcomeOf(pod, 6, told)).toMatchObject({ reason: "Succeeded" });
  });

  test("a pod that Kueue has admitted stays its own platform's", () => {
    const labels = { "kueue.x-k8s.io/managed": "true", "spark-role": "driver" };
    expect(platformOf(podOf({ name: "pi-driver", labels }, ["spark-kubernetes-driver"], {}), config)?.name).toBe(
      "spark",
    );
  });
});

describe("sidecars", () => {
  const job = { name: "migrate-x7k2p", controller: "Job/migrate" };

  test.each([
    ["istio-proxy", ":15020/quitquitquit"],
    ["linkerd-proxy", ":4191/shutdown"],
    ["vault-agent", ":8200/agent/v1/quit"],
    ["daprd", ":3500/v1.0/shutdown"],
    ["consul-dataplane", ":20600/graceful_shutdown"],
    ["kuma-sidecar", undefined],
    ["azwi-proxy", undefined],
    ["opentelemetry-auto-instrumentation", undefined],
    ["otc-container", undefined],
    ["jaeger-agent=jaegertracing/jaeger-agent:1.57", undefined],
    ["envoy=public.ecr.aws/appmesh/aws-appmesh-envoy:v1.29.6.0-prod", undefined],
    ["xray-daemon=public.ecr.aws/xray/aws-xray-daemon", undefined],
    ["db=gcr.io/alloydb-connectors/alloydb-auth-proxy:1.14.1", ":9091/quitquitquit"],
    ["cloud-sql-proxy", ":9091/quitquitquit"],
    ["db=gcr.io/cloud-sql-connectors/cloud-sql-proxy:2.14.1-alpine", ":9091/quitquitquit"],
    ["db=gcr.io/cloud-sql-connectors/cloud-sql-proxy@sha256:fb8c27f9", ":9091/quitquitquit"],
    ["db=mirror.example.com/cloud-sql-proxy", ":9091/quitquitquit"],
    ["db=gcr.io/cloudsql-docker/gce-proxy:1.33.2", undefined],
    ["secrets=cyberark/conjur-authn-k8s-client:0.25.0", undefined],
    ["secrets=cyberark/conjur-kubernetes-authenticator:0.19.0", undefined],
    ["secrets=registry.example.com/cyberark/conjur-openshift-authenticator:0.25.0", undefined],
  ])("%s holds a Job's pod only once the work is done", (sidecar, endpoint) => {
    expect(outcomeOf(podOf(job, [sidecar, "work"], {}))).toBe("silent");
    const pod = podOf(job, [sidecar, "work"], { work: 0 });
    expect(outcomeOf(pod, 6)).toEqual({ reason: "Succeeded", owner: "Job/migrate", action: "complete-pod" });
    const quit = pod.containers[0] && quitEndpointOf(pod.containers[0], pod, config);
    expect(quit && `:${quit.port}${quit.path}`).toBe(endpoint);
  });

  test.each([
    "hashicorp/vault:1.17.2",
    "registry.example.com/conjur-authn-k8s-client-tests:1",
    "gcr.io/cloudsql-docker/gce-proxy-backup:1",
    "docker.io/istio/proxyv2:1.22.3",
    "registry.example.com/migrate-with-cloud-sql-proxy:3",
    "registry.example.com/cloud-sql-proxy/backup:3",
    "registry.example.com/backup:cloud-sql-proxy",
  ])("a container that runs %s may be the work, and is never stopped", (image) => {
    const outcome = outcomeOf(podOf(job, ["prepare", `work=${image}`], { prepare: 0 }));
    expect(outcome).toMatchObject({ reason: "Unconfirmed", action: null });
  });
});
