import { loadAll } from "js-yaml";
import { ACTION_NAMES } from "../../src/model/remediation.js";
import { CHART } from "../../tools/deploy/chart.js";
import { type ApiObject, output, program, scratchFile } from "../harness/index.js";

export interface Release {
  name?: string;
  namespace?: string;
}

export async function helm(args: string[]): Promise<string> {
  return output(await program("helm"), args);
}

/** The arguments that `helm template` and `helm install` share. */
export function releaseArgs(
  values: object | string,
  { name = "kube-limbo", namespace = "kube-limbo" }: Release = {},
): string[] {
  return [name, CHART, `--namespace=${namespace}`, `--values=${scratchFile("values.yaml", values)}`];
}

export async function render(values: object | string = {}, release?: Release): Promise<ApiObject[]> {
  return loadAll(await helm(["template", ...releaseArgs(values, release)])).filter(Boolean) as ApiObject[];
}

/** The values that enforce these actions, with more settings of `remediation` and more values. */
export function enforcing(actions: readonly string[], remediation: object = {}, values: object = {}): object {
  return {
    webhook: { existingSecret: "kube-limbo-webhook" },
    config: { remediation: { mode: "enforce", actions, ...remediation } },
    // The test clusters have no StorageClass.
    evidence: { claim: { create: false } },
    ...values,
  };
}

export const EVERY_OPTION = enforcing(
  ACTION_NAMES,
  {},
  {
    replicas: 2,
    namespacesDenylist: ["sandbox"],
    evidence: { existingClaim: "evidence" },
    page: { expose: true, allowedHosts: ["limbo.example.com"] },
    tls: { existingSecret: "kube-limbo-tls" },
    serviceMonitor: { enabled: true, relabelings: [{ targetLabel: "cluster", replacement: "prod-eu" }] },
    prometheusRule: { enabled: true },
    alertmanagerConfig: { enabled: true },
    rulesConfigMap: { enabled: true },
    dashboards: { enabled: true, annotations: { grafana_folder: "Kubernetes" } },
    networkPolicy: { enabled: true, pageFrom: [{ podSelector: {} }] },
    imagePullSecrets: [{ name: "registry" }],
    env: [{ name: "NODE_OPTIONS", value: "--max-old-space-size=768" }],
    nodeSelector: { "kubernetes.io/os": "linux" },
    tolerations: [{ operator: "Exists" }],
    priorityClassName: "monitoring",
  },
);
