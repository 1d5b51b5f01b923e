// A group of sibling pods has no object of its own. Its few parts stay as the summaries of pods and Jobs.
import type { Pod } from "../../model/objects.js";
import { type Group, type GroupPart, groupFollowedBy } from "../group.js";
import type { Link, View } from "./kind.js";

export interface GroupSummary {
  part: GroupPart | undefined;
}

/** A part has the whole group judged again when it changes. A mere follower only hears of that. */
export function linksToGroup(part: GroupPart | undefined, followed?: string): Link[] {
  if (part) return [{ to: "groups", key: part.group, shared: true, leftAt: "now" }];
  return followed === undefined ? [] : [{ to: "groups", key: followed }];
}

export function groupOf(pod: Pod, view: View): Group | undefined {
  const key = groupFollowedBy(pod, view.config);
  if (key === undefined || view.whyIncomplete("pods", pod.namespace) !== undefined) return undefined;
  // A dump of one pod says nothing of its siblings.
  if (view.countInDump("pods", pod.namespace) === 1) return undefined;
  const linked = view.linkedTo({ to: "groups", key });
  const parts = view.once(linked, () =>
    linked.flatMap(({ summary }) => (summary as GroupSummary | undefined)?.part ?? []),
  );
  return { parts, changedAt: view.lastLeftAt(pod) };
}
