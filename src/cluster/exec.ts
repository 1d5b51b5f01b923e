import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { UserError } from "../model/errors.js";
import { type Fields, fieldsAt, flagAt, listAt, objectsAt, textAt, timeAt } from "../model/fields.js";
import { formatDuration, MINUTE, type Timestamp } from "../model/time.js";
import { oneLine } from "./errors.js";
import type { Credentials, Identity } from "./identity.js";
import type { Context } from "./kubeconfig.js";

/** Long enough to sign in with a device code. */
const TIMEOUT = 15 * MINUTE;

type Issued = Credentials & { expiresAt: Timestamp };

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

function parseIssued(output: string): Issued | undefined {
  try {
    const status = fieldsAt(JSON.parse(output), "status");
    const [token, cert, key = ""] = ["token", "clientCertificateData", "clientKeyData"].map((at) => textAt(status, at));
    const expiresAt = timeAt(status, "expirationTimestamp") ?? Number.POSITIVE_INFINITY;
    return token || cert ? { token, expiresAt, ...(cert && { certData: btoa(cert), keyData: btoa(key) }) } : undefined;
  } catch {
    // The parser's message would quote the credential.
    return undefined;
  }
}

async function runPlugin(context: Context, signal: AbortSignal): Promise<Issued> {
  const exec = fieldsAt(context.written.user, "exec");
  const command = textAt(exec, "command") ?? "";
  const fail = (why: string): never => {
    throw new UserError(oneLine(`the credential plugin ${command} ${why}`));
  };
  const interactive = process.stdin.isTTY === true && exec.interactiveMode !== "Never";
  const spec = { interactive, cluster: flagAt(exec, "provideClusterInfo") ? clusterInfo(context) : undefined };
  const env = { ...process.env };
  for (const variable of objectsAt(exec, "env")) env[textAt(variable, "name") ?? ""] = textAt(variable, "value") ?? "";
  env.KUBERNETES_EXEC_INFO = JSON.stringify({ kind: "ExecCredential", apiVersion: exec.apiVersion, spec });

  // As with kubectl, the plugin writes to our standard error: that is where it asks the user to sign in.
  const path = basename(command) === command ? command : resolve(context.userDir, command);
  const args = listAt(exec, "args").map(String);
  const child = spawn(path, args, { env, signal, stdio: [interactive ? "inherit" : "ignore", "pipe", "inherit"] });
  const output = text(child.stdout).catch(() => "");
  const timer = setTimeout(() => child.kill("SIGKILL"), TIMEOUT);
  try {
    const [exitCode, killedBy] = await once(child, "exit").catch(({ code }) =>
      fail(code === "ENOENT" ? `is not installed. ${textAt(exec, "installHint") ?? ""}` : `cannot be run (${code})`),
    );
    if (child.killed) fail(`gave no answer in ${formatDuration(TIMEOUT)}`);
    if (exitCode !== 0) fail(`failed with ${killedBy ?? `exit code ${exitCode}`}`);
    return parseIssued(await output) ?? fail("printed no ExecCredential with a token or a certificate");
  } finally {
    clearTimeout(timer);
    child.stdout.destroy();
  }
}

/**
 * Runs the plugin once for all who wait, and again when its credential expires or is rejected. The client library's
 * runner has no timeout, runs for every request when there is no expiry, and sets no KUBERNETES_EXEC_INFO.
 */
export function execIdentity(context: Context): Identity {
  const closing = new AbortController();
  let issued: Issued | undefined;
  let pending: Promise<Issued> | undefined;
  return {
    async current(): Promise<Credentials> {
      if (issued && Date.now() < issued.expiresAt) return issued;
      pending ??= runPlugin(context, closing.signal).finally(() => {
        pending = undefined;
      });
      issued = await pending;
      return issued;
    },
    rejected(credentials: Credentials): void {
      if (issued === credentials) issued = undefined;
    },
    close: () => closing.abort(),
  };
}
