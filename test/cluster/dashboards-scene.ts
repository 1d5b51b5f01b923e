import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { load } from "js-yaml";
import { ruleGroups } from "../../tools/rules/groups.js";
import { alertmanagerFile } from "../../tools/rules/routing.js";
import {
  type Alertmanager,
  type ApiObject,
  BUSYBOX_IMAGE,
  type Cluster,
  createNamespace,
  type Exporter,
  type Labels,
  makeFinalizerOrphan,
  type Prometheus,
  scratchFile,
  sharedCluster,
  startAlertmanager,
  startExporter,
  startPrometheus,
  UNPULLABLE_IMAGE,
  waitFor,
} from "../harness/index.js";
import { metricsWith } from "../metrics.js";

export interface Scene {
  /** The real namespaces, by their part in the scene. */
  namespaces: Record<"busy" | "healthy" | "cleaned" | "blocked" | "held", string>;
  replicas: Exporter[];
  prometheus: Prometheus;
  /** What Alertmanager has sent so far. */
  deliveries: { receiver: string; labels: Labels; annotations: Labels }[];
}

type OnEnd = (stop: () => Promise<unknown>) => void;

export const GPU = "example.com/dashboard-gpu";

const RULES = ruleGroups({
  interval: "1s",
  warningFor: "1s",
  leftoverPods: 1,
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
  const resources = { requests: { cpu: "5m", memory: "8Mi" }, limits: { [GPU]: "2" } };
  const containers = [container("worker", ["true"], { resources }), container("istio-proxy", FOR_EVER)];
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
    pod(namespace, "ended", {}, [container("main", ["true"])]),
    {
      apiVersion: "batch/v1",
      kind: "Job",
      metadata: { namespace, name: "report" },
      spec: { template: { spec: refused } },
    },
  ];
}

async function serve(onEnd: OnEnd, listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onEnd(async () => server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** A working exporter removes an expired hold at once, so its series come from the exporter's code with a set status. */
function serveExpiredHold(onEnd: OnEnd): Promise<string> {
  const { render } = metricsWith({ heldNodes: [{ name: "node-1", expiresAt: Date.now() }] });
  return serve(onEnd, async (_request, response) => {
    const lines = String(await render()).match(/^limbo_(held_nodes|node_hold_).*\n/gm);
    response.setHeader("Content-Type", "text/plain").end(lines?.join(""));
  });
}

/** An Alertmanager with kube-limbo's route, and then the manual's route by team. Every receiver only takes notes. */
async function routeByTeam(onEnd: OnEnd, deliveries: Scene["deliveries"]): Promise<Alertmanager> {
  const url = await serve(onEnd, async (request, response) => {
    const { receiver, alerts } = (await json(request)) as ApiObject;
    deliveries.push(...alerts.map((alert: ApiObject) => ({ receiver, ...alert })));
    response.end();
  });
  const [, documented = ""] = /### By team.*?```yaml\n(.*?)```/s.exec(readFileSync("docs/alerts.md", "utf8")) ?? [];
  const { route } = alertmanagerFile({}, { groupWait: "0s", groupInterval: "1s", repeatInterval: "1h" }) as ApiObject;
  const routes = [...route.routes, ...(load(documented) as object[])];
  const alertmanager = await startAlertmanager({
    config: {
      route: { ...route, group_wait: "0s", group_interval: "1s", routes },
      receivers: ["on-call", "kube-limbo", "automation"].map((name) => ({
        name,
        webhook_configs: [{ url, send_resolved: false }],
      })),
    },
  });
  onEnd(alertmanager.stop);
  return alertmanager;
}

/** A namespace that stays Terminating, because nothing removes its claim's finalizer. */
async function holdNamespace(onEnd: OnEnd, cluster: Cluster): Promise<string> {
  const namespace = await createNamespace(cluster, "dash-held");
  const metadata = { namespace, name: "held", finalizers: ["example.com/held"] };
  const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Mi" } } };
  await cluster.apply({ apiVersion: "v1", kind: "PersistentVolumeClaim", metadata, spec });
  await cluster.kubectl(["delete", "namespace", namespace, "--wait=false"]);
  const release = '--patch={"metadata":{"finalizers":null}}';
  onEnd(() => cluster.kubectl(["patch", "pvc", "held", `--namespace=${namespace}`, "--type=merge", release]));
  return namespace;
}

async function offerGpus(cluster: Cluster): Promise<void> {
  const [node] = (await cluster.kubectl(["get", "nodes", "--output=name"])).trim().split("\n");
  const patch = JSON.stringify({ status: { capacity: { [GPU]: "100" }, allocatable: { [GPU]: "100" } } });
  await cluster.kubectl(["patch", node ?? "", "--subresource=status", "--type=merge", `--patch=${patch}`]);
}

/**
 * Two replicas, labelled as the cluster `eu`, watch: `busy`, with two AWX pods, a bad image, an unready pod, a finished
 * pod and a Job with no pods, in dry run; `blocked`, with a finalizer orphan; `held`, which cannot finish deleting;
 * `cleaned`, whose one AWX pod is remediated; and `healthy`.
 */
export async function stage(onEnd: OnEnd): Promise<Scene> {
  const cluster = sharedCluster();
  const [busy, healthy, cleaned, orphan, held] = await Promise.all([
    createNamespace(cluster, "dash-busy", { labels: { team: "automation" } }),
    createNamespace(cluster, "dash-healthy"),
    createNamespace(cluster, "dash-cleaned", { labels: { team: "data" } }),
    makeFinalizerOrphan(cluster),
    holdNamespace(onEnd, cluster),
    offerGpus(cluster),
  ]);
  const namespaces = { busy, healthy, cleaned, blocked: orphan.namespace, held };
  onEnd(() => cluster.kubectl(["delete", "namespace", busy, healthy, cleaned, "--wait=false"]));

  const config = {
    grace: { stuck: "1s", "main-terminated": "1s", "pending-timeout": "1s", "finalizer-orphan": "0s", finished: "1s" },
    remediation: { mode: "enforce", enforceNamespaces: [cleaned], stateNamespace: healthy },
  };
  const start = async () => {
    const args = ["--namespaces", Object.values(namespaces).join(",")];
    const replica = await startExporter({ kubeconfig: cluster.kubeconfig, config, args });
    onEnd(() => replica.stop());
    return replica;
  };
  const [first, second] = await Promise.all([start(), start()]);
  const deliveries: Scene["deliveries"] = [];
  const prometheus = await startPrometheus({
    alertmanager: await routeByTeam(onEnd, deliveries),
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
  const awx = { condition: "main-terminated", owner_kind: "AWX", owner_name: "automation-job" };
  await until(`count(limbo_remediable_pods{namespace="${cleaned}"}) == 2`);
  await until(`sum(limbo_remediable_pods{namespace="${busy}", owner_kind="AWX"}) == 4`);
  await first.sendAlert({ ...awx, namespace: cleaned }, { ...awx, namespace: busy });
  await until(`limbo_remediations_total{outcome="done"} == 1`);
  return { namespaces, replicas: [first, second], prometheus, deliveries };
}
