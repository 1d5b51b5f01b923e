// The objects of one twin. Every run of a container leaves a line in a file on the node.
import { takingOne } from "../scenes/full-node.js";
import { pod, podSpec, SIDECARS, shell } from "../scenes/workloads.js";
import { type Exits, MAIN, SECOND, type Workload } from "./generate.js";

export interface Twin {
  /** The pair's, which its objects carry as a name and as the label `pair`. */
  name: string;
  side: "sidecar" | "plain";
  namespace: string;
  /** Where its runs are counted. */
  folder: string;
  workload: Workload;
}

/** Setting up a pod's own network would take about half of the node's time. */
const LIGHT = { hostNetwork: true, enableServiceLinks: false };

export function resourceOf({ name, side }: Twin): string {
  return `example.com/${name}-${side}`;
}

function counted(container: string, exitsByIndex: Exits[], extra: object = {}): object {
  const cases = exitsByIndex.flatMap((exits, index) => exits.map((code, run) => `${index}:${run + 1}) exit ${code};;`));
  const script = [
    "index=$((JOB_COMPLETION_INDEX))",
    `echo >> /runs/${container}-$index`,
    `case $index:$(wc -l < /runs/${container}-$index) in ${cases.join(" ")} esac`,
  ];
  // Kubernetes would read $( as the start of a variable of its own.
  const escaped = script.join("; ").replaceAll("$", () => "$$");
  return shell(container, escaped, { volumeMounts: [{ name: "runs", mountPath: "/runs" }], ...extra });
}

export function manifestOf(twin: Twin): object {
  const { name, side, namespace, folder, workload } = twin;
  const { main, second, sidecar, restartPolicy, queue, airflow, job } = workload;
  const containers = [
    counted(MAIN, main, queue ? takingOne(resourceOf(twin)) : {}),
    ...(second ? [counted(SECOND, [second])] : []),
    ...(side === "sidecar" ? [SIDECARS[sidecar]] : []),
  ];
  const volumes = [{ name: "runs", hostPath: { path: folder } }];
  const spec = podSpec(containers, { ...LIGHT, restartPolicy, volumes, terminationGracePeriodSeconds: 2 });
  const labels = { pair: name, side, ...(airflow && { kubernetes_pod_operator: "True", dag_id: name }) };
  const metadata = { namespace, name, labels };
  return job
    ? { apiVersion: "batch/v1", kind: "Job", metadata, spec: { ...job, template: { metadata: { labels }, spec } } }
    : { apiVersion: "v1", kind: "Pod", metadata, spec };
}

export function waitingPodOf(twin: Twin, namespace: string): object {
  const { name, side } = twin;
  const containers = [shell("work", "true", takingOne(resourceOf(twin)))];
  return pod(namespace, `${name}-${side}`, containers, { labels: { pair: name, side }, spec: LIGHT });
}
