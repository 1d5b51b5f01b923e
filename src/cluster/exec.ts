import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { UserError } from "../model/errors.js";
import { type Fields, fieldsAt, flagAt, listAt, MalformedObject, objectsAt, textAt, timeAt } from "../model/fields.js";
import { MINUTE, SECOND, type Timestamp } from "../model/time.js";
import type { Credentials, Identity } from "./credentials.js";
import { oneLine } from "./errors.js";
import type { Context } from "./kubeconfig.js";

const MAX_OUTPUT = 1024 * 1024;
const LIKE_A_SECRET = /[\w.+/=~-]{32,}/g;

interface Plugin {
  command: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  interactive: boolean;
}

interface Issued {
  credentials: Credentials;
  expiresAt: Timestamp;
}

function clusterInfo({ cluster, written }: Context): Fields {
  const extensions = objectsAt(written.cluster, "extensions");
  return {
    server: cluster.server,
    "tls-server-name": cluster.tlsServerName,
    "insecure-skip-tls-verify": cluster.skipTLSVerify || undefined,
    "certificate-authority-data": cluster.caFile ? readFileSync(cluster.caFile, "base64") : cluster.caData,
    "proxy-url": cluster.proxyUrl,
    config: extensions.find(({ name }) => name === "client.authentication.k8s.io/exec")?.extension,
  };
}

function pluginOf(context: Context): Plugin {
  const exec = fieldsAt(context.written.user, "exec");
  const command = textAt(exec, "command");
  if (command === undefined) throw new MalformedObject(`user "${context.user.name}" has no exec.command`);
  const interactive = process.stdin.isTTY === true && exec.interactiveMode !== "Never";
  const spec = { interactive, cluster: flagAt(exec, "provideClusterInfo") ? clusterInfo(context) : undefined };
  const env = { ...process.env };
  for (const variable of objectsAt(exec, "env")) env[textAt(variable, "name") ?? ""] = textAt(variable, "value") ?? "";
  env.KUBERNETES_EXEC_INFO = JSON.stringify({ kind: "ExecCredential", apiVersion: exec.apiVersion, spec });
  return {
    command: basename(command) === command ? command : resolve(context.userDir, command),
    args: listAt(exec, "args").map(String),
    env,
    interactive,
  };
}

function failure({ command }: Plugin, why: string): UserError {
  return new UserError(oneLine(`the credential plugin ${command} ${why}`));
}

function run(plugin: Plugin, closed: AbortSignal): Promise<string> {
  const { command, args, env, interactive } = plugin;
  const terminal = interactive ? "inherit" : undefined;
  const timeout = interactive ? 5 * MINUTE : 30 * SECOND;
  return new Promise((done, fail) => {
    const stdio = [terminal ?? "ignore", "pipe", terminal ?? "pipe"] as const;
    const child = spawn(command, args, { env, stdio: [...stdio], signal: closed });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name]?.setEncoding("utf8").on("data", (text: string) => {
        output[name] = (output[name] + text).slice(-MAX_OUTPUT);
      });
    }
    const giveUp = (why: string): void => {
      clearTimeout(timer);
      child.kill("SIGKILL");
      // A child of the plugin may hold these open.
      child.stdout?.destroy();
      child.stderr?.destroy();
      fail(failure(plugin, why));
    };
    const timer = setTimeout(giveUp, timeout, `gave no answer in ${timeout / SECOND} s`);
    child.on("error", ({ code }: NodeJS.ErrnoException) =>
      giveUp(code === "ENOENT" ? "is not installed" : `cannot be run (${code})`),
    );
    child.on("close", (code, signal) => {
      clearTimeout(timer);
      if (code === 0) return done(output.stdout);
      const lastWords = output.stderr.trim().split("\n").at(-1)?.replace(LIKE_A_SECRET, "[hidden]");
      fail(failure(plugin, `failed with ${signal ?? `exit code ${code}`}${lastWords ? `: ${lastWords}` : ""}`));
    });
  });
}

function parseIssued(output: string): Issued | undefined {
  try {
    const status = fieldsAt(JSON.parse(output), "status");
    const [token, cert] = [textAt(status, "token"), textAt(status, "clientCertificateData")];
    if (!token && !cert) return undefined;
    return {
      credentials: {
        token,
        ...(cert && { certData: btoa(cert), keyData: btoa(textAt(status, "clientKeyData") ?? "") }),
      },
      expiresAt: timeAt(status, "expirationTimestamp") ?? Number.POSITIVE_INFINITY,
    };
  } catch {
    // The parser's message would quote the credential.
    return undefined;
  }
}

/**
 * Runs the plugin once for all who wait, and again when its credential expires or is rejected. The client library's
 * runner has no timeout, runs for every request when there is no expiry, and sets no KUBERNETES_EXEC_INFO.
 */
export function execIdentity(context: Context): Identity {
  const plugin = pluginOf(context);
  const closing = new AbortController();
  let issued: Issued | undefined;
  let pending: Promise<Credentials> | undefined;
  const issue = async (): Promise<Credentials> => {
    try {
      issued = parseIssued(await run(plugin, closing.signal));
    } finally {
      pending = undefined;
    }
    if (!issued) throw failure(plugin, "printed no ExecCredential with a token or a certificate");
    return issued.credentials;
  };
  return {
    async current(): Promise<Credentials> {
      if (issued && Date.now() < issued.expiresAt) return issued.credentials;
      pending ??= issue();
      return pending;
    },
    rejected(credentials: Credentials): void {
      if (issued?.credentials === credentials) issued = undefined;
    },
    close: () => closing.abort(),
  };
}
