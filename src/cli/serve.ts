import { resolve } from "node:path";
import type { Cluster } from "../cluster/cluster.js";
import type { Config } from "../config/config.js";
import { loadConfig } from "../config/load.js";
import { keepHeapSmall, runExporter } from "../exporter.js";
import { UserError } from "../model/errors.js";
import type { Log } from "../model/log.js";
import { DEFAULT_NAMESPACE } from "../model/names.js";
import { Store } from "../state/store.js";
import { type CommonFlags, connectionOf, nowOf, scopeOf, withCluster } from "./flags.js";
import { createLog } from "./log.js";
import { storeFromDumps } from "./snapshot.js";
import { tokenReader } from "./tokens.js";
import { VERSION } from "./version.js";

const LOOPBACK = "127.0.0.1";

export interface ServeFlags extends CommonFlags {
  port: number;
  host?: string;
  pagePort: number;
  pageHost?: string;
  pageAllowedHosts?: string[];
  webhookTokenFile?: string;
  tlsCertFile?: string;
  tlsKeyFile?: string;
  fromFile?: string[];
  now?: string;
  logLevel: string;
}

function withoutEnforcing(config: Config, log: Log): Config {
  if (config.remediation.mode !== "enforce") return config;
  log.warn({}, "a dump cannot be changed, so the mode is dry-run");
  return { ...config, remediation: { ...config.remediation, mode: "dry-run" } };
}

/** In a pod, the exporter's own paths mean nothing to the reader, but `explain` can read its ConfigMap. */
function explainFlagsOf(flags: ServeFlags, cluster: Cluster | undefined): string[] {
  const own = cluster?.ownNamespace;
  if (own) return own === DEFAULT_NAMESPACE ? [] : ["--state-namespace", own];
  const kubeconfig = flags.kubeconfig && resolve(flags.kubeconfig);
  const connection = cluster ? connectionOf({ ...flags, kubeconfig }) : [];
  if (flags.config) return [...connection, "--config", resolve(flags.config)];
  return cluster ? [...connection, "--no-installed-config"] : [];
}

export async function serve(flags: ServeFlags): Promise<number> {
  const { tlsCertFile: certFile, tlsKeyFile: keyFile, webhookTokenFile, fromFile: dumps } = flags;
  const scope = scopeOf(flags);
  const now = nowOf(flags.now);
  if (now !== undefined && !dumps) throw new UserError("--now goes only with --from-file");
  if (!certFile !== !keyFile) throw new UserError("--tls-cert-file and --tls-key-file go together");
  const config = await loadConfig(flags.config);
  const log = createLog(flags.logLevel);
  const host = flags.host ?? (process.env.KUBERNETES_SERVICE_HOST ? undefined : LOOPBACK);
  const options = {
    ...{ scope, dumps, log, version: VERSION },
    address: { host, port: flags.port, flag: "--port" },
    pageAddress: { host: flags.pageHost ?? LOOPBACK, port: flags.pagePort, flag: "--page-port" },
    allowedHosts: flags.pageAllowedHosts ?? [],
    tls: certFile && keyFile ? { certFile, keyFile } : undefined,
    readTokens: webhookTokenFile === undefined ? undefined : await tokenReader(webhookTokenFile, log),
  };
  const run = (store: Store, cluster?: Cluster): Promise<void> =>
    runExporter({ ...options, store, cluster, explainFlags: explainFlagsOf(flags, cluster) });
  keepHeapSmall();
  if (dumps) {
    const setting = { config: withoutEnforcing(config, log), scope, clock: () => now ?? Date.now() };
    await run(await storeFromDumps(dumps, setting, { warn: (message) => log.warn({}, message) }));
  } else {
    await withCluster(flags, (cluster) =>
      run(new Store({ config, scope, origin: "watch", clock: cluster.now }), cluster),
    );
  }
  return 0;
}
