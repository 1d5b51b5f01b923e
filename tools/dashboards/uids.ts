import { createHash } from "node:crypto";

/** Alerts and bookmarks link to these, so they never change. */
export const DASHBOARD_UIDS = {
  overview: "kube-limbo-overview",
  owners: "kube-limbo-owners",
  remediation: "kube-limbo-remediation",
  runbooks: "kube-limbo-runbooks",
};

/** It follows from the name, so that a link outlasts a change in the order of the runbooks. */
export function runbookPanelId(alert: string): number {
  return createHash("sha256").update(alert).digest().readUIntBE(0, 3);
}
