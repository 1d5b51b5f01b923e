import type { Cluster } from "../cluster/cluster.js";
import { type ConnectOptions, connect } from "../cluster/connect.js";
import type { Scope } from "../model/feed.js";
import { DEFAULT_NAMESPACE } from "../model/names.js";
import { type ChosenConfig, chooseConfig } from "../remediation/installed.js";
import { checkAlertmanager } from "./alertmanager.js";
import { attempt, type Check, failureOf, ok, skipped } from "./check.js";
import { checkCluster, checkPause, checkVersion, identify } from "./cluster.js";
import { type ConfigSource, checkConfiguration, chooseSubject, type Subject } from "./configuration.js";
import type { Endpoint } from "./endpoint.js";
import { watchedIn } from "./needs.js";
import type { ServiceAccount } from "./permissions.js";
import { checkPlans } from "./plans.js";
import { checkPrometheus } from "./prometheus.js";
import { type AlertSources, ANY_NAMESPACE } from "./rules.js";
import { checkWebhookIsOpen } from "./trigger.js";

export interface DoctorOptions {
  source: ConfigSource;
  connection: ConnectOptions;
  /** Undefined unless a flag gives it. */
  scope: Scope | undefined;
  serviceAccount: ServiceAccount | undefined;
  prometheus: Endpoint | undefined;
  alertmanager: Endpoint | undefined;
}

/** Every check, in the order of the chain: configuration, cluster, Prometheus, Alertmanager. */
export async function* runChecks(options: DoctorOptions): AsyncGenerator<Check> {
  const { source, serviceAccount, prometheus, alertmanager } = options;
  let cluster: Cluster | undefined;
  let reached: { cluster: Cluster; user: string | undefined; home: string; installed: ChosenConfig } | undefined;
  let connection: Check[];
  try {
    cluster = await connect(options.connection);
    const { user, version } = await identify(cluster);
    const home = source.stateNamespace ?? serviceAccount?.namespace ?? cluster.ownNamespace ?? DEFAULT_NAMESPACE;
    const installed = await chooseConfig(cluster, { installedConfig: source.installedConfig, stateNamespace: home });
    reached = { cluster, user, home, installed };
    connection = [ok("connection", `${cluster.server}, as ${user ?? "an unnamed user"}`), checkVersion(version)];
  } catch (error) {
    const fix = "Pass the --kubeconfig and --context with which `kubectl version` works.";
    connection = [failureOf("connection", error, fix), skipped("permission", "no connection")];
  }

  try {
    let subject: Subject | undefined;
    try {
      subject = await chooseSubject(source, reached?.installed);
    } catch (error) {
      yield failureOf("configuration", error, "Correct the file. docs/configuration.md lists every key.");
    }
    const config = subject?.config;
    const remediation = config?.remediation;
    const scope = options.scope ?? subject?.scope ?? { only: undefined, except: [] };
    const runsHere = !serviceAccount && (source.config !== undefined || cluster?.ownNamespace !== undefined);
    if (subject) yield* await checkConfiguration(subject, scope, runsHere);

    yield* connection;
    let watched = watchedIn(scope) ?? [];
    if (reached) {
      const { cluster, user, home, installed } = reached;
      const stateNamespace = source.stateNamespace ?? remediation?.stateNamespace ?? home;
      const install = {
        remediation,
        otherResources: config?.otherResources,
        scope,
        serviceAccount,
        stateNamespace,
        bringsPolicies: subject?.bringsPolicies,
      };
      watched = yield* checkCluster(cluster, user, install);
      if (remediation?.mode === "enforce") {
        if (remediation.trigger === "watch") yield ok("trigger", "watch, which needs no alert");
        else if (subject?.opensWebhook) yield ok("trigger", "alert, and the values give the webhook a token");
        else yield* await attempt("trigger", () => checkWebhookIsOpen(cluster, home));
      }
      yield* await attempt("pause", () => checkPause(cluster, stateNamespace));
      const compared =
        installed.scope && installed.config !== config ? { ...installed, scope: installed.scope } : undefined;
      if (config) yield* await attempt("plans", () => checkPlans(cluster, { config, scope }, compared));
    }

    const sources: AlertSources = {
      common: config?.clusterName ? { cluster: config.clusterName } : {},
      namespaces: (watched.length > 0 ? watched : [ANY_NAMESPACE]).map((namespace) => ({ namespace })),
      rules: [],
    };
    const toCheck = (flag: string, what: string): string =>
      remediation?.trigger === "watch"
        ? `not needed to act; pass ${flag} if you use the alerts`
        : `pass ${flag} to check ${what}`;
    if (prometheus) yield* checkPrometheus(prometheus, config, sources);
    else yield skipped("prometheus", toCheck("--prometheus-url", "the scrape, the rules and the webhooks"));
    if (alertmanager) yield* checkAlertmanager(alertmanager, remediation, sources);
    else yield skipped("alertmanager", toCheck("--alertmanager-url", "the routes and silences"));
  } finally {
    cluster?.close();
  }
}
