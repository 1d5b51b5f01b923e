// Every version of a run's pods, so that work done twice can be traced to what happened.
import { join } from "node:path";
import { type Cluster, scratchDir, startDaemon } from "../../test/harness/index.js";

const FIELDS = ["resourceVersion", "name", "deletionTimestamp", "finalizers[0]"].map((field) => `.metadata.${field}`);
const LINE = `${[...FIELDS, ".status.phase"].map((path) => `{${path}}`).join("|")}{"\\n"}`;

interface Version {
  revision: string;
  name: string;
  deleted: boolean;
  released: boolean;
  phase: string;
}

export interface PodHistory {
  /** How often a finished pod was given another phase. */
  phasesTakenBack: number;
  /** Each of those and each deletion, in the order in which they happened. */
  incidents: string[];
}

function historyOf(versions: readonly Version[]): PodHistory {
  const history: PodHistory = { phasesTakenBack: 0, incidents: [] };
  const last = new Map<string, Version>();
  for (const version of versions) {
    const { revision, name, phase, deleted, released } = version;
    const before = last.get(name);
    last.set(name, version);
    const note = (what: string): number =>
      history.incidents.push(`revision ${revision}: ${name} ${what}, ${released ? "after" : "before"} its release`);
    if (before && before.phase !== phase && ["Succeeded", "Failed"].includes(before.phase)) {
      history.phasesTakenBack++;
      note(`went from ${before.phase} to ${phase}`);
    }
    if (deleted && !before?.deleted) note(`was deleted while ${phase}`);
  }
  return history;
}

/** Returns a way to stop, which throws if the watch ended early. */
export function recordPods({ address, kubeconfig }: Cluster, namespace: string): () => Promise<PodHistory> {
  const flags = [`--kubeconfig=${kubeconfig}`, `--namespace=${namespace}`, "--watch", `--output=jsonpath=${LINE}`];
  const watch = startDaemon([address.kubectl, "get", "pods", ...flags], join(scratchDir("history"), "pods"));
  return async () => {
    await watch.until("the watch of pods to be running still", () => true);
    await watch.stop();
    const rows = watch.log().trim().split("\n");
    return historyOf(
      rows.map((row) => {
        const [revision = "", name = "", deletedAt, finalizer, phase = ""] = row.split("|");
        return { revision, name, deleted: Boolean(deletedAt), released: !finalizer, phase };
      }),
    );
  };
}
