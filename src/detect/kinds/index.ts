import type { Config } from "../../config/config.js";
import { type Readable, splitResource } from "../../model/feed.js";
import type { ObjectType, Slim } from "../../model/objects.js";
import { apiServices } from "./api-service.js";
import { claims } from "./claim.js";
import { cronJobs } from "./cronjob.js";
import { definitions } from "./definition.js";
import { jobs } from "./job.js";
import type { Kind } from "./kind.js";
import { namespaces } from "./namespace.js";
import { nodes } from "./node.js";
import { anyOther, otherResource } from "./other.js";
import { pods } from "./pod.js";
import { resourceClaims } from "./resource-claim.js";
import { volumes } from "./volume.js";

/** They are judged in this order, so a kind comes after those whose findings it asks about. */
export const KINDS: readonly Kind[] = [
  nodes,
  pods,
  jobs,
  cronJobs,
  claims,
  volumes,
  resourceClaims,
  apiServices,
  anyOther,
  definitions,
  namespaces,
];

/** Nothing is reported until these are read. */
export const REQUIRED_KINDS = KINDS.filter(({ withoutIt, onDemand }) => withoutIt === undefined && !onDemand);

const BY_NAME = new Map(KINDS.map((kind) => [kind.kind, kind]));

export function kindOfType({ group, kind }: Pick<ObjectType, "group" | "kind">): Kind {
  const known = BY_NAME.get(kind);
  return known?.group === group ? known : anyOther;
}

export function kindOf(object: Slim): Kind {
  return object.kind === "Other" ? kindOfType(object.type) : (BY_NAME.get(object.kind) ?? anyOther);
}

/** How to read a resource, given with its group: `jobs.batch`, or `services` for the core group. */
export function readableOf(resource: string): Readable {
  const { plural, group } = splitResource(resource);
  const known = KINDS.find(
    (kind) => kind.kind && kind.group === group && splitResource(kind.resource).plural === plural,
  );
  return known ?? otherResource(resource);
}

/** What `serve` watches, in the order that `scan` reads it: what makes healthy pods matter comes before them. */
export function watchedBy({ otherResources }: Config): Readable[] {
  const always = KINDS.filter(({ onDemand }) => !onDemand);
  const first = always.filter(({ needsPods }) => needsPods);
  return [...new Set([...first, ...always, ...[...new Set(otherResources)].map(readableOf)])];
}
