// Pods that depend on a leader. The store keeps only each group's few parts, so that it need not keep the pods.
import type { Config } from "../config/config.js";
import { anythingRuns, endOf, isFinished, type Job, type Pod } from "../model/objects.js";
import type { GroupShape, Platform, ValueSource } from "../model/platform.js";
import { latest, type Timestamp } from "../model/time.js";
import { type Detector, type Group, type GroupPart, type ReasonDefinition, stuck } from "./detector.js";
import { endedWorkOf } from "./main-terminated.js";
import { valueFrom } from "./platform.js";
import { rememberingLast } from "./remember.js";

export type { Group, GroupPart };

export type Membership = { group: string } & ({ is: "leader" | "follower"; shape: GroupShape } | { is: "replica" });

function membershipIn(platform: Platform, object: Pod | Job): Membership | undefined {
  const { group: shape, standbysBy } = platform;
  const groupBy = (sources: readonly ValueSource[]): string =>
    [object.namespace, platform.name, valueFrom(object, sources) ?? object.name].join("/");
  if (shape?.isLeader(object)) return { is: "leader", shape, group: groupBy(shape.by) };
  if (object.kind !== "Pod") return undefined;
  if (shape?.isFollower(object) && valueFrom(object, shape.by))
    return { is: "follower", shape, group: groupBy(shape.by) };
  return standbysBy && platform.matches(object) ? { is: "replica", group: groupBy(standbysBy) } : undefined;
}

export const membershipOf = rememberingLast((object: Pod | Job, config): Membership | undefined => {
  for (const platform of config.platforms) {
    const membership = (platform.group || platform.standbysBy) && membershipIn(platform, object);
    if (membership) return membership;
  }
  return undefined;
});

export function groupPartOf(object: Pod | Job, config: Config): GroupPart | undefined {
  const membership = membershipOf(object, config);
  if (!membership) return undefined;
  const part = (is: GroupPart["is"], since?: Timestamp): GroupPart => ({
    group: membership.group,
    is,
    name: object.name,
    since,
  });
  if (object.kind === "Job") return object.outcome ? part("ended", object.finishedAt) : part("leading");
  if (membership.is === "leader") {
    if (isFinished(object)) return part("ended", endOf(object));
    const work = endedWorkOf(object, config);
    return work && !work.presumed ? part("ended", work.endedAt) : part("leading");
  }
  if (isFinished(object)) return undefined;
  if (!object.ready?.holds) return part("unready", object.ready?.since);
  return membership.is === "replica" ? part("leading") : undefined;
}

/** The group whose parts can make this pod a finding, or clear it. */
export function groupFollowedBy(pod: Pod, config: Config): string | undefined {
  const membership = isFinished(pod) ? undefined : membershipOf(pod, config);
  return membership?.is === "leader" ? undefined : membership?.group;
}

export const leaderEnded: Detector = ({ pod, group, config }) => {
  const membership = group && pod.phase === "Running" && anythingRuns(pod) ? membershipOf(pod, config) : undefined;
  if (!group || membership?.is !== "follower" || group.parts.some(({ is }) => is === "leading")) return undefined;
  const ended = group.parts.filter(({ is }) => is === "ended");
  const began = pod.startedAt ?? pod.createdAt;
  if (ended.length > 0) {
    const name = ended.map((part) => part.name).sort()[0];
    const since = latest(began, ...ended.map((part) => part.since));
    return stuck("LeaderEnded", since, `it runs on, though its leader ${name} has ended`);
  }
  // A launcher may be made only once every worker is Ready.
  if (!membership.shape.isAlwaysLed(pod) || group.parts.length > 0) return undefined;
  return stuck(
    "LeaderEnded",
    latest(began, pod.ready?.since, group.changedAt),
    "it runs on, though its leader is gone",
  );
};

export const LeaderEnded: ReasonDefinition = {
  advice: "It will get no more work. Save what you need from it, and delete the job or application that it belongs to.",
  mustBeNamed: true,
  neverPages: true,
};
