import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import type { Cluster } from "../cluster/cluster.js";
import { createEvent } from "../cluster/writes.js";
import { formatTimestamp } from "../model/time.js";
import type { Proposal } from "./guards.js";

const COMPONENT = "kube-limbo";
/** The API allows 1,024 bytes, and a character can take three. */
const LONGEST_NOTE = 340;

/** Tells `kubectl get events` of an action. */
export async function recordEvent(cluster: Cluster, { finding, remedy }: Proposal): Promise<void> {
  const { namespace, name, uid } = finding.object;
  const about = { apiVersion: "v1", kind: "Pod", namespace, name, uid };
  const metadata = { name: `${COMPONENT}.${randomBytes(8).toString("hex")}` };
  const note = `${remedy.action} for ${finding.condition}/${finding.reason}: ${finding.detail}`.slice(0, LONGEST_NOTE);
  const common = { kind: "Event", metadata, type: "Normal", reason: "LimboRemediated", action: remedy.action };
  const now = cluster.now();
  try {
    await createEvent(cluster, "core", namespace, {
      ...common,
      apiVersion: "v1",
      involvedObject: about,
      message: note,
      source: { component: COMPONENT },
      firstTimestamp: formatTimestamp(now),
      lastTimestamp: formatTimestamp(now),
      count: 1,
    });
  } catch {
    // A Terminating namespace takes no new object, but the newer API lets another namespace hold the Event.
    await createEvent(cluster, "events.k8s.io", "default", {
      ...common,
      apiVersion: "events.k8s.io/v1",
      regarding: about,
      note,
      eventTime: new Date(now).toISOString().replace("Z", "000Z"),
      reportingController: "kube-limbo/remediation",
      reportingInstance: hostname().slice(0, 128),
    });
  }
}
