import type { Agent } from "node:http";
import type { RequestOptions } from "node:https";
import { type Cluster as ClusterEntry, KubeConfig } from "@kubernetes/client-node";
import { faultIn } from "../files/bytes.js";
import { UserError } from "../model/errors.js";
import { MalformedObject } from "../model/fields.js";
import { SECOND } from "../model/time.js";
import type { Cluster } from "./cluster.js";
import { type Credentials, identityOf, impersonationOf, NO_IDENTITY } from "./credentials.js";
import { oneLine } from "./errors.js";
import { type Context, contextInFiles, contextInPod, kubeconfigPaths } from "./kubeconfig.js";
import { CLIENT_NAME, clusterOver } from "./transport.js";

export interface ConnectOptions {
  kubeconfig?: string | undefined;
  context?: string | undefined;
}

function urlOf(text: string, what: string, schemes: readonly string[]): URL {
  const full = `${text}`.includes("://") ? text : `${schemes[0]}://${text}`;
  if (URL.canParse(full) && schemes.includes(new URL(full).protocol.slice(0, -1))) return new URL(full);
  // The text is not quoted, since a URL can hold a password.
  throw new MalformedObject(`${what} is not a URL (${schemes.join(", ")})`);
}

/** Rewrites the entry so that the library reads it as kubectl does. */
function asKubectlReads(entry: ClusterEntry): ClusterEntry {
  const url = urlOf(entry.server, `server of cluster "${entry.name}"`, ["https", "http"]);
  const proxy =
    entry.proxyUrl && urlOf(entry.proxyUrl, `proxy-url of cluster "${entry.name}"`, ["http", "https", "socks5"]);
  return {
    ...entry,
    server: url.origin + url.pathname.replace(/\/+$/, ""),
    // Without this the library refuses an http:// server, such as `kubectl proxy`.
    skipTLSVerify: entry.skipTLSVerify || url.protocol === "http:",
    // With socks5h, the proxy resolves the server's name.
    proxyUrl: proxy ? proxy.href.replace(/^socks5:/, "socks5h:") : undefined,
  };
}

export async function connectTo(context: Context): Promise<Cluster> {
  const cluster = asKubectlReads(context.cluster);
  // Like kubectl, send no credentials in the clear.
  const secure = cluster.server.startsWith("https:");
  const identity = secure ? await identityOf(context) : NO_IDENTITY;
  const { name, impersonateUser, password } = context.user;
  const user = secure
    ? { ...context.user, password: password ?? "", exec: undefined, authProvider: undefined }
    : { name, impersonateUser };
  const headers = { "user-agent": CLIENT_NAME, ...impersonationOf(context.written.user) };
  // An idle connection is dropped before a load balancer would drop it. The SOCKS agent would end a quiet watch too.
  const timeout = (cluster.proxyUrl?.startsWith("socks") ? 70 : 20) * SECOND;
  let kept: { agent: Agent; certificates: string } | undefined;

  async function optionsWith(credentials: Credentials): Promise<RequestOptions> {
    const files = credentials.certData ? { certFile: undefined, keyFile: undefined } : {};
    const config = new KubeConfig();
    config.loadFromClusterAndUser(cluster, { ...user, ...credentials, ...files });
    const options: RequestOptions = { headers: { ...headers }, timeout };
    await config.applyToHTTPSOptions(options).catch((error) => {
      throw faultIn(`the certificate or key ${error.path}`, error);
    });
    // The library makes an agent for each request. Keeping one, until a certificate changes, keeps its connections.
    const certificates = `${options.ca}${options.cert}${options.key}`;
    if (kept?.certificates !== certificates) {
      kept = { agent: Object.assign(options.agent as Agent, { keepAlive: true }), certificates };
    }
    return { ...options, agent: kept.agent };
  }

  // A missing certificate is reported now, and not by every request.
  await optionsWith({});
  return clusterOver({ server: cluster.server, ownNamespace: context.ownNamespace, identity, optionsWith });
}

/** Finds the cluster: the flag, $KUBECONFIG, ~/.kube/config, then the pod's service account. Sends nothing yet. */
export async function connect(options: ConnectOptions = {}, env: NodeJS.ProcessEnv = process.env): Promise<Cluster> {
  const paths = kubeconfigPaths(options.kubeconfig, env);
  try {
    if (paths.length > 0) return await connectTo(await contextInFiles(paths, options.context || undefined));
  } catch (error) {
    if (!(error instanceof MalformedObject)) throw error;
    throw new UserError(oneLine(`in the kubeconfig ${paths.join(", ")}, ${error.message}`));
  }
  const context = options.context ? undefined : contextInPod();
  if (!context) throw new UserError("no kubeconfig: pass --kubeconfig, set KUBECONFIG, or create ~/.kube/config");
  return connectTo(context);
}
