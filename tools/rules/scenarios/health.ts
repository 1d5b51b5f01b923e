import { AWX, exporter, remediations, restarted, twoReplicas } from "./exporter.js";
import type { Firing, Scenario } from "./scenario.js";
import { between, type Curve, DAY, from, HOUR, labelled, type Series, series } from "./timeline.js";

function about(alert: string): (name: string, all: Series[], ...fires: Firing[]) => Scenario {
  return (name, all, ...fires) => ({ name, alert, minutes: HOUR, series: all, fires });
}

/** A counter that gains one a minute between two minutes. */
function counting(start: number, end: number = HOUR): Curve {
  return (minute) => Math.max(0, Math.min(minute, end) - start);
}

const eu = (all: Series[]): Series[] => labelled({ cluster: "eu" }, all);
const us = (all: Series[]): Series[] => labelled({ cluster: "us" }, all);
const EU = { cluster: "eu" };
const ENFORCE = { mode: "enforce" };

const down = about("LimboExporterDown");
const stale = about("LimboDataStale");
const idle = about("LimboRemediationIdle");
const failing = about("LimboRemediationFailing");
const budget = about("LimboBudgetExhausted");

const paused = about("LimboRemediationPaused");
const namespacePaused = about("LimboNamespacePaused");
const held = about("LimboNodeHeld");
const unlocked = about("LimboPhaseLockMissing");

const DUE = series("limbo_remediable_pods", { ...AWX, condition: "main-terminated" }, from(10, 3));
const FAILING = { namespace: "awx", team: "automation", action: "delete-pod" };
const webhooks = (code: string, curve: Curve | number): Series =>
  series("limbo_webhook_requests_total", { code }, curve);
const remaining = (curve: Curve | number): Series => series("limbo_remediation_budget_remaining", {}, curve);
const SPENT = remaining((minute) => (minute < 10 || minute % 10 === 9 ? 100 : 0));
const failures = (curve: Curve): Series => remediations("awx", "main-terminated", "failed", curve);
const LOST_JOBS = series("limbo_watch_stale", { resource: "jobs" }, (minute) => Number(minute >= 10));

const NODE = { node: "node-1" };
/** `expiry` gives the minute at which the node's hold should end, while it has one. */
const holding = (expiry: Curve): Series[] => [
  series("limbo_held_nodes", {}, (minute) => Number(expiry(minute) !== undefined)),
  series("limbo_node_hold_expiry_timestamp_seconds", NODE, (minute) => {
    const at = expiry(minute);
    return at === undefined ? undefined : at * 60;
  }),
];
/** A pause that will have stood for a day at minute 10. */
const pause = (end: number): Series =>
  series("limbo_remediation_paused_since_timestamp_seconds", {}, between(0, end, (10 - DAY) * 60));
const pauseOfAwx = (end: number): Series => ({
  ...pause(end),
  metric: "limbo_namespace_paused_since_timestamp_seconds",
  labels: { namespace: "awx" },
});
const lock = (curve: Curve | number): Series => series("limbo_phase_lock", {}, curve);
const refused = (guard: string, curve: Curve | number = (minute) => Number(minute >= 10)): Series =>
  series("limbo_remediation_refusals_total", { guard }, curve);
const trigger = (inForce: string): Series[] =>
  ["alert", "watch"].map((one) => series("limbo_remediation_trigger", { trigger: one }, Number(one === inForce)));

export const HEALTH: Scenario[] = [
  down("fires when the exporter is gone, until it is back", restarted([], 10, 30), { labels: {}, at: 15, until: 39 }),
  down("fires when the exporter was never scraped", [], { labels: {}, at: 5 }),
  down("fires for one cluster of two", [...eu(exporter([], { end: 10 })), ...us(exporter([]))], { labels: EU, at: 15 }),
  down("is silent for a restart", restarted([], 10, 3)),
  down("is silent while one replica answers", [...exporter([], { end: 10 }), ...exporter([], { instance: "b" })]),

  stale("fires once for two replicas", eu(twoReplicas([LOST_JOBS])), { labels: EU, at: 20 }),
  stale("fires for one stale replica", [...exporter([LOST_JOBS]), ...exporter([], { instance: "b" })], {
    labels: {},
    at: 20,
  }),
  stale("fires until a first sync", exporter([], { syncing: 30 }), { labels: {}, at: 10, until: 29 }),
  stale("stays firing through a restart", restarted([LOST_JOBS], 30, 4), { labels: {}, at: 20 }),
  stale("is silent for a start that takes minutes", exporter([], { syncing: 8 })),

  idle("fires once when no alert arrives", eu(twoReplicas([DUE, webhooks("202", 0)])), { labels: EU, at: 25 }),
  idle("fires when every alert is refused", exporter([DUE, webhooks("202", 0), webhooks("401", counting(10))]), {
    labels: {},
    at: 25,
  }),
  idle("fires when alerts stop arriving", exporter([DUE, webhooks("202", counting(10, 20))]), { labels: {}, at: 50 }),
  idle("stays firing through a restart", restarted([DUE, webhooks("202", 0)], 30, 4), { labels: {}, at: 25 }),
  idle("is silent when alerts reach either replica", [
    ...exporter([DUE, webhooks("202", 0)]),
    ...exporter([DUE, webhooks("202", counting(11))], { instance: "b" }),
  ]),
  idle(
    "is silent while alerts arrive for pods that a guard keeps refusing",
    exporter([DUE, webhooks("202", counting(10)), remediations("awx", "main-terminated", "done", 0)], ENFORCE),
  ),
  idle("is silent when the trigger is watch", twoReplicas([DUE, webhooks("202", 0), ...trigger("watch")], ENFORCE)),
  idle(
    "fires for an exporter that waits for alerts, beside one that does not",
    [
      ...exporter([DUE, webhooks("202", 0), ...trigger("alert")]),
      ...exporter([webhooks("202", 0), ...trigger("watch")], { instance: "b" }),
    ],
    { labels: {}, at: 25 },
  ),
  about("LimboRemediate")("is silent when the trigger is watch", exporter([DUE, ...trigger("watch")], ENFORCE)),
  idle("is silent when nothing is due", exporter([webhooks("202", 0)])),
  idle("is silent when remediation is disabled", exporter([DUE, webhooks("202", 0)], { mode: "disabled" })),

  failing("fires for repeated failures", eu(exporter([failures(counting(20))])), {
    labels: { ...EU, ...FAILING },
    at: 28,
  }),
  failing(
    "stays firing through a restart",
    [
      ...exporter([failures(counting(20))], { end: 35 }),
      ...exporter([failures(counting(39))], { instance: "b", start: 38 }),
    ],
    { labels: FAILING, at: 28 },
  ),
  failing("is silent for a single failure", exporter([failures(counting(20, 21))])),
  failing("is silent for actions that work", exporter([remediations("awx", "main-terminated", "done", counting(0))])),

  budget("fires once when every refill is spent at once", eu(twoReplicas([DUE, SPENT], ENFORCE)), {
    labels: EU,
    at: 40,
  }),
  budget("stays firing through a restart", restarted([DUE, SPENT], 45, 4, ENFORCE), { labels: {}, at: 40 }),
  budget(
    "is silent for a burst that three budgets cover",
    exporter([{ ...DUE, curve: between(10, 31, 200) }, SPENT], ENFORCE),
  ),
  budget("is silent when something else holds pods back", exporter([DUE, remaining(100)], ENFORCE)),
  budget("is silent in dry run", exporter([DUE, SPENT])),

  paused("fires once after a day, until the pause ends", eu(twoReplicas([pause(40)])), {
    labels: EU,
    at: 10,
    until: 39,
  }),
  paused("stays firing through a restart", restarted([pause(DAY)], 30, 4), { labels: {}, at: 10 }),
  paused("is silent for a shorter pause", exporter([pause(10)])),
  namespacePaused("fires after a day, through a restart, until the pause ends", restarted([pauseOfAwx(50)], 30, 4), {
    labels: { namespace: "awx", team: "automation" },
    at: 10,
    until: 49,
  }),
  namespacePaused("is silent for a shorter pause", exporter([pauseOfAwx(10)])),

  held("fires once past the expiry, until the reservation goes", eu(twoReplicas(holding(between(10, 30, 12)))), {
    labels: { ...EU, ...NODE },
    at: 18,
    until: 29,
  }),
  held("stays firing through a restart", restarted(holding(from(10, 12)), 30, 4), { labels: NODE, at: 18 }),
  held("is silent for a long hold that ends in time", exporter(holding(between(10, 40, 40)))),
  held("is silent for one hold after another", exporter(holding((minute) => minute + 1))),
  held("is silent for a hold that the next start removes", [
    ...exporter(holding(from(10, 12)), { end: 11 }),
    ...exporter(holding(between(10, 16, 12)), { instance: "b", start: 15 }),
  ]),

  unlocked(
    "fires from the first refusal until the lock is there",
    eu(twoReplicas([lock((minute) => Number(minute >= 40)), refused("phase-lock")], ENFORCE)),
    { labels: EU, at: 25, until: 39 },
  ),
  unlocked("fires where the lock cannot be listed", exporter([refused("phase-lock")], ENFORCE), { labels: {}, at: 25 }),
  unlocked("is silent for other guards", exporter([lock(0), refused("phase-lock", 0), refused("rerun")], ENFORCE)),
  unlocked("is silent in dry run", exporter([lock(0), refused("phase-lock")])),
];

export const SLOW_HEALTH: Scenario[] = [
  {
    ...down("stays firing for more than a day", exporter([], { end: 10 }), { labels: {}, at: 15 }),
    minutes: DAY + HOUR,
  },
];
