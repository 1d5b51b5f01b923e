import { dump } from "js-yaml";
import { ruleGroups } from "./groups.js";
import { alertmanagerConfigSpec, alertmanagerFile } from "./routing.js";
import { DEFAULT_SETTINGS, type Settings } from "./settings.js";

export function yamlFile(comments: string[], content: object): string {
  const header = ["Generated from tools/rules. To change a setting, see docs/alerts.md.", ...comments];
  return header.map((line) => `# ${line}\n`).join("") + dump(content, { lineWidth: -1, noRefs: true });
}

/** The rules and the route in both forms, by file name. */
export function ruleFiles(overrides: Partial<Settings> = {}): Record<string, string> {
  const settings = { ...DEFAULT_SETTINGS, ...overrides };
  const groups = ruleGroups(settings);
  const metadata = {
    name: "kube-limbo",
    labels: { "app.kubernetes.io/name": "kube-limbo", release: settings.release },
  };
  return {
    "kube-limbo.rules.yml": yamlFile(["Needs Prometheus 2.42 or later, and a scrape with honor_labels: true."], {
      groups,
    }),
    "prometheusrule.yaml": yamlFile(["The release label must match your Prometheus's ruleSelector."], {
      apiVersion: "monitoring.coreos.com/v1",
      kind: "PrometheusRule",
      metadata,
      spec: { groups },
    }),
    "alertmanager.yml": yamlFile(
      [
        "Copy the kube-limbo receiver and its route into your own configuration. Put the route first, without",
        "`continue`. `on-call` stands for your root receiver, which goes on getting every other alert.",
      ],
      alertmanagerFile(settings),
    ),
    "alertmanagerconfig.yaml": yamlFile(
      [
        "By default the operator limits this route to alerts about its own namespace. Apply it in the Alertmanager's",
        "namespace, and set spec.alertmanagerConfigMatcherStrategy.type: OnNamespaceExceptForAlertmanagerNamespace on",
        "the Alertmanager (operator 0.84 or later). Or use the plain route.",
      ],
      {
        apiVersion: "monitoring.coreos.com/v1alpha1",
        kind: "AlertmanagerConfig",
        metadata,
        spec: alertmanagerConfigSpec(settings),
      },
    ),
  };
}
