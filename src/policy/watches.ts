// The rights for the watches that the findings can do without.
import { KINDS, readableOf } from "../detect/kinds/index.js";
import { type Readable, splitResource } from "../model/feed.js";
import type { Need } from "../model/remediation.js";

function toWatch({ resource, group, withoutIt }: Readable): Need {
  return { group, resource: splitResource(resource).plural, verbs: ["list", "watch"], optional: withoutIt };
}

export function toWatchOptionalKinds(scope: "namespaced" | "cluster"): Need[] {
  return KINDS.filter(({ withoutIt, onDemand }) => withoutIt !== undefined && !onDemand)
    .filter(({ namespaced }) => namespaced === (scope === "namespaced"))
    .map(toWatch);
}

/** For an entry of `otherResources`. */
export function toWatchOther(resource: string): Need {
  return toWatch(readableOf(resource));
}
