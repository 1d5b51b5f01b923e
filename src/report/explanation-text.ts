import type { Evidence } from "../model/evidence.js";
import type { Verdict } from "../model/finding.js";
import { type ClusterEvent, type Container, keyOf, kindNameOf } from "../model/objects.js";
import type { Plan } from "../model/remediation.js";
import { counted, printable } from "../model/text.js";
import { formatDuration, formatTimestamp, MINUTE, SECOND, type Timestamp } from "../model/time.js";
import { withCause } from "../state/causes.js";
import { nextStepFor } from "./advice.js";
import { treeLines } from "./chain.js";
import type { Explanation } from "./explanation.js";
import { ownerText } from "./view.js";

const MAX_EVENTS = 10;
const LABEL_WIDTH = 12;

/** A labelled paragraph, as `kubectl describe` lays one out. */
function section(label: string, lines: readonly string[]): string[] {
  return lines.map((line, index) => (index === 0 ? `${label}:` : "").padEnd(LABEL_WIDTH) + printable(line));
}

/** Rounds up, so that a time 2m59s away does not read as "in 2m". */
function timeUntil(time: Timestamp, now: Timestamp): string {
  const unit = time - now > 2 * MINUTE ? MINUTE : SECOND;
  return formatDuration(Math.ceil((time - now) / unit) * unit);
}

function headline(verdict: Verdict, now: Timestamp): string {
  if (verdict.is === "none") return `is not a finding: ${verdict.why}`;
  const what = `${verdict.finding.condition}/${verdict.finding.reason}`;
  if (verdict.is === "finding") return `is a finding: ${what}`;
  if (verdict.lookAgainAt < verdict.graceEndsAt) return `is not a finding, and will be ${what} only if it fails again`;
  return `is not a finding yet: it will be a finding in ${timeUntil(verdict.graceEndsAt, now)} (${what}) if nothing changes`;
}

export function describePlan(plan: Plan, now: Timestamp): string {
  if (plan.is === "none") return `no action: ${plan.why}`;
  const { action, rule, dueAt } = plan.remedy;
  const source = rule === "default" ? "the default" : rule;
  if (plan.is === "forbidden") return `no action: ${action} (${source}) is refused, as ${plan.refusal.why}`;
  return `${action} (${source})${dueAt > now ? `, due in ${timeUntil(dueAt, now)}` : ""}`;
}

function describeContainer({ name, type, state, restarts }: Container): string {
  const status = state.is === "terminated" ? `exited ${state.exitCode}` : state.is;
  const notes = [
    type === "app" ? undefined : type,
    state.is === "running" ? undefined : state.reason,
    restarts > 0 ? `${restarts} restarts` : undefined,
  ].filter(Boolean);
  return `${name}: ${status}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}`;
}

/** Shows the warnings, which name the cause. If there are none, it shows the newest Events. */
function describeEvents(events: readonly ClusterEvent[], now: Timestamp): string[] {
  const warnings = events.filter(({ type }) => type !== "Normal");
  return (warnings.length > 0 ? warnings : events)
    .toSorted((a, b) => (a.lastSeenAt ?? 0) - (b.lastSeenAt ?? 0))
    .slice(-MAX_EVENTS)
    .map(({ reason, message, count, lastSeenAt }) => {
      const age = lastSeenAt === undefined ? "" : `${formatDuration(now - lastSeenAt)} ago, `;
      return `${age}${reason}${count > 1 ? ` (x${count})` : ""}: ${message}`;
    });
}

function describeGuards(guards: Explanation["guards"]): string[] {
  const refusals = guards.flatMap(({ guard, why }) => (why === undefined ? [] : `${guard}  REFUSES: ${why}`));
  const passed = guards.length - refusals.length;
  return passed === 0
    ? refusals
    : [...refusals, `${counted(passed, refusals.length > 0 ? "other check" : "check")} passed`];
}

export interface Extras {
  events: readonly ClusterEvent[];
  notes: string[];
  now: Timestamp;
}

export function explanationText(
  { object, verdict, plan, rule, mode, guards, look, wayOut, lasting, chain, holdsUp, siblings }: Explanation,
  { events, notes, now }: Extras,
): string[] {
  const name = object.kind === "Namespace" || object.namespace === "" ? object.name : keyOf(object);
  const lines = [printable(`${kindNameOf(object)} ${name} ${headline(verdict, now)}`), ""];
  const finding = verdict.is === "none" ? undefined : withCause(verdict.finding, events);
  if (finding) {
    lines.push(
      ...section("Why", [finding.detail]),
      ...section("Since", [`${formatTimestamp(finding.since)} (${formatDuration(now - finding.since)} ago)`]),
      ...section("Owner", [ownerText(finding.owner)]),
      ...section("Platform", finding.platform ? [finding.platform.name] : []),
    );
  }
  lines.push(
    ...section("Held by", treeLines(chain)),
    ...section("Holds up", treeLines(holdsUp)),
    ...section("Siblings", siblings ? [siblings] : []),
    ...section("Containers", object.kind === "Pod" ? object.containers.map(describeContainer) : []),
    ...section("Events", describeEvents(events, now)),
    ...section("Advice", finding ? [nextStepFor(finding)] : []),
    ...section("Plan", plan && (object.kind === "Pod" || object.kind === "Job") ? [describePlan(plan, now)] : []),
    ...section("Rule", rule ? ["To act on findings like this one, add to remediation.rules:", rule] : []),
    ...section("Mode", plan?.is === "remedy" && mode ? [`${mode}, by this configuration`] : []),
    ...section("Guards", describeGuards(guards)),
    ...section("To look", look),
    ...section(
      "Way out",
      wayOut.flatMap(({ command, risk }) => [command, `  Risk: ${risk}`]),
    ),
    ...section("For good", lasting ? [lasting.sentences.join(" "), ...(lasting.command ? [lasting.command] : [])] : []),
    ...section("In Git", lasting?.yaml ?? []),
    ...section("Notes", notes),
  );
  return lines;
}

function describeTrigger({ trigger }: Evidence): string {
  if (trigger.by === "alert") return `the alert ${trigger.alert.name ?? "(unnamed)"}`;
  if (trigger.by === "watch") return "the exporter saw that it was due";
  return trigger.by === "fix" ? `kube-limbo fix, run by ${trigger.user}` : "a restart, to finish what was begun";
}

export function evidenceText(evidence: Evidence): string[] {
  const { action, at, rule, outcome, message, events, logs = {} } = evidence;
  return [
    printable(`Pod ${keyOf(evidence)} is gone. It was a finding: ${evidence.condition}/${evidence.reason}`),
    "",
    ...section("Why", [evidence.detail]),
    ...section("Since", [evidence.since]),
    ...section("Owner", [ownerText(evidence.owner)]),
    ...section("Run", evidence.runId ? [evidence.runId] : []),
    ...section("Action", [`${action} (${rule}) at ${at}, after ${describeTrigger(evidence)}`]),
    ...section("Outcome", [outcome ? `${outcome}: ${message}` : "not recorded"]),
    ...section(
      "Events",
      events.map(({ reason, message }) => `${reason}: ${message}`),
    ),
    ...Object.entries(logs).flatMap(([container, text]) =>
      section("Log", [`--- ${container}`, ...text.trimEnd().split("\n")]),
    ),
    ...section("Notes", evidence.gaps),
  ];
}
