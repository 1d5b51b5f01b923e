// The baseline: kube-limbo's own store and metrics, fed by the client library's informers.
// usage: stock-informer.ts KUBECONFIG PORT
import { createServer } from "node:http";
import {
  BatchV1Api,
  CoreV1Api,
  KubeConfig,
  type KubernetesObject,
  type ListPromise,
  makeInformer,
} from "@kubernetes/client-node";
import { resolveConfig } from "../../src/config/resolve.js";
import { createMetrics } from "../../src/metrics/exposition.js";
import type { Fields } from "../../src/model/fields.js";
import type { Slim } from "../../src/model/objects.js";
import { slimJob, slimNamespace, slimPod } from "../../src/model/slim.js";
import { OwnerTable } from "../../src/state/owners.js";
import { Store } from "../../src/state/store.js";

const SWEEP_INTERVAL = 200;
const [kubeconfigFile = "", port] = process.argv.slice(2);
const kubeconfig = new KubeConfig();
kubeconfig.loadFromFile(kubeconfigFile);

const scope = { only: undefined, except: [] };
const store = new Store({ config: resolveConfig(), scope, origin: "list", clock: Date.now });
const { render } = createMetrics({
  store,
  owners: new OwnerTable(store),
  status: () => ({
    mode: "disabled",
    enforceNamespaces: undefined,
    pause: undefined,
    budgetRemaining: undefined,
    recent: [],
  }),
  version: "baseline",
});

function follow(slim: (object: Fields) => Slim, path: string, list: ListPromise<KubernetesObject>): Promise<void> {
  const informer = makeInformer(kubeconfig, path, list);
  informer.on("add", (object) => store.feed.apply("ADDED", slim(object as Fields)));
  informer.on("update", (object) => store.feed.apply("MODIFIED", slim(object as Fields)));
  informer.on("delete", (object) => store.feed.apply("DELETED", slim(object as Fields)));
  informer.on("error", (error) => {
    console.error(error);
    process.exit(1);
  });
  return informer.start();
}

createServer(async (request, response) => {
  response.statusCode = store.ready ? 200 : 503;
  response.end(request.url === "/metrics" ? await render() : "");
}).listen(Number(port), "127.0.0.1");

const [core, batch] = [kubeconfig.makeApiClient(CoreV1Api), kubeconfig.makeApiClient(BatchV1Api)];
const fromCache = { resourceVersion: "0" };
await Promise.all([
  follow(slimPod, "/api/v1/pods", () => core.listPodForAllNamespaces(fromCache)),
  follow(slimJob, "/apis/batch/v1/jobs", () => batch.listJobForAllNamespaces(fromCache)),
  follow(slimNamespace, "/api/v1/namespaces", () => core.listNamespace(fromCache)),
]);
store.sweep();
setInterval(() => store.sweep(), SWEEP_INTERVAL);
