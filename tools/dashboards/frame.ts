import * as dashboard from "@grafana/grafana-foundation-sdk/dashboard";
import { DEFAULT_SETTINGS } from "../rules/settings.js";
import { DATASOURCE, type PanelBuilder } from "./panels.js";
import { CLUSTER, counted, NAMESPACE, POD_METRICS } from "./queries.js";
import { DASHBOARD_UIDS } from "./uids.js";

export const TAG = "kube-limbo";

/** The SDK writes its own newest; Grafana migrates an older one on import. */
export const SCHEMA_VERSION = 39;

/** "All" is `.*`, which also matches where there is no such label, as with `cluster` in a Prometheus of one cluster. */
function choice(name: string, label: string, selector: string): dashboard.QueryVariableBuilder {
  return new dashboard.QueryVariableBuilder(name)
    .label(label)
    .datasource(DATASOURCE)
    .query(`label_values(${selector}, ${name})`)
    .refresh(dashboard.VariableRefresh.OnTimeRangeChanged)
    .sort(dashboard.VariableSort.AlphabeticalAsc)
    .multi(true)
    .includeAll(true)
    .allValue(".*")
    .current({ text: "All", value: "$__all" });
}

export function ownerVariables(): dashboard.QueryVariableBuilder[] {
  const owned = `__name__=~"${[...Object.values(POD_METRICS), "limbo_stuck_jobs"].join("|")}", ${NAMESPACE}`;
  return [
    choice("owner_kind", "Owner kind", `{${owned}}`),
    choice("owner_name", "Owner", `{${owned}, owner_kind=~"$owner_kind"}`),
  ];
}

function remediationMarks(): dashboard.AnnotationQueryBuilder {
  const done = `limbo_remediations_total{${NAMESPACE}, outcome="done"}`;
  return new dashboard.AnnotationQueryBuilder()
    .name("Remediations")
    .datasource(DATASOURCE)
    .enable(true)
    .iconColor("blue")
    .expr(`${counted(done, "$__rate_interval", "cluster", "namespace", "action")} > 0`)
    .step("1m")
    .titleFormat("{{action}}")
    .textFormat("in {{namespace}}")
    .tagKeys("cluster,namespace,action");
}

export interface Page {
  name: keyof typeof DASHBOARD_UIDS;
  title: string;
  description: string;
  variables?: dashboard.QueryVariableBuilder[];
  /** A string starts a row with that title. */
  panels: (PanelBuilder | string)[];
}

/** What the dashboards share: variables, links to each other, and marks for remediations. */
export function framedDashboard(page: Page): dashboard.Dashboard {
  const builder = new dashboard.DashboardBuilder(`kube-limbo / ${page.title}`)
    .uid(DASHBOARD_UIDS[page.name])
    .description(page.description)
    .tags([TAG])
    .time({ from: "now-24h", to: "now" })
    .refresh("1m")
    .tooltip(dashboard.DashboardCursorSync.Crosshair)
    .variables([
      new dashboard.DatasourceVariableBuilder("datasource").label("Data source").type("prometheus"),
      choice("cluster", "Cluster", "limbo_build_info"),
      choice("team", "Team", `limbo_namespace_info{${CLUSTER}}`),
      choice("namespace", "Namespace", `limbo_namespace_info{${CLUSTER}, team=~"$team"}`),
      ...(page.variables ?? []),
      new dashboard.TextBoxVariableBuilder("findings")
        .label("Findings page")
        .description("Where your browser reaches the exporter's findings page, which has the pod names.")
        .defaultValue(DEFAULT_SETTINGS.findingsUrl)
        .current({ text: DEFAULT_SETTINGS.findingsUrl, value: DEFAULT_SETTINGS.findingsUrl }),
    ])
    .annotation(remediationMarks())
    .link(
      new dashboard.DashboardLinkBuilder("kube-limbo")
        .type(dashboard.DashboardLinkType.Dashboards)
        .tags([TAG])
        .includeVars(true)
        .keepTime(true),
    );
  for (const [index, panel] of page.panels.entries()) {
    if (typeof panel === "string") builder.withRow(new dashboard.RowBuilder(panel).id(index + 1));
    else builder.withPanel(panel.id(index + 1));
  }
  const built = builder.build();
  // The SDK's default would hide the links and the marks' switch in a menu.
  for (const control of [...(built.links ?? []), ...(built.annotations?.list ?? [])]) delete control.placement;
  return { ...built, schemaVersion: SCHEMA_VERSION };
}
