// A reservation is a pod that never runs. The scheduler counts it, so it keeps a completed pod's room taken until the
// kubelet has really freed that room. deploy/manifests/phase-lock.yaml has the admission policies that make this work.
import type { V1Pod } from "@kubernetes/client-node";
import type { Cluster } from "../cluster/cluster.js";
import { ApiError, changedNothing, hasStatus, isGone } from "../cluster/errors.js";
import { listObjects, readObject, watchObjects } from "../cluster/reads.js";
import { type Body, createPod, deleteAtOnce, serverDryRun, tryAnnotatingStatus } from "../cluster/writes.js";
import type { RemediationConfig } from "../config/remediation.js";
import { messageOf, UserError } from "../model/errors.js";
import { type Fields, fieldsAt, objectsAt } from "../model/fields.js";
import type { Log } from "../model/log.js";
import { EXPIRY_ANNOTATION, RESERVATION_LABEL } from "../model/names.js";
import { isFinished, keyOf, type Pod } from "../model/objects.js";
import type { HeldNode } from "../model/remediation.js";
import { requestOf } from "../model/requests.js";
import { slimPod } from "../model/slim.js";
import { type Duration, formatTimestamp, parseTimestamp, SECOND, type Timestamp } from "../model/time.js";

const PREFIX = "reservation-";
const HELD_POD_ANNOTATION = "kube-limbo/reserved-for";
/** The kubelet retries a status write for each, which slows the node's other pods. */
const MAX_PER_NODE = 10;
/** A reservation expires this long after the termination grace would have ended. */
const EXPIRY_MARGIN: Duration = 30 * SECOND;
/** With less than this left of the margin, it could expire before the containers have stopped. */
const LEAST_MARGIN: Duration = 10 * SECOND;

export interface Reservation {
  name: string;
  uid: string;
  node: string;
  /** 0 if it holds no room any more. */
  expiresAt: Timestamp;
  heldPod: Pick<Pod, "namespace" | "name" | "uid">;
}

class NoNamespace extends UserError {}

function reservationOf(object: Fields): Reservation {
  const pod = slimPod(object);
  const [namespace = "", name = ""] = (pod.annotations[HELD_POD_ANNOTATION] ?? "").split("/");
  return {
    name: pod.name,
    uid: pod.uid,
    node: pod.nodeName ?? "",
    expiresAt: parseTimestamp(pod.annotations[EXPIRY_ANNOTATION] ?? "") ?? 0,
    heldPod: { namespace, name, uid: pod.name.slice(PREFIX.length) },
    ...(isFinished(pod) && { expiresAt: 0 }),
  };
}

export function outlastsGrace({ expiresAt }: Reservation, pod: Pod, now: Timestamp): boolean {
  return expiresAt - now >= pod.terminationGraceSeconds * SECOND + LEAST_MARGIN;
}

/** All that the scheduler counts for the pod. The zeros are explicit, so that a LimitRange fills in nothing. */
function requestsOf(manifest: Fields): Record<string, string> {
  const spec = fieldsAt(manifest, "spec");
  const asked = [spec, ...objectsAt(spec, "initContainers"), ...objectsAt(spec, "containers")].flatMap((each) =>
    Object.keys(fieldsAt(fieldsAt(each, "resources"), "requests")),
  );
  return Object.fromEntries(
    ["cpu", "memory", ...asked, ...Object.keys(fieldsAt(spec, "overhead"))].map((resource) => {
      const amount = requestOf(spec, fieldsAt(manifest, "status"), resource);
      return [resource, resource === "cpu" ? `${Math.round(amount * 1000)}m` : `${Math.ceil(amount)}`];
    }),
  );
}

/** Gives undefined only if a policy denies the marked request with this message. */
function whyUnproved(request: Promise<unknown>, message: string, otherwise: string): Promise<string | undefined> {
  return request.then(
    () => otherwise,
    (error) => {
      const isProof = error instanceof ApiError && error.serverMessage.endsWith(`kube-limbo probe: ${message}`);
      if (isProof) return undefined;
      // A passing fault shows nothing either way, and must not be taken for a missing policy.
      if (!(error instanceof NoNamespace) && (hasStatus(error, 429) || !changedNothing(error))) throw error;
      return messageOf(error);
    },
  );
}

export function probePhaseLock(cluster: Cluster, pod: Pod): Promise<string | undefined> {
  const request = tryAnnotatingStatus(cluster, pod, { "kube-limbo/probe-at": new Date(cluster.now()).toISOString() });
  return whyUnproved(request, "the phase lock is in force", `none covers namespace ${pod.namespace}`);
}

export class Reservations {
  /** By the held pod's UID. */
  private readonly known = new Map<string, Reservation>();
  private watching = false;
  private nodeCount = 0;

  constructor(
    private readonly cluster: Cluster,
    private readonly settings: RemediationConfig["nodeHold"],
  ) {}

  of(podUid: string): Reservation | undefined {
    return this.known.get(podUid);
  }

  heldNodes(): HeldNode[] | undefined {
    const latestFirst = [...this.known.values()]
      .filter(({ expiresAt }) => expiresAt)
      .sort((a, b) => b.expiresAt - a.expiresAt);
    const nodes = new Map(latestFirst.map(({ node, expiresAt }) => [node, { name: node, expiresAt }]));
    return this.watching ? [...nodes.values()] : undefined;
  }

  /** Tells which nodes may have another, given the pods whose completions are just starting. */
  roomGiven(starting: readonly Pod[]): (node: string) => boolean {
    const counts = new Map<string, number>();
    const unreserved = starting.filter(({ uid }) => !this.known.has(uid)).map(({ nodeName = "" }) => nodeName);
    for (const node of [...unreserved, ...[...this.known.values()].map((each) => each.node)])
      counts.set(node, (counts.get(node) ?? 0) + 1);
    const { maxPercent } = this.settings;
    const mayAddNode = maxPercent === 100 || counts.size < Math.max(1, Math.floor((this.nodeCount * maxPercent) / 100));
    return (node) => (counts.has(node) ? (counts.get(node) ?? 0) < MAX_PER_NODE : mayAddNode);
  }

  /** An account that may not list nodes reserves on one at a time. */
  async countNodes(): Promise<void> {
    if (this.settings.maxPercent === 100) return;
    let count = 0;
    await listObjects(this.cluster, "nodes", {}, () => ++count < 0).catch(() => undefined);
    this.nodeCount = count;
  }

  /** `found` hears of each new one, and whether it was there before this process looked. */
  follow(
    signal: AbortSignal,
    found: (reservation: Reservation, inherited: boolean) => void,
    failed: (why: string) => void,
  ): Promise<void> {
    let inherited = true;
    const changed = (object: Fields, deleted: boolean): void => {
      const reservation = reservationOf(object);
      const isNew = this.of(reservation.heldPod.uid)?.uid !== reservation.uid;
      if (deleted) return void this.forget(reservation);
      this.known.set(reservation.heldPod.uid, reservation);
      if (isNew) found(reservation, inherited);
    };
    const listed = (objects: Fields[]): void => {
      this.known.clear();
      for (const object of objects) changed(object, false);
      [inherited, this.watching] = [false, true];
    };
    const lost = (error: unknown): void => {
      if (this.watching || inherited) failed(messageOf(error));
      [inherited, this.watching] = [false, false];
    };
    const selection = { namespace: this.settings.namespace, labelSelector: `${RESERVATION_LABEL}=true` };
    return watchObjects(this.cluster, "pods", selection, { listed, changed, failed: lost }, signal);
  }

  async read(pod: Pick<Pod, "uid">): Promise<Reservation | undefined> {
    const key = { namespace: this.settings.namespace, name: PREFIX + pod.uid };
    const object = await readObject(this.cluster, "pods", key).catch((error) => {
      if (hasStatus(error, 403) || isGone(error)) return undefined;
      throw error;
    });
    return object && reservationOf(object);
  }

  /** Why none can be made. Each of the two policies proves itself by denying a marked dry run. */
  async probe(pod: Pod, manifest: Fields): Promise<string | undefined> {
    const { namespace } = this.settings;
    const missing = `namespace ${namespace} lacks a policy`;
    const ask = async (mark: string): Promise<unknown> =>
      createPod(
        serverDryRun(this.cluster),
        namespace,
        await this.manifestFor(pod, manifest, { "kube-limbo/probe": mark }),
      );
    const answers = await Promise.all([
      whyUnproved(ask("admit"), "only reservations are admitted here", missing),
      whyUnproved(ask("keep"), "reservations stay until they expire", missing),
    ]);
    return answers.find(Boolean);
  }

  /** Its name comes from the pod's UID, so creating it claims the work. Gives false if someone else has that. */
  async create(pod: Pod, manifest: Fields, dryRun = false): Promise<boolean> {
    const cluster = dryRun ? serverDryRun(this.cluster) : this.cluster;
    try {
      const object = await createPod(cluster, this.settings.namespace, await this.manifestFor(pod, manifest));
      if (!dryRun) this.known.set(pod.uid, reservationOf(object));
      return true;
    } catch (error) {
      if (hasStatus(error, 409) && error.reason === "AlreadyExists") return false;
      throw error;
    }
  }

  /** Gives false if there was none, or if someone else was first. */
  async release(reservation: Reservation | undefined): Promise<boolean> {
    if (!reservation) return false;
    const { name, uid } = reservation;
    const deleted = await deleteAtOnce(this.cluster, { namespace: this.settings.namespace, name, uid }).then(
      () => true,
      (error) => (isGone(error) || hasStatus(error, 409) ? false : Promise.reject(error)),
    );
    this.forget(reservation);
    return deleted;
  }

  async deleteExpired(log: Log): Promise<void> {
    const expired = [...this.known.values()].filter(({ expiresAt }) => expiresAt <= this.cluster.now());
    const complain = (error: unknown): void =>
      log.warn({ error: messageOf(error) }, "could not delete an expired reservation");
    await Promise.all(expired.map((reservation) => this.release(reservation).catch(complain)));
  }

  private forget({ heldPod, uid }: Reservation): void {
    if (this.of(heldPod.uid)?.uid === uid) this.known.delete(heldPod.uid);
  }

  private async manifestFor(pod: Pod, manifest: Fields, marks: object = {}): Promise<Body<V1Pod>> {
    const { namespace, image = pod.containers[0]?.image } = this.settings;
    const owner: V1Pod | undefined = await readObject(this.cluster, "namespaces", { name: namespace });
    if (!owner) throw new NoNamespace(`there is no namespace ${namespace}`);
    const length = pod.terminationGraceSeconds * SECOND + EXPIRY_MARGIN;
    const requests = requestsOf(manifest);
    // With limits on CPU and memory it would be Guaranteed, and could be given exclusive CPUs.
    const limits = Object.entries(requests).filter(([name]) => !["cpu", "memory", "ephemeral-storage"].includes(name));
    return {
      apiVersion: "v1",
      kind: "Pod",
      metadata: {
        name: PREFIX + pod.uid,
        labels: { [RESERVATION_LABEL]: "true" },
        annotations: {
          [EXPIRY_ANNOTATION]: formatTimestamp(this.cluster.now() + length),
          [HELD_POD_ANNOTATION]: keyOf(pod),
          ...marks,
        },
        // Without a controller, `kubectl drain` would ask for --force.
        ownerReferences: [
          { apiVersion: "v1", kind: "Namespace", name: namespace, uid: owner.metadata?.uid ?? "", controller: true },
        ],
      },
      spec: {
        nodeName: pod.nodeName,
        // No node has this label, so the kubelet rejects the pod.
        nodeSelector: { "kube-limbo/never": "true" },
        // At the lowest priority it is the one to be preempted, and its grace makes the newcomer wait.
        priorityClassName: "kube-limbo-reservation",
        terminationGracePeriodSeconds: length / SECOND,
        tolerations: [{ operator: "Exists" }],
        restartPolicy: "Never",
        automountServiceAccountToken: false,
        enableServiceLinks: false,
        securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
        containers: [
          {
            name: "reservation",
            image,
            imagePullPolicy: "Never",
            command: ["/kube-limbo-never-runs"],
            securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } },
            resources: { requests, limits: Object.fromEntries(limits) },
          },
        ],
      },
    };
  }
}
