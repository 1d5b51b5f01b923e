import * as z from "zod";
import type { RemediationConfig } from "../config/remediation.js";
import type { StringMap } from "../model/objects.js";
import { type Duration, formatDuration, MINUTE } from "../model/time.js";
import { type Check, failure, failureOf, listed, ok, skipped, warning } from "./check.js";
import { type Endpoint, yamlIn } from "./endpoint.js";
import { effectiveRepeat, matcherOf, ROUTE, type Route, routeOf, routesFor, Unsupported } from "./route-tree.js";
import { type AlertSources, ANY_NAMESPACE, expectedAlerts, REMEDIATE } from "./rules.js";

const STATUS = z.object({ config: z.object({ original: z.string() }), versionInfo: z.object({ version: z.string() }) });
const WEBHOOK = z.object({ url: z.string().nullish(), http_config: z.record(z.string(), z.unknown()).nullish() });
const RECEIVER = z.looseObject({ name: z.string(), webhook_configs: z.array(WEBHOOK).default([]) });
const CONFIG = z.object({ route: ROUTE, receivers: z.array(RECEIVER) });
const SILENCE = z.object({
  id: z.string(),
  createdBy: z.string(),
  endsAt: z.string(),
  status: z.object({ state: z.string() }),
  matchers: z.array(
    z.object({ name: z.string(), value: z.string(), isRegex: z.boolean(), isEqual: z.boolean().default(true) }),
  ),
});
const FIRING = z.object({
  labels: z.record(z.string(), z.string()),
  receivers: z.array(z.object({ name: z.string() })),
  status: z.object({ inhibitedBy: z.array(z.string()).nullish() }),
});

type Firing = z.infer<typeof FIRING>;
type Status = z.infer<typeof STATUS>;
type Silence = z.infer<typeof SILENCE>;
type Webhook = z.infer<typeof WEBHOOK>;

interface Receiver {
  /** It holds a webhook that seems to be kube-limbo's. */
  isOurs: boolean;
  sendsToken: boolean;
  /** It holds any other integration. */
  notifies: boolean;
}

interface Routing {
  root: Route;
  receivers: ReadonlyMap<string, Receiver>;
}

export function readStatus(alertmanager: Endpoint): Promise<Status> {
  return alertmanager.get("/api/v2/status", STATUS);
}

function sendsToken({ http_config: http }: Webhook): boolean {
  return ["authorization", "bearer_token", "bearer_token_file", "http_headers"].some((key) => http?.[key]);
}

/** Newer Alertmanagers hide every webhook's URL, and a pager may be a webhook too, so ours is a best guess. */
function ourWebhooks({ route, receivers }: z.infer<typeof CONFIG>): Webhook[] {
  const possible = receivers.flatMap(({ name, webhook_configs }) =>
    webhook_configs
      .filter(({ url }) => !url?.startsWith("http") || /\/webhook\/?(\?|$)/.test(url))
      .map((webhook) => ({ name, webhook })),
  );
  const named = possible.filter(({ name, webhook }) => /limbo/i.test(`${name} ${webhook.url}`));
  const likely = (named.length > 0 ? named : possible.filter(({ name }) => name !== route.receiver)).map(
    ({ webhook }) => webhook,
  );
  return likely.some(sendsToken) ? likely.filter(sendsToken) : likely;
}

export function routingOf(status: Status): Routing {
  const config = CONFIG.safeParse(yamlIn(status.config.original)).data;
  if (!config) throw new Unsupported("this Alertmanager's configuration");
  const ours = ourWebhooks(config);
  const receivers = config.receivers.map((receiver): [string, Receiver] => {
    const own = receiver.webhook_configs.filter((webhook) => ours.includes(webhook));
    const integrations = Object.entries(receiver).flatMap(([key, list]) => (key.endsWith("_configs") ? list : []));
    const notifies = integrations.length > own.length;
    return [receiver.name, { isOurs: own.length > 0, sendsToken: own.some(sendsToken), notifies }];
  });
  return { root: routeOf(config.route), receivers: new Map(receivers) };
}

const OUR_ALERTS = `/api/v2/alerts?filter=${encodeURIComponent('alertname=~"Limbo.*"')}`;
const MAX_REPEAT: Duration = 2 * MINUTE;
const COPY_THE_ROUTE = "Put the route of rules/alertmanager.yml first in your tree, without continue.";

interface Delivery {
  alert: StringMap;
  to: (Partial<Receiver> & { name: string })[];
}

/** Alertmanager says where each firing alert goes. Only for the others do we walk the tree ourselves. */
function deliveriesOf({ root, receivers }: Routing, expected: readonly StringMap[], firing: Firing[]): Delivery[] {
  const answered = new Set(firing.map(({ labels }) => placeOf(labels)));
  const predicted = expected
    .filter((labels) => !answered.has(placeOf(labels)))
    .map((labels) => ({ labels, receivers: routesFor(root, labels).map(({ receiver }) => ({ name: receiver })) }));
  return [...firing, ...predicted].map((each) => ({
    alert: each.labels,
    to: each.receivers.map(({ name }) => ({ name, ...receivers.get(name) })),
  }));
}

function placeOf({ alertname, namespace }: StringMap): string {
  return `${alertname}/${namespace}`;
}

function namesOf(receivers: Delivery["to"]): string {
  return listed(receivers.map(({ name }) => name));
}

function whereOf(alerts: readonly StringMap[]): string {
  const namespaces = alerts.flatMap(({ namespace }) => namespace ?? []);
  return namespaces.length > 0 ? ` in ${listed(namespaces)}` : "";
}

function checkReachesWebhook({ root, receivers }: Routing, deliveries: readonly Delivery[]): Check[] {
  const ours = deliveries.flatMap(({ to }) => to.filter(({ isOurs }) => isOurs));
  const lost = deliveries.filter(({ to }) => !to.some(({ isOurs }) => isOurs));
  const checks: Check[] = [];
  if (lost.length > 0) {
    const instead = namesOf(lost.flatMap(({ to }) => to));
    const found = `${REMEDIATE}${whereOf(lost.map(({ alert }) => alert))} goes to ${instead}, not to kube-limbo's webhook`;
    const fix = `${COPY_THE_ROUTE} An AlertmanagerConfig matches only its own namespace, unless it is beside an Alertmanager whose alertmanagerConfigMatcherStrategy is OnNamespaceExceptForAlertmanagerNamespace: see docs/alerts.md.`;
    checks.push(failure("webhook route", found, fix));
  }
  if (ours.length === 0) return checks;

  const tokenless = ours.filter(({ sendsToken }) => !sendsToken);
  if (tokenless.length > 0) {
    const fix = "Give its webhook an http_config.authorization, as in rules/alertmanager.yml.";
    checks.push(failure("webhook route", `${namesOf(tokenless)} sends no bearer token`, fix));
  }
  if (checks.length === 0) {
    checks.push(
      ok("webhook route", `${REMEDIATE} reaches ${namesOf(ours)}${whereOf(deliveries.map(({ alert }) => alert))}`),
    );
  }
  const slowest = deliveries
    .flatMap(({ alert }) => routesFor(root, alert))
    .filter(({ receiver }) => receivers.get(receiver)?.isOurs)
    .reduce((most, route) => Math.max(most, effectiveRepeat(route)), 0);
  const found = `${REMEDIATE} is sent again every ${formatDuration(slowest)}`;
  const fix =
    "Set group_interval: 30s and repeat_interval: 50s on its route: an alert lets kube-limbo act for only 150 seconds.";
  return [...checks, slowest > MAX_REPEAT ? failure("repeat", found, fix) : ok("repeat", found)];
}

function checkNotifiesNobody(deliveries: readonly Delivery[]): Check {
  const noisy = deliveries.filter(({ to }) => to.some(({ notifies }) => notifies));
  if (noisy.length === 0) return ok("on-call route", `${REMEDIATE} reaches no person`);
  const told = namesOf(noisy.flatMap(({ to }) => to.filter(({ notifies }) => notifies)));
  return failure(
    "on-call route",
    `${REMEDIATE}${whereOf(noisy.map(({ alert }) => alert))} notifies ${told}, though it is not meant for people`,
    `${COPY_THE_ROUTE} The operator adds continue: there, follow it with a route from severity="none" to an empty receiver.`,
  );
}

function checkReachesPeople(deliveries: readonly Delivery[]): Check {
  const isHeard = ({ to }: Delivery): boolean => to.some(({ notifies }) => notifies);
  const unheard = deliveries.filter((delivery) => !isHeard(delivery));
  if (unheard.length === 0) {
    const told = deliveries.flatMap(({ to }) => to.filter(({ notifies }) => notifies));
    return ok("on-call route", `the other alerts reach ${namesOf(told)}`);
  }
  const heardSomewhere = new Set(deliveries.filter(isHeard).map(({ alert }) => alert.alertname));
  const names = unheard.map(({ alert }) => alert.alertname ?? "");
  const reached = unheard.flatMap(({ to }) => to);
  // Muting some namespaces is often deliberate, so it only warns. An alert that reaches nobody anywhere fails.
  return (names.every((name) => heardSomewhere.has(name)) ? warning : failure)(
    "on-call route",
    `nobody gets ${listed(names)}${whereOf(unheard.map(({ alert }) => alert))}: sent only to ${namesOf(reached)}`,
    reached.some(({ isOurs }) => isOurs)
      ? `Match ${REMEDIATE} alone on kube-limbo's route. Even with continue, it takes alerts from the root receiver.`
      : "Route them to a receiver that notifies someone.",
  );
}

export function checkRoutes(
  routing: Routing,
  alerts: readonly StringMap[],
  needsWebhook: boolean,
  firing: Firing[] = [],
): Check[] {
  const deliveries = deliveriesOf(routing, alerts, firing);
  const remediate = deliveries.filter(({ alert }) => alert.alertname === REMEDIATE);
  return [
    ...(needsWebhook ? checkReachesWebhook(routing, remediate) : []),
    checkNotifiesNobody(remediate),
    checkReachesPeople(deliveries.filter(({ alert }) => alert.alertname !== REMEDIATE)),
  ];
}

function checkSilences(silences: readonly Silence[], alerts: readonly StringMap[]): Check[] {
  const remediate = alerts.filter(({ alertname }) => alertname === REMEDIATE);
  const checks = silences.flatMap(({ id, createdBy, endsAt, matchers }): Check[] => {
    // Future owners are unknown, so assume that a matcher on the owner matches.
    const known = matchers
      .filter(({ name }) => name !== "owner_kind" && name !== "owner_name")
      .map(({ name, value, isRegex, isEqual }) => matcherOf(name, value, isRegex, isEqual));
    const muted = remediate.filter((alert) => known.every((matches) => matches(alert)));
    if (muted.length === 0) return [];
    const everyOwner = known.length === matchers.length;
    const found = `silence ${id}, by ${createdBy}, stops remediation${everyOwner ? "" : " of some owners"}${whereOf(muted)} until ${endsAt}`;
    const fix = 'Expire it, or add severity!="none" to it if it is meant only for people.';
    return [(everyOwner && muted.length === remediate.length ? failure : warning)("silences", found, fix)];
  });
  return checks.length > 0 ? checks : [ok("silences", `none on ${REMEDIATE}`)];
}

function checkInhibition(firing: readonly Firing[]): Check[] {
  const inhibited = firing.filter(({ labels, status }) => labels.alertname === REMEDIATE && status.inhibitedBy?.length);
  if (inhibited.length === 0) return [];
  const found = `another alert inhibits ${REMEDIATE}${whereOf(inhibited.map(({ labels }) => labels))}, which stops remediation`;
  return [failure("inhibition", found, 'Add severity!="none" to the target_matchers of that inhibit rule.')];
}

export async function* checkAlertmanager(
  alertmanager: Endpoint,
  remediation: RemediationConfig | undefined,
  sources: AlertSources,
): AsyncGenerator<Check> {
  try {
    const status = await readStatus(alertmanager);
    yield ok("alertmanager", `${alertmanager.url}, version ${status.versionInfo.version}`);
    const watches = remediation?.trigger === "watch";
    const matters = ({ alertname, namespace = "" }: StringMap): boolean =>
      alertname !== REMEDIATE || !(watches || remediation?.isExcluded(namespace));
    const routing = routingOf(status);
    const alerts = expectedAlerts(sources).filter(matters);
    const places = new Set(alerts.map(placeOf));
    const { cluster } = sources.common;
    const firing = (await alertmanager.get(OUR_ALERTS, z.array(FIRING))).filter(
      ({ labels }) =>
        matters(labels) &&
        (!cluster || (labels.cluster ?? cluster) === cluster) &&
        [labels, { ...labels, namespace: ANY_NAMESPACE }].some((alert) => places.has(placeOf(alert))),
    );
    const remediates = remediation?.mode !== "disabled" && alerts.some(({ alertname }) => alertname === REMEDIATE);
    yield* checkRoutes(routing, alerts, remediates, firing);
    if (!remediates) return yield skipped("webhook route", watches ? "the trigger is watch" : "nothing is remediated");
    yield* checkInhibition(firing);
    const silences = await alertmanager.get("/api/v2/silences", z.array(SILENCE));
    yield* checkSilences(
      silences.filter(({ status }) => status.state === "active"),
      alerts,
    );
  } catch (error) {
    if (!(error instanceof Unsupported)) return yield failureOf("alertmanager", error);
    const fix = "Check by hand with `amtool config routes test` and `amtool silence query`.";
    yield warning("routes", `doctor cannot evaluate ${error.message}`, fix);
  }
}
