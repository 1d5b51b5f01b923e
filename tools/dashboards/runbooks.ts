import { readFileSync } from "node:fs";
import { type Dashboard, DashboardBuilder } from "@grafana/grafana-foundation-sdk/dashboard";
import { PanelBuilder, TextMode } from "@grafana/grafana-foundation-sdk/text";
import { SCHEMA_VERSION, TAG } from "./frame.js";
import { DASHBOARD_UIDS, runbookPanelId } from "./uids.js";

/** docs/runbooks.md as a dashboard, so that an alert's runbook has an address wherever its dashboard has one. */
export function runbooks(): Dashboard {
  const page = readFileSync(new URL("../../docs/runbooks.md", import.meta.url), "utf8");
  // Links to the other pages would lead nowhere in Grafana.
  const [intro = "", ...sections] = page.replace(/\[([^\]]+)\]\([^)]+\)/g, "$1").split(/^## /m);
  const builder = new DashboardBuilder("kube-limbo / Runbooks")
    .uid(DASHBOARD_UIDS.runbooks)
    .description("What each alert means, and what to do about it.")
    .tags([TAG])
    .variables([])
    .annotations([]);
  for (const section of sections) {
    const [alert = "", ...lines] = section.split("\n");
    const content = `${lines.join("\n").trim()}\n\n${intro.replace(/^# .*/, "").trim()}`;
    builder.withPanel(
      new PanelBuilder()
        .id(runbookPanelId(alert))
        .title(alert)
        .mode(TextMode.Markdown)
        .content(content)
        .span(12)
        .height(12),
    );
  }
  return { ...builder.build(), schemaVersion: SCHEMA_VERSION };
}
