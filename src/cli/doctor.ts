import { connect } from "../cluster/connect.js";
import type { Config } from "../config/config.js";
import { loadConfig } from "../config/load.js";
import type { ServiceAccount } from "../doctor/account.js";
import { checkChain } from "../doctor/chain.js";
import { type Check, failure, failureOf, ok, skipped } from "../doctor/check.js";
import { checkCluster } from "../doctor/cluster.js";
import { endpointOf } from "../doctor/endpoint.js";
import { checkSettings } from "../doctor/settings.js";
import { messageOf, UserError } from "../model/errors.js";
import { isNamespaceName, isObjectName, STATE_NAME } from "../model/names.js";
import { counted, printable } from "../model/text.js";
import { checkWritable } from "../remediation/evidence-folder.js";
import { paint, type Style } from "../report/columns.js";
import { type CommonFlags, scopeOf } from "./flags.js";
import { print, screen } from "./terminal.js";

const STYLES: Readonly<Record<Check["status"], Style>> = { ok: "green", warn: "yellow", FAIL: "red", skipped: "dim" };
const STATUS_WIDTH = 9;
const NAME_WIDTH = 15;

export interface DoctorFlags extends CommonFlags {
  serviceAccount?: string;
  prometheusUrl?: string;
  alertmanagerUrl?: string;
}

function serviceAccountOf(text: string): ServiceAccount {
  const [namespace = "", name = "", ...rest] = text.split("/");
  if (rest.length === 0 && isNamespaceName(namespace) && isObjectName(name)) return { namespace, name };
  throw new UserError(`--service-account: "${text}" is not NAMESPACE/NAME`);
}

async function checkEvidence(directory: string, isElsewhere: boolean): Promise<Check> {
  if (isElsewhere) return skipped("evidence", `${directory} is in the exporter's pod: run doctor there to check it`);
  try {
    await checkWritable(directory);
    return ok("evidence", `${directory} is writable`);
  } catch (error) {
    const fix = "Mount a writable volume there, or change remediation.evidence.directory. Until then no action runs.";
    return failure("evidence", `${directory} is not writable: ${messageOf(error)}`, fix);
  }
}

async function* examine(flags: DoctorFlags): AsyncGenerator<Check> {
  // Bad usage ends the run before its first line.
  const { prometheusUrl, alertmanagerUrl } = flags;
  const scope = scopeOf(flags);
  const serviceAccount = flags.serviceAccount === undefined ? undefined : serviceAccountOf(flags.serviceAccount);
  const prometheus = prometheusUrl === undefined ? undefined : endpointOf("Prometheus", prometheusUrl);
  const alertmanager = alertmanagerUrl === undefined ? undefined : endpointOf("Alertmanager", alertmanagerUrl);

  let config: Config | undefined;
  try {
    config = await loadConfig(flags.config);
  } catch (error) {
    yield failureOf("configuration", error, "Correct the file. docs/configuration.md lists every key.");
  }
  const remediation = config?.remediation;
  if (remediation) {
    const mistakes = checkSettings(remediation, scope);
    const found = `${flags.config ?? "no --config, so the defaults"}: the mode is ${remediation.mode}`;
    yield* mistakes.length > 0 ? mistakes : [ok("configuration", found)];
    if (remediation.evidence) yield await checkEvidence(remediation.evidence.directory, serviceAccount !== undefined);
  }
  const question = { remediation, scope, serviceAccount, stateName: STATE_NAME };
  const namespaces = yield* checkCluster(() => connect(flags), question);
  yield* checkChain({ prometheus, alertmanager, config, namespaces });
}

function linesOf(check: Check): string[] {
  const status = paint(check.status.padEnd(STATUS_WIDTH), STYLES[check.status], screen());
  const line = status + check.name.padEnd(NAME_WIDTH) + printable(check.found);
  return "fix" in check ? [line, `${" ".repeat(STATUS_WIDTH + NAME_WIDTH)}fix: ${printable(check.fix)}`] : [line];
}

export async function doctor(flags: DoctorFlags): Promise<number> {
  const counts = { ok: 0, warn: 0, FAIL: 0, skipped: 0 };
  for await (const check of examine(flags)) {
    counts[check.status]++;
    print(linesOf(check));
  }
  print(["", `${counts.FAIL} failed, ${counted(counts.warn, "warning")}, ${counts.ok} ok, ${counts.skipped} skipped.`]);
  return counts.FAIL > 0 ? 1 : 0;
}
