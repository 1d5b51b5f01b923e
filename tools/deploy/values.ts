import { z } from "zod";
import { settingsSchema } from "../../src/config/schema.js";
import { NAMESPACE_SYNTAX } from "../../src/model/names.js";
import { ALERT_DEFAULTS } from "./alert-settings.js";

const PROMETHEUS_DURATION = /^(\d+[wdhms])+$/;

const text = z.string();
const flag = z.boolean();
const duration = z.string().regex(PROMETHEUS_DURATION);
const namespace = z.string().regex(NAMESPACE_SYNTAX);
const namespaces = z.array(namespace);
const labels = z.record(text, text.nullable());
/** Copied into a Kubernetes object, for the API server to check. */
const fields = z.record(text, z.unknown());

function section(shape: z.ZodRawShape): z.ZodType {
  return z.strictObject(shape).partial();
}

function shapedLike(standard: string | number): z.ZodType {
  if (typeof standard === "number") return z.int().min(1);
  return PROMETHEUS_DURATION.test(standard) ? duration : text;
}

const remediation = settingsSchema.shape.remediation.unwrap();
const evidence = remediation.shape.evidence.unwrap().shape;

const claim = section({
  create: flag,
  size: text.min(1),
  accessMode: z.enum(["ReadWriteOnce", "ReadWriteOncePod", "ReadWriteMany"]),
  storageClassName: text,
});
const subject = z.strictObject({
  kind: z.enum(["User", "Group", "ServiceAccount"]),
  name: text.min(1),
  namespace: namespace.optional(),
  apiGroup: text.optional(),
});

export const valuesSchema = section({
  image: section({
    repository: text.min(1),
    tag: text,
    digest: text.regex(/^(sha256:[0-9a-f]{64})?$/),
    pullPolicy: z.enum(["Always", "IfNotPresent", "Never"]),
  }),
  imagePullSecrets: z.array(fields),
  replicas: z.int().min(0),
  namespaces,
  namespacesDenylist: namespaces,
  // The chart sets these two itself, to match the volume and the Role that it makes.
  config: settingsSchema.extend({ remediation: remediation.omit({ evidence: true, stateNamespace: true }).optional() }),
  webhook: section({ existingSecret: text }),
  evidence: section({
    enabled: flag,
    claim,
    existingClaim: text,
    maxSize: evidence.maxSize,
    logLines: evidence.logLines,
  }),
  admissionPolicy: section({ enabled: flag, phaseLock: flag }),
  rbac: section({
    acceptUnconfinedPatch: flag,
    readAllLogs: flag,
    reservations: flag,
    tenants: z.record(namespace, z.array(subject).nullable()),
  }),
  page: section({ expose: flag, allowedHosts: z.array(text.regex(/^[\w.-]+(:\d+)?$/)) }),
  tls: section({ existingSecret: text }),
  operatorLabels: labels,
  serviceMonitor: section({ enabled: flag, interval: duration, relabelings: z.array(fields) }),
  prometheusRule: section({ enabled: flag }),
  alertmanagerConfig: section({ enabled: flag, namespace: text }),
  rulesConfigMap: section({ enabled: flag, namespace: text }),
  alerts: section(Object.fromEntries(Object.entries(ALERT_DEFAULTS).map(([key, value]) => [key, shapedLike(value)]))),
  dashboards: section({ enabled: flag, namespace: text, labels, annotations: labels }),
  networkPolicy: section({ enabled: flag, from: z.array(fields), pageFrom: z.array(fields) }),
  resources: fields,
  podSecurityContext: fields,
  podLabels: labels,
  podAnnotations: labels,
  env: z.array(fields),
  nodeSelector: labels,
  tolerations: z.array(fields),
  affinity: fields,
  priorityClassName: text,
  // A parent chart passes these two to its dependencies.
  global: fields,
  enabled: flag,
});
