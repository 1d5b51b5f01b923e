import {
  AWX,
  DAG,
  exporter,
  finalizerOrphans,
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
import type { Firing, Scenario } from "./scenario.js";
import { between, DAY, from, HOUR, labelled, onlyWhile, pods, type Series, series } from "./timeline.js";

const AWX_PAGE = { namespace: "awx", team: "automation" };
const DAG_PAGE = { namespace: "airflow", team: "data" };

export function page(name: string, minutes: number, all: Series[], ...fires: Firing[]): Scenario {
  return { name, alert: "LimboOrphansClimbing", minutes, series: all, fires };
}

// Fifty pods become findings at minute 30. Ten minutes to settle and fifteen of `for` put the page at minute 55.
const BURST = [mainTerminated(AWX, from(30, 50)), oldest("awx", "main-terminated", from(30, 25))];
const PAGED = { labels: AWX_PAGE, at: 55 };
const LONG_AGO = oldest("awx", "main-terminated", () => -9 * DAY);
const BAD_IMAGE = [
  pending(DAG, "ImagePull", from(30, 40)),
  oldest("airflow", "pending-timeout", from(30, 15)),
  remediations("airflow", "pending-timeout", "done", from(30, 0)),
];
const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

export const PAGE_FIRES: Scenario[] = [
  page("fires for a burst, from no series at all", 70, exporter(BURST), PAGED),
  ...["ContainerDied", "Overdue", "StillRunning"].map((reason) =>
    page(`fires for a burst of ${reason}`, 60, exporter([stuck(AWX, reason, from(30, 10))]), PAGED),
  ),
  page(
    "fires for a burst that comes as an old finished pod turns leftover",
    60,
    exporter([...BURST, oldest("awx", "leftover", from(30, -DAY))]),
    PAGED,
  ),
  page(
    "passes to a new team with no gap",
    90,
    exporter([
      ...BURST,
      watching("awx", between(0, 60, 1)),
      series("limbo_namespace_info", { namespace: "awx", team: "apps" }, from(60, 1)),
    ]),
    { ...PAGED, until: 74 },
    { labels: { namespace: "awx", team: "apps" }, at: 75 },
  ),
  page(
    "fires for a burst on top of an old backlog",
    70,
    exporter([mainTerminated(AWX, (minute) => (minute < 30 ? 400 : 412)), LONG_AGO]),
    PAGED,
  ),
  page(
    "fires for a burst in a namespace made minutes earlier",
    70,
    exporter([watching("awx", from(24, 1)), ...BURST]),
    PAGED,
  ),
  page(
    "fires for a pod a minute",
    70,
    exporter([
      mainTerminated(
        AWX,
        pods((minute) => minute - 20),
      ),
    ]),
    PAGED,
  ),
  page(
    "adds up the conditions",
    70,
    exporter([
      mainTerminated(AWX, from(30, 3)),
      pending(AWX, "ImagePull", from(30, 3)),
      stuck(AWX, "Terminating", from(30, 2)),
      finalizerOrphans(AWX, from(30, 2)),
    ]),
    PAGED,
  ),
  page(
    "fires once for a leak spread over many short-lived owners",
    80,
    exporter(range(20).map((run) => mainTerminated({ ...AWX, owner_name: `run-${run}` }, from(12 + 2 * run, 1)))),
    PAGED,
  ),
  page(
    "fires once for the cluster when a leak is spread thinly over namespaces",
    70,
    exporter(range(10).map((index) => mainTerminated({ ...AWX, namespace: `ci-${index}` }, from(30, 3)))),
    { labels: {}, at: 55 },
  ),
  page("fires for a namespace with no team", 70, exporter([stuck(WEB, "FinalizerHeld", from(30, 20))]), {
    labels: { namespace: "shop" },
    at: 55,
  }),
  page(
    "fires only for the cluster that leaks",
    70,
    [
      ...labelled({ cluster: "eu" }, exporter(BURST)),
      ...labelled({ cluster: "us" }, exporter([mainTerminated(AWX, 200), LONG_AGO])),
    ],
    { labels: { ...AWX_PAGE, cluster: "eu" }, at: 55 },
  ),
  page("fires once with two replicas", 70, twoReplicas(BURST), PAGED),
  page("stays firing through a restart", 110, restarted(BURST, 60, 3), PAGED),
  page("stays firing through an outage of twenty minutes", 120, restarted(BURST, 60, 19), PAGED),
  page("is not delayed by a restart while pending", 70, restarted(BURST, 45, 3), PAGED),
  page(
    "is neither delayed nor broken by missed scrapes",
    100,
    onlyWhile((minute) => minute % 7 !== 0, exporter(BURST)),
    PAGED,
  ),
  page("fires for a burst of young pods that came while the exporter was down", 70, restarted(BURST, 22, 7), {
    labels: AWX_PAGE,
    // The samples from before the outage have left the ten minutes sooner.
    at: 47,
  }),
  page(
    "fires for a leak that goes on after a first install",
    60,
    exporter([mainTerminated(AWX, (minute) => 300 + minute), LONG_AGO]),
    // The rise of the first minute counts as part of the backlog.
    { labels: AWX_PAGE, at: 36 },
  ),
  page(
    "fires for a burst after a revealed backlog has been cleared",
    120,
    exporter([
      mainTerminated(AWX, (minute) => between(20, 40, 500)(minute) ?? from(80, 15)(minute)),
      oldest("awx", "main-terminated", (minute) => between(20, 40, -9 * DAY)(minute) ?? from(80, 75)(minute)),
    ]),
    { labels: AWX_PAGE, at: 105 },
  ),
  page(
    "fires for a leak that outruns remediation",
    100,
    // Three a minute come, and twenty go every ten minutes.
    exporter(
      [
        mainTerminated(
          AWX,
          pods((minute) => 3 * minute - 20 * Math.floor(minute / 10)),
        ),
      ],
      { mode: "enforce" },
    ),
    { labels: AWX_PAGE, at: 29 },
  ),
  page("fires for a bad image as for any burst in dry run", 70, exporter(BAD_IMAGE), { labels: DAG_PAGE, at: 55 }),
  page(
    "fires for a bad image under enforce once remediation is overdue",
    140,
    exporter(BAD_IMAGE, { mode: "enforce" }),
    {
      labels: DAG_PAGE,
      at: 130,
    },
  ),
  page(
    "stays one page when a part is deleted by hand",
    120,
    exporter([
      mainTerminated(
        AWX,
        pods((minute) => (minute < 30 ? 0 : minute < 70 ? 80 : 50)),
      ),
    ]),
    PAGED,
  ),
  page(
    "stays one page for a count that hovers around the threshold",
    130,
    exporter([mainTerminated(AWX, (minute) => between(60, 90, 8)(minute) ?? from(30, 11)(minute))]),
    PAGED,
  ),
  page(
    "stays one page for a cluster whose count hovers around the threshold",
    100,
    exporter(
      range(5).map((index) =>
        mainTerminated({ ...AWX, namespace: `ci-${index}` }, (minute) => from(60, 5)(minute) ?? from(30, 6)(minute)),
      ),
    ),
    { labels: {}, at: 55 },
  ),
  page("resolves a quarter of an hour after a clean-up", 100, exporter([mainTerminated(AWX, between(30, 70, 50))]), {
    ...PAGED,
    until: 84,
  }),
];

/** Stories of days, told in steps of five minutes. */
export const SLOW_PAGE_FIRES: Scenario[] = [
  page(
    "fires, and stays one page, for three more pods an hour over two days with a restart",
    2 * DAY,
    restarted(
      [
        mainTerminated(
          AWX,
          pods((minute) => minute / 20),
        ),
        oldest("awx", "main-terminated", from(20, 15)),
      ],
      DAY,
      5,
    ),
    { labels: AWX_PAGE, at: 3 * HOUR + 45 },
  ),
  page(
    "fires for one more pod an hour",
    12 * HOUR,
    exporter([
      mainTerminated(
        AWX,
        pods((minute) => minute / HOUR),
      ),
    ]),
    {
      labels: AWX_PAGE,
      at: 10 * HOUR + 25,
    },
  ),
  page("resolves a day after a burst that nobody clears", DAY + 2 * HOUR, exporter(BURST), {
    ...PAGED,
    until: DAY + 40,
  }),
];
