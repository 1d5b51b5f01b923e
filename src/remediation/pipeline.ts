// The one path to a write, for an alert, for `fix` and for resuming: read, assess, guard, keep the evidence, take from
// the budget, hold the node, write, follow.
import { randomBytes } from "node:crypto";
import type { Cluster } from "../cluster/cluster.js";
import { messageOf } from "../model/errors.js";
import type { Trigger } from "../model/evidence.js";
import type { Log } from "../model/log.js";
import { anythingRuns, isFinished, occupiesNode, type Pod } from "../model/objects.js";
import type { Ending, Refusal, Result } from "../model/remediation.js";
import { type Duration, SECOND } from "../model/time.js";
import type { ActionDefinition, Proposal } from "./actions/action.js";
import { changedNothing, endingOf, isOutdated } from "./actions/effects.js";
import { recordEvent } from "./audit.js";
import { entriesInWindow } from "./budget.js";
import { type Candidate, digestOf, ownerDigestOf, targetOf } from "./candidate.js";
import { evidenceOf, keepEvidence } from "./evidence.js";
import type { SavedEvidence } from "./evidence-folder.js";
import { brakeKeyOf, withRound } from "./no-effect.js";
import type { NodeFacts } from "./node-room.js";
import { canHold, type GuardSources, needsHold, reassess, refusalOf } from "./preflight.js";
import type { Reading } from "./read.js";
import { type BudgetEntry, EMPTY_STATE, type StateStore } from "./state-store.js";
import type { Hold, Waves } from "./waves.js";

/** A pod in a back-off loop changes its status every few seconds. */
const MAX_READINGS = 3;
/** For this long after one replica took from the budget for a target or a node, the others leave that to it. */
const CLAIM_TIME: Duration = 5 * SECOND;
const PROCESS_ID = randomBytes(4).toString("hex");

export interface RemediationContext extends GuardSources {
  reader: {
    read(pod: Pod, action: ActionDefinition): Promise<Reading | undefined>;
    withEvents(reading: Reading): Promise<Reading>;
    readNode(pod: Pod): Promise<NodeFacts | undefined>;
  };
  state: StateStore;
  /** Undefined in a dry run, which thus has nothing to write with. */
  writer: { cluster: Cluster; waves: Waves } | undefined;
  log: Log;
  /** Aborts when the process is told to stop. No action begins after that. */
  signal: AbortSignal;
  hardStopSignal: AbortSignal;
}

/** A pending attempt has made its first write, or waits for its node's wave. Its result never rejects. */
export type Attempt = Result | { is: "pending"; inWave: boolean; result: Promise<Result> };

/** One try at one candidate, and what it has taken so far. */
interface Run {
  proposal: Proposal;
  reading: Reading;
  context: RemediationContext;
  /** False where someone else keeps the record of this action. */
  record: boolean;
  saved?: SavedEvidence | undefined;
  entry?: BudgetEntry | undefined;
}

function refused(refusal: Refusal): Result {
  return { is: "refused", refusal };
}

function unreadable(what: string): (error: unknown) => Result {
  return (error) => refused({ guard: "stale-data", why: `${what} could not be read: ${messageOf(error)}` });
}

function warnOnly({ log }: RemediationContext, what: string): (error: unknown) => void {
  return (error) => log.warn({ error: messageOf(error) }, `could not ${what}`);
}

/** Half a completion harms its Job, so resuming skips the pause and the budget, unless it has to close a node anew. */
function pastPauseAndBudget(context: RemediationContext): RemediationContext {
  const state = { read: async () => EMPTY_STATE, update: async () => EMPTY_STATE };
  return { ...context, state, whyOverBudget: () => undefined };
}

function checkGuards({ proposal, reading, context }: Run): Promise<Result | undefined> {
  return context.state.read().then((state) => {
    const refusal = refusalOf(proposal, reading, state, context);
    return refusal && refused(refusal);
  }, unreadable("the budget and the pause"));
}

/** Reads the pod afresh, detects and plans again, and asks every guard. */
async function readAndCheck(candidate: Candidate, given: RemediationContext): Promise<Run | Result> {
  const reading = await given.reader.read(candidate.finding.object, candidate.action).catch(unreadable("the pod"));
  if (!reading) return { is: "ended", outcome: "gone", message: "it was gone already", spent: false };
  if ("is" in reading) return reading;
  const proposal = reassess(candidate, reading, given);
  if ("guard" in proposal) return refused(proposal);
  const context = candidate.resuming && !needsHold(proposal, reading) ? pastPauseAndBudget(given) : given;
  const run = { proposal, reading, context, record: candidate.resuming?.record ?? true };
  return (await checkGuards(run)) ?? run;
}

/** Asks every guard once more and takes from the budget in one atomic step, so that no pause or replica slips between. */
async function takeFromBudget(run: Run): Promise<Result | undefined> {
  const { proposal, reading, context } = run;
  const target = digestOf(targetOf(proposal));
  const node = needsHold(proposal, reading) ? digestOf(proposal.finding.object.nodeName ?? "") : undefined;
  const wave = node && `${node}/${PROCESS_ID}`;
  // Two replicas that split a node's pods between them would close it twice, so the first to begin gets them all.
  const isRival = (entry: BudgetEntry): boolean =>
    entry.target === target || (entry.wave !== wave && entry.wave?.split("/")[0] === (node ?? ""));
  let obstacle: Result | undefined;
  try {
    await context.state.update((state) => {
      const at = context.clock();
      const claimed = state.budget.some((entry) => isRival(entry) && at - entry.at < CLAIM_TIME);
      const refusal = refusalOf(proposal, reading, state, context);
      obstacle = claimed ? { is: "skipped" } : refusal && refused(refusal);
      run.entry = obstacle ? undefined : { at, target, owner: ownerDigestOf(proposal.finding), wave };
      return run.entry
        ? { ...state, budget: [...entriesInWindow(state, proposal.config.budget, at), run.entry] }
        : state;
    });
    return obstacle;
  } catch (error) {
    return unreadable("the budget and the pause")(error);
  }
}

/** A wave can take a while to get ready. A pause, or a pod that would ignore the hold, may have come since. */
async function checkBeforeHold(run: Run): Promise<Result | undefined> {
  const node = await run.context.reader.readNode(run.proposal.finding.object).catch(unreadable("its node"));
  if (node && "is" in node) return node;
  const context = { ...run.context, whyOverBudget: () => undefined };
  return checkGuards({ ...run, context, reading: { ...run.reading, node } });
}

/** Keeps the evidence, takes from the budget, and waits for the node to be held. Gives a result if the run ends here. */
async function prepare(run: Run, trigger: Trigger, hold: Hold | undefined): Promise<Result | undefined> {
  const { proposal, reading, context, record } = run;
  const { object: pod } = proposal.finding;
  const whole = record && proposal.action.setsPhase ? await context.reader.withEvents(reading) : reading;
  const evidence = evidenceOf(proposal, whole, trigger, context.clock());
  const saved = record ? await keepEvidence(evidence, pod, context.config, context.writer?.cluster) : undefined;
  if (saved && "guard" in saved) return refused(saved);
  run.saved = saved;
  const obstacle = (await takeFromBudget(run)) ?? (await hold?.(pod, () => checkBeforeHold(run)));
  if (obstacle || context.signal.aborted) return obstacle ?? { is: "skipped" };
  if (record)
    context.log.info({ audit: true, dryRun: !context.writer, evidence }, `evidence before ${evidence.action}`);
  return undefined;
}

/** An action that changed nothing must not use up the budget, or crowd out the evidence of pods that are gone. */
async function undo({ context, entry, saved }: Run): Promise<void> {
  const isOther = ({ at, target }: BudgetEntry): boolean => at !== entry?.at || target !== entry.target;
  const refund = entry && context.state.update((state) => ({ ...state, budget: state.budget.filter(isOther) }));
  await refund?.catch(warnOnly(context, "return an unused action to the budget"));
  await saved?.discard().catch(warnOnly(context, "remove unused evidence"));
}

function requestsOf(pods: readonly Pod[]): Record<string, number> {
  const totals = new Map<string, number>();
  // A completion that is resumed has its phase already, but holds its room until its containers stop.
  for (const pod of pods.filter((each) => occupiesNode(each) || anythingRuns(each))) {
    for (const [resource, amount] of Object.entries({
      cpu: pod.cpuCores,
      memory: pod.memoryBytes,
      ...pod.extendedResources,
    })) {
      totals.set(resource, (totals.get(resource) ?? 0) + amount);
    }
  }
  return Object.fromEntries(totals);
}

async function follow(run: Run, cluster: Cluster, waiting: Promise<Ending>): Promise<Result> {
  const { proposal, reading, context, saved } = run;
  const brakeKey = brakeKeyOf(proposal, reading.nextTemplate);
  const at = run.entry?.at ?? context.clock();
  const [ending] = await Promise.all([
    waiting.catch((error) => (context.signal.aborted ? undefined : endingOf(error))),
    run.record && recordEvent(cluster, proposal).catch(warnOnly(context, "record an Event")),
    brakeKey &&
      context.state
        .update((state) => withRound(state, brakeKey, proposal.finding.object, at))
        .catch(warnOnly(context, "note the action for the brake")),
  ]);
  if (!ending) return { is: "skipped" };
  if (ending.outcome === "done") ending.freed = requestsOf(reading.jobPods ?? [proposal.finding.object]);
  await saved?.conclude(ending).catch(warnOnly(context, "add the outcome to the evidence"));
  return { is: "ended", ...ending, spent: true };
}

/** The wave may be minutes away, so the pod is read and checked when it begins. */
function joinWave(waves: Waves, ...call: Parameters<typeof attempt>): Attempt {
  const member = (hold: Hold): Promise<Result> => resultOf(attemptUnder(hold, ...call));
  return { is: "pending", inWave: true, result: waves.join(call[0].finding.object.nodeName ?? "", member) };
}

async function attemptUnder(hold: Hold | undefined, ...call: Parameters<typeof attempt>): Promise<Attempt> {
  const [candidate, trigger, context] = call;
  const { writer, log, signal, hardStopSignal } = context;
  for (let readings = 0; readings < MAX_READINGS; readings++) {
    const run = await readAndCheck(candidate, context);
    if ("is" in run) return run;
    const { proposal, reading } = run;
    const { object: pod } = proposal.finding;
    const held = needsHold(proposal, reading);
    if (writer && held && !hold) return joinWave(writer.waves, ...call);

    const obstacle = await prepare(run, trigger, held ? hold : undefined);
    if (obstacle) return undo(run).then(() => obstacle);
    if (!writer) return { is: "ended", outcome: "dry-run", message: "nothing was changed", spent: true };
    const task = { ...proposal, cluster: writer.cluster, log, signal, hardStopSignal };
    try {
      if (isFinished(pod) && canHold(reading))
        await writer.waves.holds
          .cover(pod, proposal.config.nodeHold.maxGrace)
          .catch(warnOnly(context, "hold the node"));
      const receipt = await proposal.action.write(task);
      return { is: "pending", inWave: false, result: follow(run, writer.cluster, proposal.action.wait(task, receipt)) };
    } catch (error) {
      const harmless = changedNothing(error);
      if (harmless) await undo(run);
      if (!isOutdated(error)) return { is: "ended", ...endingOf(error), spent: !harmless };
    }
  }
  return refused({ guard: "changed", why: "it kept changing between the reading and the action" });
}

/** Takes one candidate through the pipeline, and returns once the next candidate may follow. */
export async function attempt(candidate: Candidate, trigger: Trigger, context: RemediationContext): Promise<Attempt> {
  const { writer, reader } = context;
  // The worker has asked the guards from memory. To read each pod before its wave as well would split a node's pods.
  if (writer && trigger.by === "alert" && candidate.action.setsPhase) {
    const node = await reader.readNode(candidate.finding.object).catch(() => undefined);
    if (canHold({ node })) return joinWave(writer.waves, candidate, trigger, context);
  }
  return attemptUnder(undefined, candidate, trigger, context);
}

/** Waits for an attempt's final result. */
export function resultOf(begun: Attempt | Promise<Attempt>): Promise<Result> {
  return Promise.resolve(begun).then(
    (each) => (each.is === "pending" ? each.result : each),
    (error) => ({ is: "ended", outcome: "failed", message: messageOf(error), spent: false }),
  );
}
