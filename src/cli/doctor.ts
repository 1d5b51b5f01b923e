import { runChecks } from "../doctor/doctor.js";
import { endpointOf, headersOf } from "../doctor/endpoint.js";
import { serviceAccountOf } from "../doctor/permissions.js";
import { counted, printable } from "../model/text.js";
import { paint } from "../report/columns.js";
import { type CommonFlags, scopeOf } from "./flags.js";
import { print, screen } from "./terminal.js";

const STYLES = { ok: "green", warn: "yellow", FAIL: "red", skipped: "dim" } as const;
const STATUS_WIDTH = 9;
const NAME_WIDTH = 15;

export interface DoctorFlags extends CommonFlags {
  values?: string;
  serviceAccount?: string;
  prometheusUrl?: string;
  prometheusHeader?: string[];
  prometheusTokenFile?: string;
  alertmanagerUrl?: string;
  alertmanagerHeader?: string[];
  alertmanagerTokenFile?: string;
}

export async function doctor(flags: DoctorFlags): Promise<number> {
  const { serviceAccount, prometheusUrl, alertmanagerUrl } = flags;
  const toPrometheus = await headersOf("Prometheus", flags.prometheusHeader, flags.prometheusTokenFile);
  const toAlertmanager = await headersOf("Alertmanager", flags.alertmanagerHeader, flags.alertmanagerTokenFile);
  const checks = runChecks({
    source: flags,
    connection: flags,
    scope: flags.namespaces || flags.namespacesDenylist || flags.allNamespaces ? scopeOf(flags) : undefined,
    serviceAccount: serviceAccount === undefined ? undefined : serviceAccountOf(serviceAccount),
    prometheus: prometheusUrl === undefined ? undefined : endpointOf("Prometheus", prometheusUrl, toPrometheus),
    alertmanager:
      alertmanagerUrl === undefined ? undefined : endpointOf("Alertmanager", alertmanagerUrl, toAlertmanager),
  });
  const counts = { ok: 0, warn: 0, FAIL: 0, skipped: 0 };
  for await (const { status, name, found, fix } of checks) {
    counts[status]++;
    print([paint(status.padEnd(STATUS_WIDTH), STYLES[status], screen()) + name.padEnd(NAME_WIDTH) + printable(found)]);
    if (fix) print([`${" ".repeat(STATUS_WIDTH + NAME_WIDTH)}fix: ${printable(fix)}`]);
  }
  print(["", `${counts.FAIL} failed, ${counted(counts.warn, "warning")}, ${counts.ok} ok, ${counts.skipped} skipped.`]);
  return counts.FAIL > 0 ? 1 : 0;
}
