import { Argument, Command, InvalidArgumentError, Option } from "commander";
import { UserError } from "../model/errors.js";
import { ACTION_NAMES } from "../model/remediation.js";
import { GROUPINGS } from "../report/history.js";
import { hostNameOf } from "../server/hosts.js";
import { completionScript, SHELLS } from "./completion.js";
import { doctor } from "./doctor.js";
import { explain } from "./explain.js";
import { fix } from "./fix.js";
import { checkFlags } from "./flags.js";
import { history } from "./history.js";
import { manifest } from "./manifest.js";
import { pause, resume } from "./pause.js";
import { scan } from "./scan.js";
import { serve } from "./serve.js";
import { print } from "./terminal.js";
import { VERSION } from "./version.js";

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Refuses a repeated flag. Helm merges repeated files, but here the last one would win in silence. */
function once(flag: string): (value: string, earlier: string | undefined) => string {
  return (value, earlier) => {
    if (earlier === undefined) return value;
    throw new UserError(`${flag} is given twice: join the files into one`);
  };
}

function narrowed(selector: string, earlier: string | undefined): string {
  return earlier === undefined || selector.trim() === "" ? selector : `${earlier},${selector}`;
}

function port(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError("A port is a number from 0 to 65535.");
}

function hostNames(text: string, earlier: string[] = []): string[] {
  const names = text.split(",").map((name) => hostNameOf(name.trim()));
  if (names.every((name) => name !== undefined)) return [...earlier, ...names];
  throw new InvalidArgumentError("Give names such as limbo.example.com, with no scheme, path or wildcard.");
}

function examples(name: string, ...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line.replace("$0", name)}`).join("\n")}`;
}

const DUMP_FLAG = ["-f, --filename <dump>", "read a dump, not the cluster; repeatable, - is standard input"] as const;
const NOW_FLAG = ["--now <time>", "judge as of this RFC 3339 time"] as const;
const SELECTOR_FLAG = ["-l, --selector <labels>", "only findings with these labels, as in app=web,tier!=db"] as const;
const GRACE_FLAG = [
  "--grace <duration>",
  "stands in for the graces and each after, but no wait that protects work",
] as const;
const STATE_FLAG = [
  "--state-namespace <name>",
  "the exporter's namespace (default: kube-limbo; a pause is looked for in all)",
] as const;
const DEFAULTS_FLAG = [
  "--no-installed-config",
  "without --config, use the defaults and not the exporter's configuration",
] as const;

/** The first is the default. */
function formatOption(...formats: string[]): Option {
  return new Option("-o, --output <format>", "the format").choices(formats).default(formats[0]);
}

function withFilters(command: Command): Command {
  return command
    .option(...SELECTOR_FLAG, narrowed)
    .option("--condition <a,b>", "only these conditions, such as main-terminated", collect)
    .option("--reason <a,b>", "only these reasons, such as ImagePull", collect)
    .option("--team <a,b>", "only these teams' namespaces", collect)
    .option(...GRACE_FLAG);
}

function valuesOption(): Option {
  return new Option("--values <file>", "the chart's values, in place of --config")
    .argParser(once("--values"))
    .conflicts("config");
}

function logLevelOption(): Option {
  const option = new Option("--log-level <level>", "the least level to log; the audit log is always written");
  return option.choices(["debug", "info", "warn", "error"]).default("info");
}

/** `finish` takes the exit code of the command that ran. */
export function createProgram(name: string, finish: (exitCode: number) => void): Command {
  const program = new Command(name)
    .description("Finds the pods that Kubernetes never finishes on its own, and clears them without losing work.")
    .version(VERSION)
    .exitOverride()
    .hook("preAction", (_, command) => checkFlags(command))
    .configureOutput({ outputError: (text, write) => write(`${text.trim().replace(/\n/g, " ")}\n`) })
    .addHelpText(
      "after",
      examples(name, "$0 scan", "$0 explain ci/build-x7k2p", "$0 fix -n ci --dry-run", "$0 help serve"),
    );

  const command = (usage: string, description: string, ...lines: string[]): Command =>
    program
      .command(usage)
      .description(description)
      .addHelpText("after", examples(name, ...lines))
      .optionsGroup("Cluster and configuration:")
      .option("--config <file>", "the configuration file", once("--config"))
      .option("--kubeconfig <file>", "the kubeconfig (default: $KUBECONFIG, ~/.kube/config, or the pod's account)")
      .option("--context <name>", "the kubeconfig's context")
      .option("-n, --namespaces <a,b>", "only these namespaces (default: all)", collect)
      .option("--namespaces-denylist <a,b>", "all namespaces but these", collect)
      .option("-A, --all-namespaces", "all namespaces, which is the default")
      .addOption(new Option("--namespace <name>").hideHelp())
      .on("option:namespace", function (this: Command, value: string) {
        this.setOptionValue("namespaces", collect(value, this.getOptionValue("namespaces")));
      })
      .optionsGroup("Options:");

  withFilters(
    command(
      "scan",
      "list the findings once",
      "$0 scan -n ci,batch -o wide",
      "kubectl get pods,jobs,namespaces -A -o json | $0 scan -f -",
      "$0 scan -f dump.yaml --now 2026-06-11T12:00:00Z -o json",
      "$0 scan -n preview-42 --grace 0s --fail",
    ),
  )
    .option(...DUMP_FLAG, collect)
    .addOption(formatOption("table", "wide", "json", "yaml", "name"))
    .addOption(valuesOption())
    .option(...NOW_FLAG)
    .option(...STATE_FLAG)
    .option(...DEFAULTS_FLAG)
    .addOption(new Option("--all-kinds", "look for deleted objects of every kind").conflicts("filename"))
    .option("--fail", "exit 1 if there are findings")
    .action(async (flags) => finish(await scan(flags)));

  command(
    "explain <object> [name]",
    "say why a pod or any other object will not go, and give the way out",
    "$0 explain awx-workers/automation-job-6991781-64z2g",
    "$0 explain reports/job/quarter-close",
    "$0 explain pvc/scratch -n ml",
    "$0 explain ns/old -o json",
  )
    .addOption(formatOption("text", "json"))
    .option(...DUMP_FLAG, collect)
    .option(...NOW_FLAG)
    .option(...STATE_FLAG)
    .option(...DEFAULTS_FLAG)
    .option(...GRACE_FLAG)
    .action(async (object, name, flags) =>
      finish(await explain(name === undefined ? object : `${object}/${name}`, flags)),
    );

  withFilters(
    command(
      "fix [object]",
      "show the plan, ask, and carry it out",
      "$0 fix --dry-run",
      "$0 fix billing/schema-migrate-tln72 --yes",
      "$0 fix cronjob/nightly -n reports",
      "$0 fix -n ci -l app=runner --grace 0s --action delete-pod",
    ),
  )
    .addOption(new Option("--action <name>", "in place of each finding's own action").choices(ACTION_NAMES))
    .option("--accept-rerun", "act even if work may be lost or run again")
    .addOption(formatOption("table", "json"))
    .option("--dry-run", "only show the plan")
    .option("-y, --yes", "do not ask; needs -n, --team or a named object")
    .option(...STATE_FLAG)
    .option(...DEFAULTS_FLAG)
    .addOption(logLevelOption())
    .action(async (pod, flags) => finish(await fix(pod, flags)));

  command("pause", "stop remediation, everywhere or in some namespaces", "$0 pause", "$0 pause -n billing --for 2h")
    .option("--for <duration>", "resume by itself after this long")
    .option("--reason <text>", "why, for whoever finds the pause")
    .option("--dry-run", "only show what would be paused")
    .option(...STATE_FLAG)
    .action(async (flags) => finish(await pause(flags)));

  command("resume", "end every pause, or that of some namespaces", "$0 resume", "$0 resume -n billing")
    .option(...STATE_FLAG)
    .action(async (flags) => finish(await resume(flags)));

  command(
    "history",
    "list the actions on record, and what they freed",
    "$0 history --since 12h",
    "$0 history --since 720h --by team -o csv",
  )
    .option("--since <duration>", "how far back, or an RFC 3339 time", "24h")
    .addOption(new Option("--by <group>", "add up the actions, and the hours held for nothing").choices(GROUPINGS))
    .addOption(formatOption("table", "json", "csv"))
    .option("--directory <folder>", "read this evidence folder, not the exporter's")
    .option(...STATE_FLAG)
    .action(async (flags) => finish(await history(flags)));

  command(
    "serve",
    "export metrics, show the findings page, and receive alerts",
    "$0 serve --config limbo.yaml --webhook-token-file /etc/limbo/token",
    "$0 serve --from-file dump.yaml",
  )
    .option("--port <port>", "for /metrics, /healthz, /readyz and /webhook", port, 8080)
    .option("--host <address>", "for --port (default: all interfaces in a pod, else 127.0.0.1)")
    .option("--page-port <port>", "for the findings page, which shows every tenant's pods", port, 8081)
    .option("--page-host <address>", "for --page-port (default: 127.0.0.1)")
    .option("--page-allowed-hosts <a,b>", "the names under which a proxy serves the page", hostNames)
    .option("--webhook-token-file <file>", "bearer tokens, one a line; without it the webhook is closed")
    .option("--tls-cert-file <file>", "serve HTTPS on both ports with this certificate")
    .option("--tls-key-file <file>", "and this key")
    .option("--from-file <dump>", "serve a dump, not a cluster; repeatable", collect)
    .option("--now <time>", "with --from-file: judge as of this RFC 3339 time")
    .addOption(logLevelOption())
    .action(async (flags) => finish(await serve(flags)));

  command(
    "doctor",
    "check the configuration, the permissions and the alert chain",
    "$0 doctor --service-account kube-limbo/kube-limbo",
    "$0 doctor --values limbo-values.yaml",
    "$0 doctor --prometheus-url http://localhost:9090 --alertmanager-url http://localhost:9093",
  )
    .addOption(valuesOption())
    .option(...STATE_FLAG)
    .option(...DEFAULTS_FLAG)
    .addOption(
      new Option(...DUMP_FLAG).argParser(collect).conflicts(["serviceAccount", "prometheusUrl", "alertmanagerUrl"]),
    )
    .option(...NOW_FLAG)
    .addOption(formatOption("text", "json"))
    .option("--service-account <namespace/name>", "check this account's permissions, not your own")
    .option("--prometheus-url <url>", "check the scrape, the rules and the webhooks")
    .option("--prometheus-header <name: value>", "send this header to Prometheus; repeatable", collect)
    .option("--prometheus-token-file <file>", "send this bearer token to Prometheus")
    .option("--alertmanager-url <url>", "check the routes and silences")
    .option("--alertmanager-header <name: value>", "send this header to Alertmanager; repeatable", collect)
    .option("--alertmanager-token-file <file>", "send this bearer token to Alertmanager")
    .action(async (flags) => finish(await doctor(flags)));

  program
    .command("manifest")
    .description("print what complete-pod needs in a cluster: the phase lock, and a place for reservations")
    .addHelpText("after", examples(name, "$0 manifest | kubectl apply -f -"))
    .option("--service-account <namespace/name>", "also let this account make reservations")
    .option("--reservation-namespace <name>", "remediation.nodeHold.namespace (default: kube-limbo-reservations)")
    .action(async (flags) => finish(await manifest(flags)));

  program
    .command("completion")
    .description("print the script that completes commands and flags in a shell")
    .addHelpText("after", examples(name, "source <($0 completion bash)", "$0 completion fish | source"))
    .addArgument(new Argument("<shell>", "the shell").choices(SHELLS))
    .action((shell) => print(completionScript(program, shell)));

  return program;
}
