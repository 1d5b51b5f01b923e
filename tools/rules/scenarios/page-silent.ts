import {
  AWX,
  DAG,
  exporter,
  mainTerminated,
  oldest,
  pending,
  remediations,
  restarted,
  stuck,
  twoReplicas,
  WEB,
  watching,
} from "./exporter.js";
import { page } from "./page-fires.js";
import type { Scenario } from "./scenario.js";
import { between, DAY, from, HOUR, onlyWhile, pods, type Series, series } from "./timeline.js";

const LONG_AGO = oldest("awx", "main-terminated", () => -9 * DAY);
const BACKLOG = [mainTerminated(AWX, 300), LONG_AGO];
// The same namespace under a configuration that finds fewer pods. The oldest finding is the same, so it reveals no
// change.
const PART_OF_BACKLOG = [mainTerminated(AWX, 2), LONG_AGO];

function silent(name: string, minutes: number, all: Series[]): Scenario {
  return page(`is silent for ${name}`, minutes, all);
}

export const PAGE_SILENT: Scenario[] = [
  silent("nine pods", 70, exporter([mainTerminated(AWX, from(30, 9))])),
  silent(
    "12,000 leftover pods",
    70,
    exporter([series("limbo_leftover_pods", { ...WEB, reason: "Evicted" }, from(30, 12_000))]),
  ),
  silent("workers that outlive their leader", 70, exporter([stuck(DAG, "LeaderEnded", from(30, 500))])),
  silent("a long queue", 70, exporter([pending(DAG, "Queued", from(30, 500))])),
  silent("six pods seen by two replicas", 70, twoReplicas([mainTerminated(AWX, from(30, 6))])),
  silent("a spike that passes in twenty minutes", 80, exporter([mainTerminated(AWX, between(30, 50, 200))])),
  silent("a draining backlog", 70, exporter([mainTerminated(AWX, (minute) => 300 - minute), LONG_AGO])),
  silent("a first install with an old backlog", 70, exporter(BACKLOG, { start: 20, syncing: 2 })),
  silent(
    "a newly watched namespace with an old backlog",
    70,
    exporter([watching("shop"), ...onlyWhile((minute) => minute >= 30, [watching("awx"), ...BACKLOG])]),
  ),
  silent("an exporter restart", 70, restarted(BACKLOG, 30, 3)),
  silent("an outage of an hour", 130, restarted(BACKLOG, 30, HOUR)),
  silent(
    "missed scrapes",
    70,
    onlyWhile((minute) => minute % 7 > 1, exporter(BACKLOG)),
  ),
  silent("a second replica that comes and goes", 90, [
    ...exporter(BACKLOG),
    ...exporter(BACKLOG, { instance: "b", start: 20, end: 60 }),
  ]),
  silent(
    "a count that dips for five minutes",
    70,
    exporter([mainTerminated(AWX, (minute) => (minute >= 25 && minute < 30 ? 1 : 300)), LONG_AGO]),
  ),
  silent("an upgrade that reveals an old backlog", 70, [
    ...exporter([watching("awx")], { end: 30 }),
    ...exporter(BACKLOG, { instance: "b", start: 31, syncing: 1 }),
  ]),
  silent("a rolling change of configuration that reveals more of an old backlog", 80, [
    ...exporter(PART_OF_BACKLOG, { end: 40 }),
    ...exporter(BACKLOG, { instance: "b", start: 24, syncing: 6 }),
  ]),
  silent("a restart in place that reveals more of an old backlog", 70, [
    ...exporter(PART_OF_BACKLOG, { end: 30 }),
    ...exporter(BACKLOG, { start: 30 }),
  ]),
  silent("an old backlog revealed after an outage of an hour", 130, [
    ...exporter(PART_OF_BACKLOG, { end: 30 }),
    ...exporter(BACKLOG, { instance: "b", start: 90 }),
  ]),
  silent(
    "an old backlog revealed with no restart, as when an annotation is removed",
    70,
    exporter([watching("awx"), ...onlyWhile((minute) => minute >= 30, BACKLOG)]),
  ),
  silent(
    "old backlogs revealed thinly over many namespaces",
    70,
    exporter(
      ["a", "b", "c", "d", "e"].flatMap((namespace) => [
        mainTerminated({ ...AWX, namespace }, from(30, 8)),
        oldest(namespace, "main-terminated", from(30, -2 * DAY)),
      ]),
    ),
  ),
  silent(
    "a leak that remediation keeps up with",
    100,
    exporter(
      [
        mainTerminated(
          AWX,
          pods((minute) => (minute % 5) * 8),
        ),
      ],
      { mode: "enforce" },
    ),
  ),
  silent(
    "a bad image whose pods remediation deletes after their hour",
    3 * HOUR,
    exporter(
      [
        pending(
          DAG,
          "ImagePull",
          pods((minute) => Math.min(minute - 15, 46)),
        ),
        oldest("airflow", "pending-timeout", (minute) => from(16, Math.max(1, minute - 61))(minute)),
        remediations("airflow", "pending-timeout", "done", (minute) => from(16, Math.max(0, minute - 61))(minute)),
      ],
      { mode: "enforce" },
    ),
  ),
  silent(
    "a large burst that remediation drains at the pace of its budget",
    120,
    exporter([mainTerminated(AWX, (minute) => from(30, 3000 - 100 * Math.floor((minute - 30) / 10))(minute))], {
      mode: "enforce",
    }),
  ),
  silent("a crash-looping Deployment", 70, exporter([stuck(WEB, "CrashLoop", from(30, 80))])),
  silent(
    "a Deployment rolled out with a bad image or a failing init container",
    70,
    exporter([pending(WEB, "ImagePull", from(30, 40)), pending(WEB, "InitFailing", from(30, 40))]),
  ),
  silent(
    "a service that is not ready, or a lost node",
    70,
    exporter([stuck(WEB, "NotReady", from(30, 40)), stuck(WEB, "NodeNotReady", from(30, 40))]),
  ),
  silent(
    "pods that queue for capacity",
    70,
    exporter([
      pending(
        DAG,
        "Unschedulable",
        pods((minute) => 5 * minute),
      ),
    ]),
  ),
  silent(
    "a namespace that is deleted with its burst",
    80,
    exporter([watching("awx", between(0, 50, 1)), mainTerminated(AWX, between(30, 50, 50))]),
  ),
];

export const SLOW_PAGE_SILENT: Scenario[] = [
  silent("a flat backlog, for more than a day", DAY + 2 * HOUR, exporter(BACKLOG)),
  silent("a revealed backlog, for more than a day", DAY + 2 * HOUR, [
    ...exporter(PART_OF_BACKLOG, { end: 30 }),
    ...exporter(BACKLOG, { instance: "b", start: 30 }),
  ]),
  silent(
    "four more pods a day",
    3 * DAY,
    exporter([
      mainTerminated(
        AWX,
        pods((minute) => minute / (6 * HOUR)),
      ),
    ]),
  ),
];
