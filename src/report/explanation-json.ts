import { kindNameOf } from "../model/objects.js";
import { formatTimestamp } from "../model/time.js";
import { withCause } from "../state/causes.js";
import type { Explanation } from "./explanation.js";
import { describePlan, type Extras } from "./explanation-text.js";
import { viewOf } from "./finding-view.js";
import type { Viewpoint } from "./way-out.js";

/** `explain -o json`. Fields are only ever added. */
export function explanationView(
  explanation: Explanation,
  { events, notes, now }: Extras,
  viewpoint: Viewpoint,
): object {
  const { object, verdict, plan, guards, look, wayOut, chain, holdsUp, siblings, lasting, rule, mode } = explanation;
  const finding =
    verdict.is !== "none" && plan
      ? viewOf({ finding: withCause(verdict.finding, events), plan, due: false }, viewpoint, wayOut)
      : null;
  return {
    kind: kindNameOf(object),
    namespace: object.namespace,
    name: object.name,
    uid: object.uid,
    verdict: verdict.is,
    ...(verdict.is === "none" ? { why: verdict.why } : { graceEndsAt: formatTimestamp(verdict.graceEndsAt) }),
    finding,
    chain,
    holdsUp: holdsUp?.next,
    siblings,
    plan: plan && describePlan(plan, now),
    mode,
    guards: guards.map(({ guard, why }) => ({ guard, refusal: why ?? null })),
    look,
    wayOut,
    rule,
    lastingFix: lasting,
    events: events.map(({ type, reason, message, count, lastSeenAt }) => ({
      ...{ type, reason, message, count },
      lastSeenAt: lastSeenAt === undefined ? null : formatTimestamp(lastSeenAt),
    })),
    notes,
  };
}
