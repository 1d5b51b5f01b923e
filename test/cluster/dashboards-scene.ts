import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { ruleGroups } from "../../tools/rules/groups.js";
import {
  BUSYBOX_IMAGE,
  createNamespace,
  type Exporter,
  makeFinalizerOrphan,
  type Prometheus,
  scratchFile,
  sharedCluster,
  startExporter,
  startPrometheus,
  UNPULLABLE_IMAGE,
  waitFor,
} from "../harness/index.js";
import { metricsWith } from "../metrics.js";

export interface Scene {
  /** The real namespaces, by their part in the scene. */
  namespaces: Record<"busy" | "healthy" | "cleaned" | "blocked", string>;
  replicas: Exporter[];
  prometheus: Prometheus;
}

const RULES = ruleGroups({
  interval: "1s",
  warningFor: "1s",
  nodeHeldFor: "1s",
  climbingPods: 3,
  climbingSettle: "3s",
  climbingFor: "1s",
  climbingRemediationSeconds: 1,
});

function container(name: string, command: string[], more: object = {}) {
  return { name, image: BUSYBOX_IMAGE, command, resources: { requests: { cpu: "5m", memory: "8Mi" } }, ...more };
}

function pod(namespace: string, name: string, labels: object, containers: object[], restartPolicy = "Never") {
  const spec = { restartPolicy, terminationGracePeriodSeconds: 1, containers };
  return { apiVersion: "v1", kind: "Pod", metadata: { namespace, name, labels }, spec };
}

const FOR_EVER = ["sleep", "3600"];

function awxPod(namespace: string, name: string) {
  const containers = [container("worker", ["true"]), container("istio-proxy", FOR_EVER)];
  return pod(namespace, name, { "ansible-awx": "test" }, containers);
}

function trouble(namespace: string) {
  const refused = { restartPolicy: "Never", serviceAccountName: "missing", containers: [container("main", ["true"])] };
  return [
    awxPod(namespace, "automation-job-1-bcdfg"),
    awxPod(namespace, "automation-job-2-bcdfg"),
    pod(namespace, "task", { kubernetes_executor: "True", dag_id: "etl.v2" }, [
      container("base", ["true"], { image: UNPULLABLE_IMAGE }),
    ]),
    pod(namespace, "web", {}, [container("web", FOR_EVER, { readinessProbe: { tcpSocket: { port: 1 } } })], "Always"),
    {
      apiVersion: "batch/v1",
      kind: "Job",
      metadata: { namespace, name: "report" },
      spec: { template: { spec: refused } },
    },
  ];
}

/** A working exporter removes an expired hold at once, so its series come from the exporter's code with a set status. */
async function serveExpiredHold(onEnd: (stop: () => Promise<unknown>) => void): Promise<string> {
  const { render } = metricsWith({ heldNodes: [{ name: "node-1", expiresAt: Date.now() }] });
  const server = createServer(async (_request, response) => {
    const lines = String(await render()).match(/^limbo_(held_nodes|node_hold_).*\n/gm);
    response.setHeader("Content-Type", "text/plain").end(lines?.join(""));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onEnd(async () => server.close());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/**
 * Two replicas, labelled as the cluster `eu`, watch: `busy`, with two AWX pods, a bad image, an unready pod and a Job
 * with no pods; `blocked`, with a finalizer orphan; `cleaned`, whose one AWX pod is remediated; and `healthy`.
 */
export async function stage(onEnd: (stop: () => Promise<unknown>) => void): Promise<Scene> {
  const cluster = sharedCluster();
  const [busy, healthy, cleaned, orphan] = await Promise.all([
    createNamespace(cluster, "dash-busy", { labels: { team: "automation" } }),
    createNamespace(cluster, "dash-healthy"),
    createNamespace(cluster, "dash-cleaned"),
    makeFinalizerOrphan(cluster),
  ]);
  const namespaces = { busy, healthy, cleaned, blocked: orphan.namespace };
  onEnd(() => cluster.kubectl(["delete", "namespace", busy, healthy, cleaned, "--wait=false"]));

  const config = {
    grace: { stuck: "1s", "main-terminated": "1s", "pending-timeout": "1s", "finalizer-orphan": "0s" },
    remediation: { mode: "enforce", enforceNamespaces: [cleaned], stateNamespace: healthy },
  };
  const start = async () => {
    const args = ["--namespaces", Object.values(namespaces).join(",")];
    const replica = await startExporter({ kubeconfig: cluster.kubeconfig, config, args });
    onEnd(() => replica.stop());
    return replica;
  };
  const [first, second] = await Promise.all([start(), start()]);
  const prometheus = await startPrometheus({
    targets: [first.url, second.url, await serveExpiredHold(onEnd)].map((target) => ({
      target,
      labels: { cluster: "eu" },
    })),
    ruleFiles: [scratchFile("rules.yml", { groups: RULES })],
  });
  onEnd(prometheus.stop);
  const until = (expr: string) => waitFor(expr, async () => (await prometheus.query(expr)).length > 0, 150_000);

  await until(`namespace:limbo_orphans:growth{namespace="${busy}"} == 0`);
  await cluster.apply(...trouble(busy), awxPod(cleaned, "automation-job-3-bcdfg"));
  await until(`count(limbo_remediable_pods{namespace="${cleaned}"}) == 2`);
  await first.sendAlert({
    condition: "main-terminated",
    namespace: cleaned,
    owner_kind: "AWX",
    owner_name: "automation-job",
  });
  await until(`limbo_remediations_total{outcome="done"} == 1`);
  return { namespaces, replicas: [first, second], prometheus };
}
