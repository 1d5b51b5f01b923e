// Follows the chain from a stuck object, and gathers the ways out that the definitions give.

import type { Config } from "../config/config.js";
import { kindOf } from "../detect/kinds/index.js";
import { ownerOfPod } from "../detect/owner.js";
import { platformOf } from "../detect/platform.js";
import { REASONS } from "../detect/reasons.js";
import { type Means, removeFinalizers } from "../detect/way-out.js";
import { type Finding, jobIn } from "../model/finding.js";
import { keyOf, type Node, type Pod, type Slim } from "../model/objects.js";
import type { Action, Plan } from "../model/remediation.js";
import type { Timestamp } from "../model/time.js";
import type { WayOut } from "../model/way-out.js";
import type { Proposal } from "../policy/actions.js";
import { byHand } from "../policy/by-hand.js";
import type { GuardInputs } from "../policy/guards.js";
import { proposalOf, ruleMatches } from "../policy/plan.js";
import { assess, contextOf, type Situation } from "../state/assess.js";
import { withCause } from "../state/causes.js";
import { entryIn } from "../state/maps.js";
import type { Store } from "../state/store.js";
import { shellFor } from "./commands.js";
import type { Survey } from "./survey.js";
import { referenceTo } from "./view.js";

/** A Job can wait for thousands of pods, each of which is a finding with its own way out. */
const MAX_HOLDERS_FOLLOWED = 20;

export interface Viewpoint {
  config: Config;
  now: Timestamp;
  /** The flags by which printed commands reach the same cluster, with the same configuration. */
  flags?: readonly string[] | undefined;
  /** The name under which this program is installed. */
  program?: string | undefined;
  /** Without it, nothing is known beyond a pod's situation. */
  store?: Store | undefined;
  survey?: Survey | undefined;
  /** Without it, the guards that need a cluster are left out. */
  inputsFor?: ((proposal: Proposal) => GuardInputs) | undefined;
}

export function viewpointOf(store: Store, flags?: readonly string[], program?: string): Viewpoint {
  return { store, flags, program, config: store.config, now: store.clock() };
}

/** A finished pod that holds something up need be no finding, but the guards judge it as a leftover. */
function asLeftover(pod: Pod, viewpoint: Viewpoint, situation: Situation): Finding<Pod> {
  const platform = platformOf(pod, viewpoint.config);
  const owner = ownerOfPod(pod, jobIn(situation.job), platform);
  const reason = pod.phase === "Succeeded" ? "Completed" : "Errored";
  return { object: pod, condition: "leftover", reason, since: 0, owner, platform, detail: "" };
}

/** The store has judged its own pods already, which saves half the cost of a long list. */
function judged(
  situation: Situation,
  { store, config, now }: Viewpoint,
): { finding: Finding<Pod>; plan: Plan } | undefined {
  const known = store?.findingOfPod(keyOf(situation.pod));
  if (known?.finding.object === situation.pod) return { finding: known.finding as Finding<Pod>, plan: known.plan };
  const { verdict, finding, plan } = assess(situation, config, now);
  return finding && verdict.is === "finding" ? { finding, plan } : undefined;
}

function act(action: Action, situation: Situation, finalizer: string | undefined, viewpoint: Viewpoint): WayOut[] {
  const { config, now } = viewpoint;
  const finding = judged(situation, viewpoint)?.finding ?? asLeftover(situation.pod, viewpoint, situation);
  const context = contextOf(situation, config);
  if (config.remediation.rules.find((rule) => ruleMatches(rule, finding, context))?.action === "none") return [];
  if (action === "fail-job" && (context.rateLimited || !situation.jobPods)) return [];
  const finalizers = finalizer === undefined ? [] : [finalizer];
  const remedy = { action, finalizers, dueAt: 0, rule: "", acceptRerun: false, dryRun: false };
  return byHand(
    proposalOf(finding, context, remedy, config.remediation),
    shellFor(viewpoint.flags, viewpoint.program),
    now,
  );
}

/** Every pod of a dead node asks for the same list. */
const PODS_ON_NODES = new WeakMap<Viewpoint, Map<Node, string[]>>();

function podsOn(node: Node, viewpoint: Viewpoint): ReturnType<Means["podsOn"]> {
  const { survey, store } = viewpoint;
  if (survey) return { names: survey.podsOn(node.name), all: survey.isWhole };
  const known = PODS_ON_NODES.get(viewpoint) ?? new Map<Node, string[]>();
  PODS_ON_NODES.set(viewpoint, known);
  const names = entryIn(known, node, () => (store?.heldUpBy(node) ?? []).map(keyOf).sort());
  return { names, all: store?.seesEveryPod ?? false };
}

function controllerOf(finalizer: string, object: Slim, { survey, store }: Viewpoint): string {
  if (survey) return survey.controllerOf(finalizer, object);
  return store?.namespaces.get(object.namespace)?.terminating
    ? "If it ran in this namespace, it was deleted with it."
    : "kube-limbo explain looks for it.";
}

function meansOf(viewpoint: Viewpoint, known?: Situation): Means {
  return {
    shell: shellFor(viewpoint.flags, viewpoint.program),
    act(action, pod, finalizer) {
      const situation = known?.pod === pod ? known : viewpoint.store?.situationOf(pod);
      return situation ? act(action, situation, finalizer, viewpoint) : [];
    },
    podsOn: (node) => podsOn(node, viewpoint),
    controllerOf: (finalizer, object) => controllerOf(finalizer, object, viewpoint),
  };
}

const HARMS: readonly WayOut["harm"][] = [undefined, "overrides", "spreads"];

function safestFirst(ways: readonly WayOut[]): WayOut[] {
  return distinct(ways)
    .sort((a, b) => HARMS.indexOf(a.harm) - HARMS.indexOf(b.harm))
    .map(({ command, risk }) => ({ command, risk }));
}

/** Drops repeated commands. The later copy wins, since its risk was written for the object that the command frees. */
function distinct(ways: readonly WayOut[]): WayOut[] {
  return [...new Map(ways.map((way) => [way.command, way])).values()];
}

function ofPod(situation: Situation, viewpoint: Viewpoint): WayOut[] {
  const { config, now } = viewpoint;
  const { pod, node } = situation;
  const found = judged(situation, viewpoint);
  const means = meansOf(viewpoint, situation);
  if (!found || !means.shell.canName(pod)) return [];
  const { finding, plan } = found;
  const proposal =
    plan.is === "none" ? undefined : proposalOf(finding, contextOf(situation, config), plan.remedy, config.remediation);
  const planned = proposal ? byHand(proposal, means.shell, now, viewpoint.inputsFor?.(proposal)) : [];
  const { detail } = withCause(finding, situation.events ?? []);
  const own = REASONS[finding.reason]?.wayOut?.({ pod, node, job: jobIn(situation.job), detail }, means) ?? [];
  return [...planned, ...own];
}

export function wayOutOfPod(situation: Situation, viewpoint: Viewpoint): WayOut[] {
  return safestFirst(ofPod(situation, viewpoint));
}

function follow(object: Slim, store: Store, viewpoint: Viewpoint, seen: Set<Slim>): WayOut[] {
  if (seen.has(object) || seen.size > MAX_HOLDERS_FOLLOWED) return [];
  seen.add(object);
  if (object.kind === "Pod") return ofPod(store.situationOf(object), viewpoint);
  const means = meansOf(viewpoint);
  const holders = store.holdersOf(object).flatMap((holder) => (holder.is === "object" ? holder.object : []));
  // Sorted, so that `serve` and `scan` print the same order.
  holders.sort((a, b) => (referenceTo(a) < referenceTo(b) ? -1 : 1));
  const below = holders.flatMap((holder) => follow(holder, store, viewpoint, seen));
  if (store.verdictOn(object).is !== "finding" || !means.shell.canName(object)) return below;
  const own = kindOf(object).wayOut?.(object, holders, means) ?? [];
  return [...below, ...own, ...(object.deletedAt === undefined ? [] : removeFinalizers(object, means))];
}

/** The safest first. For an object that only waits for others, it gives their ways out. */
export function wayOutOf(object: Slim, viewpoint: Viewpoint): WayOut[] {
  const { store } = viewpoint;
  // On stale data the object may have healed.
  if (!store || store.freshness.whyStale() !== undefined) return [];
  // For a node, add the commands of the pods that wait for it, such as the out-of-service taint.
  const waiting = object.kind === "Node" ? store.heldUpBy(object) : [];
  return safestFirst([object, ...waiting].flatMap((each) => follow(each, store, viewpoint, new Set())));
}
