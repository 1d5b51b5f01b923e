import { program } from "../install/programs.js";
import { output } from "../run.js";
import { scratchFile } from "../scratch.js";
import { type Cluster, type ClusterAddress, connect, serverVersion } from "./handle.js";
import { installPhaseLock } from "./phase-lock.js";
import { startCluster } from "./start.js";

let shared: Cluster | undefined;

export function namesExistingCluster(): boolean {
  return Boolean(process.env.LIMBO_TEST_KUBECONFIG || process.env.LIMBO_TEST_CONTEXT);
}

async function existingCluster(): Promise<ClusterAddress> {
  const { LIMBO_TEST_KUBECONFIG: file, LIMBO_TEST_CONTEXT: context } = process.env;
  if (!file || !context) {
    throw new Error("To test on an existing cluster, set both LIMBO_TEST_KUBECONFIG and LIMBO_TEST_CONTEXT");
  }
  const kubectl = await program("kubectl");
  // Tests get a copy that holds this context and no other.
  const view = ["config", "view", "--minify", "--flatten", "--output=json"];
  const copy = await output(kubectl, [`--kubeconfig=${file}`, `--context=${context}`, ...view]);
  const kubeconfig = scratchFile("kubeconfig", copy);
  return { kubectl, kubeconfig, version: await serverVersion(kubectl, kubeconfig) };
}

/** Makes one cluster known to the processes that start from now on. Returns what stops it. */
export async function shareCluster(): Promise<() => Promise<void>> {
  const own = namesExistingCluster() ? undefined : await startCluster();
  const address = own?.address ?? (await existingCluster());
  await installPhaseLock(connect(address));
  process.env.LIMBO_TEST_SHARED_CLUSTER = JSON.stringify(address);
  return async () => own?.stop();
}

/** The cluster of all tests under test/cluster. It has the phase lock, and takes reservations. */
export function sharedCluster(): Cluster {
  const address = process.env.LIMBO_TEST_SHARED_CLUSTER;
  if (!address) throw new Error("Only tests under test/cluster have a shared cluster");
  shared ??= connect(JSON.parse(address));
  return shared;
}
