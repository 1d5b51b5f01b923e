import type { Condition, Owner, Reason } from "../model/finding.js";
import { kindNameOf } from "../model/objects.js";
import { type Action, actionOf, type PlannedFinding } from "../model/remediation.js";
import { teamOf } from "../model/team.js";
import { formatTimestamp } from "../model/time.js";
import type { WayOut } from "../model/way-out.js";
import { adviceFor } from "./advice.js";
import { type Viewpoint, wayOutOf } from "./way-out.js";

/** A finding in `scan -o json` and `/api/findings`. Fields are only ever added. */
export interface FindingView {
  kind: string;
  /** Given for a kind other than Pod, Job, CronJob, Namespace and Node, as it may have a namesake. */
  apiVersion?: string;
  /** Empty for an object that is in none. */
  namespace: string;
  name: string;
  uid: string;
  condition: Condition;
  reason: Reason;
  since: string;
  owner: Owner;
  action: Action | null;
  detail: string;
  advice: string;
  /** From the label of its namespace. */
  team: string | null;
  /** The safest first. */
  wayOut: WayOut[];
}

export function viewOf(
  { finding, plan }: PlannedFinding,
  viewpoint: Viewpoint,
  wayOut = wayOutOf(finding.object, viewpoint),
): FindingView {
  const { object, condition, reason, since, owner, detail } = finding;
  return {
    kind: kindNameOf(object),
    ...(object.kind === "Other" && { apiVersion: [object.type.group, object.type.version].filter(Boolean).join("/") }),
    namespace: object.namespace,
    name: object.name,
    uid: object.uid,
    condition,
    reason,
    since: formatTimestamp(since),
    owner,
    action: actionOf(plan),
    detail,
    advice: adviceFor(finding),
    team: teamOf(viewpoint.store?.namespaces.get(object.namespace), viewpoint.config) ?? null,
    wayOut,
  };
}
