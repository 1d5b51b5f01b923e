// The Kubernetes Event of each action, which a tenant can read where the evidence is out of their reach.
import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import * as z from "zod";
import type { Cluster } from "../cluster/cluster.js";
import { isGone, isNamespaceTerminating } from "../cluster/errors.js";
import { listObjects } from "../cluster/reads.js";
import { createEvent } from "../cluster/writes.js";
import type { EventEntry } from "../model/evidence.js";
import type { Scope } from "../model/feed.js";
import { type Fields, fieldsAt, textAt } from "../model/fields.js";
import { ACTION_NAMES } from "../model/remediation.js";
import { slimEvent } from "../model/slim.js";
import { formatTimestamp, type Timestamp } from "../model/time.js";
import type { Proposal } from "../policy/actions.js";

const COMPONENT = "kube-limbo";
const REASON = "LimboRemediated";
const FACTS_ANNOTATION = "kube-limbo/finding";
/** The API allows 1,024 bytes, and a character can take three. */
const MAX_NOTE_LENGTH = 340;
const MESSAGE = /^(\S+) for ([^/]+)\/(\w+)(?:: (.*))?$/s;

const FACTS = z.object({
  owner: z.object({ kind: z.string(), name: z.string() }),
  since: z.string(),
  freed: z.record(z.string(), z.number()),
});

export async function recordEvent(
  cluster: Cluster,
  { finding, remedy }: Proposal,
  freed: Record<string, number>,
): Promise<void> {
  const { namespace, name, uid } = finding.object;
  const about = { apiVersion: "v1", kind: "Pod", namespace, name, uid };
  const metadata = { name: `${COMPONENT}.${randomBytes(8).toString("hex")}` };
  const what = `${remedy.action} for ${finding.condition}/${finding.reason}`;
  const common = { kind: "Event", metadata, type: "Normal", reason: REASON, action: remedy.action };
  const facts: z.infer<typeof FACTS> = { owner: finding.owner, since: formatTimestamp(finding.since), freed };
  const now = cluster.now();
  try {
    await createEvent(cluster, "core", namespace, {
      ...common,
      apiVersion: "v1",
      metadata: { ...metadata, annotations: { [FACTS_ANNOTATION]: JSON.stringify(facts) } },
      involvedObject: about,
      message: `${what}: ${finding.detail}`.slice(0, MAX_NOTE_LENGTH),
      source: { component: COMPONENT },
      firstTimestamp: formatTimestamp(now),
      lastTimestamp: formatTimestamp(now),
      count: 1,
    });
  } catch (error) {
    if (!isNamespaceTerminating(error) && !isGone(error, namespace)) throw error;
    // A Terminating namespace takes no new object, but the newer API lets another namespace hold the Event. Others
    // can read it there, so it leaves out the detail.
    await createEvent(cluster, "events.k8s.io", "default", {
      ...common,
      apiVersion: "events.k8s.io/v1",
      regarding: about,
      note: what,
      eventTime: new Date(now).toISOString().replace("Z", "000Z"),
      reportingController: "kube-limbo/remediation",
      reportingInstance: hostname().slice(0, 128),
    });
  }
}

/** Anyone in a namespace can write an Event there, so the annotation may be missing or hold anything. */
function factsIn(event: Fields): z.infer<typeof FACTS> | undefined {
  const annotations = fieldsAt(fieldsAt(event, "metadata"), "annotations");
  try {
    return FACTS.parse(JSON.parse(textAt(annotations, FACTS_ANNOTATION) ?? ""));
  } catch {
    return undefined;
  }
}

function entryOf(event: Fields, since: Timestamp): EventEntry[] {
  const { about, message, lastSeenAt } = slimEvent(event);
  const [, named, condition = "", reason = "", detail = ""] = MESSAGE.exec(message) ?? [];
  const action = ACTION_NAMES.find((each) => each === named);
  if (!action || lastSeenAt === undefined || lastSeenAt < since) return [];
  const { namespace, name, uid } = about;
  const at = formatTimestamp(lastSeenAt);
  const facts = factsIn(event) ?? { owner: { kind: "Pod", name }, since: at };
  return [{ at, namespace, name, uid, condition, reason, detail, action, ...facts, source: "event" }];
}

export async function historyInEvents(cluster: Cluster, { only }: Scope, since: Timestamp): Promise<EventEntry[]> {
  const lists = (only ?? [undefined]).map((namespace) =>
    listObjects(cluster, "events", { namespace, fieldSelector: `reason=${REASON}` }),
  );
  return (await Promise.all(lists)).flat().flatMap((event) => entryOf(event, since));
}
