import type { Config } from "../../config/config.js";
import type { PodSelection, Readable } from "../../model/feed.js";
import type { Finding, Verdict } from "../../model/finding.js";
import type { ClusterEvent, Holding, Slim } from "../../model/objects.js";
import type { Timestamp } from "../../model/time.js";
import type { WayOut } from "../../model/way-out.js";
import type { Means } from "../way-out.js";

/** What is kept of one object: itself, a summary for the objects that it links to, or both. */
export interface Kept<T extends Slim = Slim, Summary = unknown> {
  object: T | undefined;
  summary: Summary | undefined;
}

export interface Known<T extends Slim = Slim, Summary = unknown> extends Kept<T, Summary> {
  readonly resource: string;
  readonly finding: Finding | undefined;
  /** When a watch last saw something go that linked to it, or to its group. */
  readonly lastLeftAt: Timestamp | undefined;
}

/** Whenever either end of a link changes, the other is judged again. */
export interface Link {
  /** A resource, or any other word for a group that has no object of its own. */
  to: string;
  /** `namespace/name`, or the name of an object with no namespace. */
  key: string;
  uid?: string;
  /** All that have this link are judged again when one of them changes. */
  shared?: boolean;
  /** The target comes on another watch, so a new object waits a moment for it. */
  awaited?: boolean;
  /** The target's `lastLeftAt` once this link has gone. */
  leftAt?: Timestamp | "now" | undefined;
}

/** The rest of the cluster, as a definition sees it. A kind that may not be read seems to have no objects. */
export interface View {
  readonly config: Config;
  readonly now: Timestamp;
  get<T extends Slim>(resource: string, key: string): T | undefined;
  /** Why an object that `get` does not give may exist all the same. */
  whyIncomplete(resource: string, namespace: string): string | undefined;
  /** A deleted object also links to its controller. */
  linkedTo(target: Slim | Pick<Link, "to" | "key">): readonly Known[];
  /** How many objects of a resource a dump has in a namespace. Undefined for a cluster, which shows them all. */
  countInDump(resource: string, namespace: string): number | undefined;
  lastLeftAt(object: Slim): Timestamp | undefined;
  /** The objects of a namespace that are findings, or are deleted and within their grace. */
  troubledIn(namespace: string): readonly Slim[];
  eventsOf(object: Slim): readonly ClusterEvent[];
  /** Computes once what many objects ask about their siblings. */
  once<Value>(key: object, compute: () => Value): Value;
}

/** One step down the chain from an object to what keeps it from going. */
export type Holder =
  /** `spec` is a namespace's `spec.finalizers`. */
  | { is: "finalizer"; name: string; in: "metadata" | "spec" }
  | { is: "object"; object: Slim }
  /** Named by a namespace's conditions, and not read. With no `name`, any objects of that resource. */
  | { is: "unread"; resource: string; name?: string };

/** All that kube-limbo knows of one kind. docs/architecture.md shows how to add one. */
export interface Kind<T extends Slim = Slim, Summary = unknown> extends Readable<T> {
  /** As a sentence names one. */
  noun: string;
  /** What kubectl takes besides the kind and its plural. */
  shortNames?: readonly string[];
  /** Read only when another object points to it, and never by `serve`. */
  onDemand?: boolean;
  /** Undefined keeps only a count. Without this, every object is kept. */
  keep?(object: T, view: View): Kept<T, Summary> | undefined;
  links?(kept: Kept<T, Summary>, config: Config): Link[];
  judge(object: T, view: View): Verdict<T>;
  /** Says that a watch must take a moment as `lastLeftAt`, since the object had something then that may now be gone. */
  wasBusy?(previous: T): boolean;
  /** Healthy pods are not kept. This names those that the object makes matter, which are then read again. */
  needsPods?(object: T, config: Config): (PodSelection & { at: Timestamp }) | undefined;
  /** The resources that `scan` and `explain` go on to read, in the object's namespace. */
  pointsTo?(object: T): string[];
  /** What holds it besides its own finalizers. */
  holders?(object: T, view: View): Holder[];
  /** For a finding: the way past the objects that hold it. Its own finalizers, and holders that are findings, need none. */
  wayOut?(object: T, holders: readonly Slim[], means: Means): WayOut[];
  /** What a pod that it links to holds through it, by the name of the resource. */
  lends?(object: T, pod: Holding): Readonly<Record<string, number>>;
}

/** A dump trimmed by hand may have no UIDs to tell two objects apart. */
export function isSameUid(a: { uid: string }, b: { uid?: string | undefined }): boolean {
  return a.uid === b.uid || !a.uid || !b.uid;
}

export function knownAs<T extends Slim, Summary = unknown>(
  resource: string,
  known: readonly Known[],
): Known<T, Summary>[] {
  return known.filter((each) => each.resource === resource) as Known<T, Summary>[];
}

export function asHolder(object: Slim): Holder {
  return { is: "object", object };
}
