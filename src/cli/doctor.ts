import type { Check } from "../doctor/check.js";
import { runChecks } from "../doctor/doctor.js";
import { checkDump } from "../doctor/dump.js";
import { endpointOf, headersOf } from "../doctor/endpoint.js";
import { serviceAccountOf } from "../doctor/permissions.js";
import { UserError } from "../model/errors.js";
import { counted, printable } from "../model/text.js";
import { paint } from "../report/columns.js";
import { type CommonFlags, nowOf, scopeOf } from "./flags.js";
import { storeFromDumps } from "./snapshot.js";
import { print, printJson, screen } from "./terminal.js";

const STYLES = { ok: "green", warn: "yellow", FAIL: "red", skipped: "dim" } as const;
const STATUS_WIDTH = 9;
const NAME_WIDTH = 15;

export interface DoctorFlags extends CommonFlags {
  values?: string;
  filename?: string[];
  now?: string;
  output: "text" | "json";
  serviceAccount?: string;
  prometheusUrl?: string;
  prometheusHeader?: string[];
  prometheusTokenFile?: string;
  alertmanagerUrl?: string;
  alertmanagerHeader?: string[];
  alertmanagerTokenFile?: string;
}

async function checksFor(flags: DoctorFlags): Promise<AsyncIterable<Check> | Check[]> {
  const { filename, serviceAccount, prometheusUrl, alertmanagerUrl } = flags;
  const scope = flags.namespaces || flags.namespacesDenylist || flags.allNamespaces ? scopeOf(flags) : undefined;
  const now = nowOf(flags.now);
  if (filename) {
    const clock = (): number => now ?? Date.now();
    return checkDump({ source: flags, scope, read: (setting) => storeFromDumps(filename, { ...setting, clock }) });
  }
  if (now !== undefined) throw new UserError("--now needs a dump: give -f");
  const toPrometheus = await headersOf("Prometheus", flags.prometheusHeader, flags.prometheusTokenFile);
  const toAlertmanager = await headersOf("Alertmanager", flags.alertmanagerHeader, flags.alertmanagerTokenFile);
  return runChecks({
    source: flags,
    connection: flags,
    scope,
    serviceAccount: serviceAccount === undefined ? undefined : serviceAccountOf(serviceAccount),
    prometheus: prometheusUrl === undefined ? undefined : endpointOf("Prometheus", prometheusUrl, toPrometheus),
    alertmanager:
      alertmanagerUrl === undefined ? undefined : endpointOf("Alertmanager", alertmanagerUrl, toAlertmanager),
  });
}

function linesOf({ status, name, found, fix }: Check): string[] {
  const line =
    paint(status.padEnd(STATUS_WIDTH), STYLES[status], screen()) + name.padEnd(NAME_WIDTH) + printable(found);
  return fix ? [line, `${" ".repeat(STATUS_WIDTH + NAME_WIDTH)}fix: ${printable(fix)}`] : [line];
}

export async function doctor(flags: DoctorFlags): Promise<number> {
  const checks: Check[] = [];
  const counts = { ok: 0, warn: 0, FAIL: 0, skipped: 0 };
  for await (const check of await checksFor(flags)) {
    counts[check.status]++;
    checks.push(check);
    if (flags.output === "text") print(linesOf(check));
  }
  if (flags.output === "json") printJson({ checks });
  else
    print([
      "",
      `${counts.FAIL} failed, ${counted(counts.warn, "warning")}, ${counts.ok} ok, ${counts.skipped} skipped.`,
    ]);
  return counts.FAIL > 0 ? 1 : 0;
}
