// The objects of one twin. Every run of a container leaves a line in a file on the node.
import { TOLERANT, takingOne, withPriority } from "../scenes/full-node.js";
import { pod, podSpec, SIDECARS, shell, sleeper } from "../scenes/workloads.js";
import { type Exits, MAIN, SECOND, type Workload } from "./generate.js";

export interface Twin {
  /** The pair's, which its objects carry as a name and as the label `pair`. */
  name: string;
  side: "sidecar" | "plain";
  namespace: string;
  /** The node that has room for it if it has neighbours, and the other one. */
  nodes: { same: string; other: string };
  /** No other twin has it. Nothing listens on it. */
  port: number;
  /** Where its runs are counted. */
  folder: string;
  workload: Workload;
}

/** Files in a twin's folder, by which the test lets a container end. */
export const SIGNALS = { main: ".main-may-end", debug: ".debug-may-end" };

/** Setting up a pod's own network would take about half of the node's time. */
const LIGHT = { hostNetwork: true, enableServiceLinks: false };
const MOUNTED = { volumeMounts: [{ name: "runs", mountPath: "/runs" }] };

function resourceOf({ name, side }: Twin): string {
  return `example.com/${name}-${side}`;
}

export function roomOf({ workload }: Twin): number {
  return workload.job?.parallelism ?? 1;
}

export function bystandersOf({ workload: { neighbours }, nodes }: Twin): string[] {
  return neighbours?.waiting === "late" ? neighbours.bystanders.map((where) => nodes[where]) : [];
}

/** What a node must have of the twin's resource, so that the twin fills it. */
export function capacityOn(node: string, twin: Twin): Record<string, number> {
  const count = (node === twin.nodes.same ? roomOf(twin) : 0) + Number(bystandersOf(twin).includes(node));
  return twin.workload.neighbours && count > 0 ? { [resourceOf(twin)]: count } : {};
}

function awaiting(signal: string): string {
  return `until [ -e /runs/${signal} ]; do sleep 0.5; done`;
}

function counted(container: string, exitsByIndex: Exits[], extra: object = {}, first = "true"): object {
  const cases = exitsByIndex.flatMap((exits, index) => exits.map((code, run) => `${index}:${run + 1}) exit ${code};;`));
  const script = [
    first,
    "index=$((JOB_COMPLETION_INDEX))",
    `echo >> /runs/${container}-$index`,
    `case $index:$(wc -l < /runs/${container}-$index) in ${cases.join(" ")} esac`,
  ];
  // Kubernetes would read $( as the start of a variable of its own.
  const escaped = script.join("; ").replaceAll("$", () => "$$");
  return shell(container, escaped, { ...MOUNTED, ...extra });
}

function scheduling({ priority, tolerant }: Workload): object {
  return { ...LIGHT, ...withPriority(priority), ...(tolerant && TOLERANT) };
}

export function manifestOf(twin: Twin): object {
  const { name, side, namespace, folder, port, workload } = twin;
  const { main, second, init, sidecar, restartPolicy, neighbours, hostPort, airflow, job } = workload;
  const needs = {
    ...(neighbours && takingOne(resourceOf(twin))),
    // Two pods with one port could not share the one node that has room.
    ...(hostPort && roomOf(twin) === 1 && { ports: [{ containerPort: port, hostPort: port }] }),
  };
  const containers = [
    counted(MAIN, main, needs, awaiting(SIGNALS.main)),
    ...(second ? [counted(SECOND, [second])] : []),
    ...(side === "sidecar" ? [SIDECARS[sidecar]] : []),
  ];
  const spec = podSpec(containers, {
    ...scheduling(workload),
    initContainers: init && [counted("dump", [init])],
    restartPolicy,
    volumes: [{ name: "runs", hostPath: { path: folder } }],
    terminationGracePeriodSeconds: 2,
  });
  const labels = { pair: name, side, ...(airflow && { kubernetes_pod_operator: "True", dag_id: name }) };
  const metadata = { namespace, name, labels };
  return job
    ? { apiVersion: "batch/v1", kind: "Job", metadata, spec: { ...job, template: { metadata: { labels }, spec } } }
    : { apiVersion: "v1", kind: "Pod", metadata, spec };
}

export function debugContainerOf({ workload }: Twin): object {
  return shell("debugger", workload.debug === "ended" ? "true" : awaiting(SIGNALS.debug), MOUNTED);
}

export function waitingPodOf(twin: Twin): object {
  const { name, side, namespace, workload } = twin;
  const containers = [shell("work", "true", takingOne(resourceOf(twin)))];
  const labels = { pair: name, side, role: "waiting" };
  return pod(namespace, `waiting-${name}`, containers, { labels, spec: scheduling(workload) });
}

export function bystanderOf(twin: Twin, nodeName: string): object {
  const { name, side, namespace } = twin;
  const containers = [sleeper("work", takingOne(resourceOf(twin)))];
  const labels = { pair: name, side, role: "bystander" };
  const spec = { ...LIGHT, ...withPriority("bystander"), nodeName };
  return pod(namespace, `bystander-${nodeName}-${name}`, containers, { labels, spec });
}
