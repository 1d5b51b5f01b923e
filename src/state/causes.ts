import { failedImageIn, failsToPull, pullCauseNeedsEvents, pullCauseOf, pullEventOf } from "../detect/pull.js";
import { type Finding, ownerKeyOf, type Reason } from "../model/finding.js";
import type { ClusterEvent, Pod } from "../model/objects.js";

type Subject = ClusterEvent["about"];

const MAX_MESSAGE_LENGTH = 500;

/** The reasons whose cause shows only in an Event, each with the Warnings that can be that cause. */
const WARNINGS: Partial<Record<Reason, RegExp>> = {
  Creating: /^(?!FailedScheduling$)/,
  Terminating: /Kill|PreStop|Unmount|Detach|GracePeriod/i,
  NoPods: /^FailedCreate/,
  ShortOfPods: /^FailedCreate/,
  NotScheduling: /^(FailedCreate|MissSchedule|UnparseableSchedule|UnknownTimeZone|InvalidSchedule)/,
};
/** After one of these Events, earlier Warnings are out of date. */
const PROGRESS = ["Pulling", "Pulled", "Created", "Started", "SuccessfulCreate"];
const ATTACHED = "SuccessfulAttachVolume";
/** The kubelet repeats this for any volume fault, so it would hide the one Event that names the fault. */
const VAGUE = /timed out waiting for the condition|context deadline exceeded/;

const timeOf = (event: ClusterEvent | undefined): number => event?.lastSeenAt ?? 0;

function causeOfPull(events: readonly ClusterEvent[], pod: Pod): ClusterEvent | undefined {
  const container = pod.containers.find(failsToPull);
  return container && !pullCauseOf(container) ? pullEventOf(container, pod, events) : undefined;
}

function causeAmong(events: readonly ClusterEvent[], { object, reason }: Finding): ClusterEvent | undefined {
  if (reason === "ImagePull" && object.kind === "Pod") return causeOfPull(events, object);
  const newestFirst = events.toReversed().sort((a, b) => timeOf(b) - timeOf(a));
  const progress = newestFirst.find((event) => PROGRESS.includes(event.reason));
  const attached = newestFirst.find((event) => event.reason === ATTACHED);
  const warnings = newestFirst.filter(
    (event) =>
      event.type !== "Normal" &&
      WARNINGS[reason]?.test(event.reason) &&
      timeOf(event) >= Math.max(timeOf(progress), event.reason === "FailedAttachVolume" ? timeOf(attached) : 0),
  );
  const slowPull = reason === "Creating" && progress?.reason === "Pulling" ? progress : undefined;
  return warnings.find(({ message }) => !VAGUE.test(message)) ?? warnings[0] ?? slowPull;
}

/** Puts the Event that names the cause at the start of the detail, where a narrow table still shows it. */
export function withCause<Found extends Finding>(finding: Found, events: readonly ClusterEvent[]): Found {
  const cause = finding.event === undefined && causeAmong(events, finding);
  if (!cause) return finding;
  const message = cause.message.replace("(combined from similar events): ", "").trim();
  const shown = message.length > MAX_MESSAGE_LENGTH ? `${message.slice(0, MAX_MESSAGE_LENGTH)}...` : message;
  return { ...finding, event: cause.reason, detail: `${cause.reason}: ${shown}; ${finding.detail}` };
}

export function needsEvent({ object, reason }: Finding): boolean {
  return reason === "ImagePull" && object.kind === "Pod" ? pullCauseNeedsEvents(object) : reason in WARNINGS;
}

/** The findings that need an Event. Owners take turns, so that one with thousands does not use up a bounded read. */
export function needingEvents(findings: Iterable<{ finding: Finding }>): Finding[] {
  const counts = new Map<string, number>();
  const ranked: { finding: Finding; rank: number }[] = [];
  for (const { finding } of findings) {
    if (!needsEvent(finding)) continue;
    const owner = ownerKeyOf(finding);
    const rank = counts.get(owner) ?? 0;
    counts.set(owner, rank + 1);
    ranked.push({ finding, rank });
  }
  return ranked.sort((a, b) => a.rank - b.rank).map(({ finding }) => finding);
}

function keyOf({ kind, namespace, name }: Subject): string {
  return [kind, namespace, name].join("/");
}

/** A dump trimmed by hand may have no UIDs. */
function isAbout({ about }: ClusterEvent, { uid }: Subject): boolean {
  return about.uid === uid || !about.uid || !uid;
}

/** An Event replaces only an older one of its own sort. The reason Failed alone stands for many faults. */
function sortOf(event: ClusterEvent): string {
  return [event.about.uid, event.reason, failedImageIn(event) ?? VAGUE.test(event.message)].join();
}

/** The Events that can name a finding's cause. They are kept after the cluster expires them, which takes an hour. */
export class Causes {
  private readonly events = new Map<string, ClusterEvent[]>();

  /** Keeps the newest Event of each sort for an object. Returns whether it kept this one. */
  add(event: ClusterEvent): boolean {
    if (event.type === "Normal" && !PROGRESS.includes(event.reason) && event.reason !== ATTACHED) return false;
    const key = keyOf(event.about);
    const kept = this.events.get(key) ?? [];
    const same = kept.find((each) => sortOf(each) === sortOf(event));
    if (timeOf(event) < timeOf(same) || (timeOf(event) === timeOf(same) && event.message === same?.message))
      return false;
    this.events.set(key, [...kept.filter((each) => each !== same), event]);
    return true;
  }

  of(object: Subject): ClusterEvent[] {
    if (this.events.size === 0) return [];
    return this.events.get(keyOf(object))?.filter((event) => isAbout(event, object)) ?? [];
  }

  forget(object: Subject): void {
    this.events.delete(keyOf(object));
  }

  addTo<Planned extends { finding: Finding }>(planned: Planned): Planned {
    const events = this.of(planned.finding.object);
    return events.length === 0 ? planned : { ...planned, finding: withCause(planned.finding, events) };
  }
}
