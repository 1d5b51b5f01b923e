import { setMaxListeners } from "node:events";
import type { Agent } from "node:http";
import type { RequestOptions } from "node:https";
import { isIPv6 } from "node:net";
import { type Cluster as ClusterEntry, KubeConfig } from "@kubernetes/client-node";
import { HttpsProxyAgent } from "https-proxy-agent";
import { faultIn } from "../files/bytes.js";
import { UserError } from "../model/errors.js";
import { MalformedObject } from "../model/fields.js";
import { SECOND } from "../model/time.js";
import type { Cluster } from "./cluster.js";
import { identityOf, impersonationOf } from "./credentials.js";
import { oneLine } from "./errors.js";
import { type Credentials, NO_IDENTITY } from "./identity.js";
import { type Context, contextInFiles, contextInPod, kubeconfigPaths } from "./kubeconfig.js";
import { proxyVariable } from "./proxy.js";
import { expecting, hostOf, systemRoots } from "./tls.js";
import { CLIENT_NAME, clusterOver } from "./transport.js";

export interface ConnectOptions {
  kubeconfig?: string | undefined;
  context?: string | undefined;
}

const PROXY_SCHEMES = ["http", "https", "socks5", "socks5h"];

/** Text with no scheme gets the first of `schemes`. */
function urlOf(text: string, what: string, schemes: readonly string[]): URL {
  const full = `${text}`.includes("://") ? text : `${schemes[0]}://${text}`;
  if (URL.canParse(full) && schemes.includes(new URL(full).protocol.slice(0, -1))) return new URL(full);
  // The text is not quoted, since a URL can hold a password.
  throw new UserError(oneLine(`${what} is not a URL (${schemes.join(", ")})`));
}

function proxyOf({ name, proxyUrl }: ClusterEntry, server: URL, env: NodeJS.ProcessEnv): URL | undefined {
  if (proxyUrl) return urlOf(proxyUrl, `the proxy-url of cluster "${name}"`, PROXY_SCHEMES);
  const variable = proxyVariable(server, env);
  return variable ? urlOf(env[variable] ?? "", variable, PROXY_SCHEMES) : undefined;
}

export async function connectTo(context: Context, env: NodeJS.ProcessEnv = process.env): Promise<Cluster> {
  const { name, server, caData, caFile, skipTLSVerify, tlsServerName } = context.cluster;
  const schemes = caData || caFile || skipTLSVerify ? ["https", "http"] : ["http", "https"];
  const url = urlOf(server, `the server of cluster "${name}"`, schemes);
  const proxy = proxyOf(context.cluster, url, env);
  const secure = url.protocol === "https:";
  const cluster: ClusterEntry = {
    ...context.cluster,
    server: url.origin + url.pathname.replace(/\/+$/, ""),
    tlsServerName: undefined,
    // Without this the library refuses an http:// server, such as `kubectl proxy`.
    skipTLSVerify: skipTLSVerify || !secure,
    // With socks5h the proxy resolves the server's name, as it does for kubectl.
    proxyUrl: proxy?.href.replace(/^socks5:/, "socks5h:"),
  };
  // Like kubectl, send no credentials in the clear.
  const identity = secure ? await identityOf(context) : NO_IDENTITY;
  const user = secure
    ? { ...context.user, password: context.user.password ?? "", exec: undefined, authProvider: undefined }
    : { name: "", impersonateUser: context.user.impersonateUser };
  const isSocks = proxy?.protocol.startsWith("socks");
  const shared: RequestOptions = {
    ...expecting(tlsServerName || hostOf(url)),
    ca: secure && !caData && !caFile ? systemRoots(env) : undefined,
    // An idle connection is dropped before a load balancer would drop it. The SOCKS agent would end a quiet watch too.
    timeout: (isSocks ? 70 : 20) * SECOND,
  };
  const headers = { "user-agent": CLIENT_NAME, ...impersonationOf(context.written.user) };
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  let kept: { agent: Agent; certificates: string } | undefined;

  /** The library's agent cannot name an IPv6 address to a proxy, nor trust a proxy by the cluster's CA. */
  function agentFor({ agent, ca, cert, key, rejectUnauthorized }: RequestOptions): Agent {
    if (!proxy || isSocks || !(proxy.protocol === "https:" || [url, proxy].map(hostOf).some(isIPv6))) {
      return Object.assign(agent as Agent, { keepAlive: true });
    }
    const trust = { ...expecting(hostOf(proxy)), ca: [ca ?? [], systemRoots(env)].flat(), rejectUnauthorized };
    return new HttpsProxyAgent(proxy.href, { ...trust, cert, key, keepAlive: true, signal: closing.signal });
  }

  async function optionsWith(credentials: Credentials): Promise<RequestOptions> {
    const config = new KubeConfig();
    config.loadFromClusterAndUser(cluster, { ...user, ...credentials });
    const options: RequestOptions = { ...shared, headers: { ...headers } };
    await config.applyToHTTPSOptions(options).catch((error) => {
      throw faultIn(`the certificate or key ${error.path}`, error);
    });
    // The library makes an agent for each request. Keeping one, until a certificate changes, keeps its connections.
    const certificates = `${caFile && options.ca}${options.cert}${options.key}`;
    if (kept?.certificates !== certificates) kept = { agent: agentFor(options), certificates };
    return { ...options, agent: kept.agent };
  }

  // A missing certificate is reported now, and not by every request.
  await optionsWith({});
  const { ownNamespace } = context;
  return clusterOver({ server: cluster.server, ownNamespace, identity, optionsWith, close: () => closing.abort() });
}

/** Finds the cluster: the flag, $KUBECONFIG, ~/.kube/config, then the pod's service account. Sends nothing yet. */
export async function connect(options: ConnectOptions = {}, env: NodeJS.ProcessEnv = process.env): Promise<Cluster> {
  const paths = kubeconfigPaths(options.kubeconfig, env);
  try {
    if (paths.length > 0) return await connectTo(await contextInFiles(paths, options.context || undefined), env);
  } catch (error) {
    if (!(error instanceof MalformedObject)) throw error;
    throw new UserError(oneLine(`in the kubeconfig ${paths.join(", ")}, ${error.message}`));
  }
  const context = options.context ? undefined : contextInPod();
  if (!context) throw new UserError("no kubeconfig: pass --kubeconfig, set KUBECONFIG, or create ~/.kube/config");
  return connectTo(context, env);
}
