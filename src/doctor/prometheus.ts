import * as z from "zod";
import type { Config } from "../config/config.js";
import type { StringMap } from "../model/objects.js";
import type { Mode } from "../model/remediation.js";
import { counted } from "../model/text.js";
import { formatDuration, SECOND } from "../model/time.js";
import { attempt, type Check, failure, failureOf, listed, ok, skipped, warning } from "./check.js";
import { type Endpoint, NoSuchApi, yamlIn } from "./endpoint.js";
import { type AlertSources, checkRules } from "./rules.js";
import { closedWebhook } from "./trigger.js";

type Sample = { labels: StringMap; value: number };
type Query = (promql: string) => Promise<Sample[]>;

const labels = z.record(z.string(), z.string());
const VECTOR = z.object({ result: z.array(z.object({ metric: labels, value: z.tuple([z.number(), z.string()]) })) });
const RULE = z.object({
  name: z.string(),
  health: z.string(),
  lastError: z.string().optional(),
  labels: labels.nullish(),
});
const RULES = z.object({ groups: z.array(z.object({ rules: z.array(RULE) })) });
const ALERTMANAGERS = z.object({ activeAlertmanagers: z.array(z.object({ url: z.string() })) });
const CONFIG = z.object({ global: z.object({ external_labels: labels }) });

const MAX_SCRAPE_AGE_SECONDS = 150;
/** A target that never answered can be recognised only by its job's name. */
const DOWN = `up == 0 and on (job, instance) (last_over_time(limbo_build_info[24h]) or up{job=~".*limbo.*"})`;
const UNTRIGGERED = `limbo_webhook_open == 0
  and on (cluster, job, instance) limbo_remediation_mode{mode="enforce"} == 1
  and on (cluster, job, instance) limbo_remediation_trigger{trigger="alert"} == 1`;
const WEBHOOKS = "limbo_webhook_requests_total";
const RECENT = "3m";
const WINDOW = "15m";
/** The wait for a group, one repeat and one scrape, with room to spare. */
const OVERDUE_SECONDS = 180;
const WEBHOOK_FIXES: Readonly<Record<string, string>> = {
  401: "Give Alertmanager's receiver the same bearer token as the exporter's --webhook-token-file.",
  403: "The webhook is closed: start the exporter with a --webhook-token-file that holds a token.",
};

async function read<Data>(prometheus: Endpoint, path: string, data: z.ZodType<Data>): Promise<Data> {
  return (await prometheus.get(`/api/v1/${path}`, z.object({ data }))).data;
}

/** Thanos and the like answer queries, but lack some of the other APIs. */
function undefinedIfAbsent(error: unknown): undefined {
  if (error instanceof NoSuchApi) return undefined;
  throw error;
}

export async function query(prometheus: Endpoint, promql: string): Promise<Sample[]> {
  const { result } = await read(prometheus, `query?query=${encodeURIComponent(promql)}`, VECTOR);
  return result.map(({ metric, value }) => ({ labels: metric, value: Number(value[1]) }));
}

/** External labels are on every alert, but on no series. Undefined if the server will not show them. */
async function readExternalLabels(prometheus: Endpoint): Promise<StringMap | undefined> {
  // A proxy may hide the configuration, and still pass every other request.
  const config = await read(prometheus, "status/config", z.object({ yaml: z.string() })).catch(() => undefined);
  return config && (CONFIG.safeParse(yamlIn(config.yaml)).data?.global.external_labels ?? {});
}

function valuesOf(samples: readonly Sample[], label: string): string {
  return listed(samples.map(({ labels }) => labels[label] ?? "(none)"));
}

async function checkScraped(query: Query): Promise<Check> {
  const [up, down] = await Promise.all([query("limbo_build_info"), query(DOWN)]);
  if (down.length > 0) {
    return (up.length > 0 ? warning : failure)(
      "scraped",
      `the scrape of ${valuesOf(down, "instance")} (job ${valuesOf(down, "job")}) fails`,
      "Read the error on Prometheus's Targets page. A NetworkPolicy or a mesh's strict mTLS may keep it out.",
    );
  }
  if (up.length > 0) {
    return ok(
      "scraped",
      `${counted(up.length, "exporter")} up, job ${valuesOf(up, "job")}, version ${valuesOf(up, "version")}`,
    );
  }
  return failure(
    "scraped",
    "Prometheus has no limbo_build_info",
    "Scrape the exporter's /metrics. A ServiceMonitor needs the labels that your Prometheus selects, often `release`.",
  );
}

/** Takes the series of limbo_namespace_info. */
export function checkLabels(namespaces: readonly Sample[], external: StringMap = {}): Check {
  if (namespaces.length === 0) return skipped("labels", "no series with a namespace yet");
  if (namespaces.some(({ labels }) => labels.exported_namespace)) {
    const servers = [external, ...namespaces.map(({ labels }) => labels)].map(({ prometheus }) => prometheus);
    const onOpenShift = servers.some((name) => name?.startsWith("openshift-user-workload-monitoring/"));
    return failure(
      "labels",
      "namespace has become exported_namespace, so alerts and remediation name the exporter's own namespace",
      onOpenShift
        ? "OpenShift's user-workload monitoring overrides honorLabels. Scrape the exporter with a Prometheus of your own."
        : "Set honor_labels: true on the scrape job, or honorLabels: true on the ServiceMonitor's endpoint.",
    );
  }
  if (namespaces.every(({ labels }) => labels.namespace)) return ok("labels", "namespace is intact");
  return failure("labels", "the namespace label is lost", "Remove the metric relabeling that drops it.");
}

/** Takes the `cluster` that each exporter's alerts would carry, "" for none. */
function checkClusterLabel(clusters: readonly string[], clusterName: string | undefined): Check {
  const name = "cluster label";
  const named = [...new Set(clusters.filter(Boolean))];
  if (clusterName === undefined && named.length > 1) {
    const fix = "Set clusterName in each exporter, so that it ignores the alerts of the others.";
    return warning(name, `this Prometheus holds the clusters ${listed(named)}, and clusterName is unset`, fix);
  }
  if (clusterName === undefined) return ok(name, "clusterName is unset, so the webhook takes every alert");
  if (named.includes(clusterName)) return ok(name, `alerts carry cluster=${clusterName}, as clusterName says`);
  if (clusters.includes("")) {
    const fix = `Give Prometheus the external label cluster: ${clusterName}, or unset clusterName.`;
    return warning(name, "alerts carry no cluster label, so clusterName filters nothing", fix);
  }
  return failure(
    name,
    `alerts carry cluster=${listed(named)}, but clusterName is ${clusterName}, so the webhook ignores them`,
    "Make clusterName and Prometheus's cluster label the same.",
  );
}

async function checkFresh(query: Query): Promise<Check> {
  const [stale, ages] = await Promise.all([
    query("limbo_watch_stale == 1"),
    query("time() - timestamp(limbo_build_info)"),
  ]);
  if (stale.length > 0) {
    return failure(
      "fresh",
      `${valuesOf(stale, "instance")} has no current view of ${valuesOf(stale, "resource")}`,
      "Read that exporter's log: it is still starting, lacks a permission, or cannot reach the API server.",
    );
  }
  const age = Math.max(0, ...ages.map(({ value }) => value));
  const scraped = `the last scrape was ${formatDuration(age * SECOND)} ago`;
  if (age > MAX_SCRAPE_AGE_SECONDS) return warning("fresh", scraped, "Scrape at least once a minute.");
  return ok("fresh", `every watch is current, and ${scraped}`);
}

/** The permissions were checked for doctor's configuration, which may not be the exporter's. */
export async function checkMode(query: Query, mode: Mode): Promise<Check> {
  const others = (await query("limbo_remediation_mode == 1")).filter(({ labels }) => labels.mode !== mode);
  if (others.length === 0) return ok("mode", `the exporter runs in ${mode}, as configured here`);
  const fix = "Pass the exporter's own file as --config, or restart the exporter if the file has changed.";
  return warning("mode", `the exporter runs in ${valuesOf(others, "mode")}, but this configuration says ${mode}`, fix);
}

/** The exporter's own count shows whether webhooks arrive, whatever the routes say. */
export async function checkDeliveries(query: Query): Promise<Check> {
  // A series that is gone or back at 0 was counted by an exporter that has been replaced since.
  const answersIn = (window: string) =>
    query(`sum by (cluster, code) (increase(${WEBHOOKS}[${window}]) > 0 and ${WEBHOOKS} > 0)`);
  const [recent, earlier, firing] = await Promise.all([
    answersIn(RECENT),
    answersIn(WINDOW),
    query(`max by (cluster) (time() - ALERTS_FOR_STATE{alertname="LimboRemediate"})`),
  ]);
  // Alertmanager repeats a refused webhook, so recent answers show whether an earlier fault is fixed.
  const [answers, window] = recent.length > 0 ? [recent, RECENT] : [earlier, WINDOW];
  const codes = answers.map(({ labels }) => labels.code ?? "").sort();
  const refused = codes.filter((code) => code !== "202");
  const accepted = codes.includes("202");
  if (refused.length > 0) {
    const fix = refused.map((code) => WEBHOOK_FIXES[code]).find(Boolean);
    return (accepted ? warning : failure)(
      "webhooks",
      `refused with ${refused.join(" and ")} in the last ${window}, and ${accepted ? "others" : "none"} accepted`,
      fix ?? "Alertmanager's log has the exporter's reason for each refusal.",
    );
  }
  if (accepted) return ok("webhooks", `accepted in the last ${window}, and none refused`);
  if (firing.length === 0)
    return skipped("webhooks", `none came in the last ${WINDOW}, and LimboRemediate is not firing`);
  const seconds = Math.max(...firing.map(({ value }) => value));
  return (seconds > OVERDUE_SECONDS ? failure : warning)(
    "webhooks",
    `LimboRemediate has been active for ${formatDuration(seconds * SECOND)}, and no webhook has arrived`,
    "The first takes a minute or two. Then check the route, its URL and any NetworkPolicy, and Alertmanager's log.",
  );
}

function checkAlerting(found: z.infer<typeof ALERTMANAGERS> | undefined, isNeeded: boolean): Check {
  if (!found) return skipped("alerting", "this server does not list its Alertmanagers");
  const hosts = found.activeAlertmanagers.map(({ url }) => (URL.canParse(url) ? new URL(url).host : "a bad URL"));
  if (hosts.length > 0) return ok("alerting", `Prometheus sends alerts to ${listed(hosts)}`);
  if (!isNeeded) return skipped("alerting", "Prometheus has no Alertmanager, and the trigger watch needs none");
  const fix = "Name one under alerting.alertmanagers, in Prometheus's configuration or the Prometheus resource.";
  return failure("alerting", "Prometheus has no active Alertmanager", fix);
}

async function* checkExporter(
  prometheus: Endpoint,
  config: Config | undefined,
  sources: AlertSources,
): AsyncGenerator<Check> {
  const exporters = await query(prometheus, "limbo_build_info");
  yield ok("prometheus", prometheus.url);
  const external = await readExternalLabels(prometheus);
  const clusters = exporters.map(({ labels }) => labels.cluster ?? external?.cluster ?? "");
  const cluster = clusters.find((name) => name === config?.clusterName) ?? clusters[0];
  sources.common = { ...(external ?? sources.common), ...(cluster && { cluster }) };
  // One Prometheus may hold several clusters. Only the one in clusterName is checked.
  const isOurs = (name: string | undefined): boolean =>
    !name || !cluster || cluster !== config?.clusterName || name === cluster;
  const ours: Query = async (promql) =>
    (await query(prometheus, promql)).filter(({ labels }) => isOurs(labels.cluster));

  yield* await attempt("scraped", () => checkScraped(ours));
  if (exporters.length === 0) return yield skipped("metrics", "labels, freshness and webhooks need a scrape");
  yield* await attempt("labels", async () => {
    const series = await ours("limbo_namespace_info");
    const namespaces = series.flatMap(({ labels }) => {
      const namespace = labels.exported_namespace ?? labels.namespace;
      return namespace ? [{ namespace, team: labels.team }] : [];
    });
    if (namespaces.length > 0) sources.namespaces = namespaces;
    return checkLabels(series, external);
  });
  if (!config) yield skipped("cluster label", "no configuration to compare it with");
  else if (!external && !cluster) yield skipped("cluster label", "this server does not show its external labels");
  else yield checkClusterLabel(clusters, config.clusterName);
  yield* await attempt("fresh", () => checkFresh(ours));
  if (config) yield* await attempt("mode", () => checkMode(ours, config.remediation.mode));
  if (config?.remediation.mode === "disabled") yield skipped("webhooks", "remediation is disabled");
  else if (config?.remediation.trigger === "watch") yield skipped("webhooks", "the trigger is watch");
  else yield* await attempt("webhooks", () => checkDeliveries(ours));
  yield* await attempt("trigger", async () => {
    const closed = await ours(UNTRIGGERED);
    return closed.length > 0 ? closedWebhook(valuesOf(closed, "instance")) : [];
  });
}

/** Also fills in `sources` with what Prometheus knows. */
export async function* checkPrometheus(
  prometheus: Endpoint,
  config: Config | undefined,
  sources: AlertSources,
): AsyncGenerator<Check> {
  try {
    yield* checkExporter(prometheus, config, sources);
  } catch (error) {
    return yield failureOf("prometheus", error);
  }
  yield* await attempt("rules", async () => {
    const groups = (await read(prometheus, "rules", RULES).catch(undefinedIfAbsent))?.groups;
    const alertmanagers = await read(prometheus, "alertmanagers", ALERTMANAGERS).catch(undefinedIfAbsent);
    sources.rules = groups?.flatMap(({ rules }) => rules) ?? [];
    // VictoriaMetrics leaves rules to vmalert and lists none. Unlike Prometheus, it has no API for Alertmanagers.
    const listsRules = groups && (groups.length > 0 || alertmanagers);
    const byAlert = config?.remediation.trigger !== "watch";
    return [...checkRules(listsRules ? sources.rules : undefined, byAlert), checkAlerting(alertmanagers, byAlert)];
  });
}
