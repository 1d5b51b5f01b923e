import * as z from "zod";
import { CONDITIONS, POD_REASONS } from "../model/finding.js";
import { parseQuantity } from "../model/quantity.js";
import { ACTION_NAMES, MODES, TRIGGERS } from "../model/remediation.js";
import { parseDuration } from "../model/time.js";
import { duration, namespaceName, namespacePatterns, text } from "./scalars.js";

/** Each action takes up to 120 bytes of a ConfigMap, which holds 1 MiB. */
const LARGEST_BUDGET = 5000;

const rule = z.strictObject({
  condition: z.enum(CONDITIONS).optional(),
  reasons: z
    .array(z.enum(Object.values(POD_REASONS).flat()))
    .min(1)
    .optional(),
  namespaces: namespacePatterns.min(1).optional(),
  owner: z.strictObject({ kind: text.optional(), name: text.optional() }).optional(),
  selector: text.optional().describe("A label selector, as for kubectl -l"),
  after: duration.optional().describe("How long after the finding's `since` the action is due"),
  action: z.enum([...ACTION_NAMES, "none"]),
  mode: z.literal("dry-run").optional().describe("Try the rule out, even where the namespace is enforced"),
  finalizers: z.array(text).min(1).optional().describe("For remove-finalizer: the ones to remove"),
  acceptRerun: z.boolean().optional().describe("Act even if work may be lost or run again"),
});

export const remediationSchema = z.strictObject({
  mode: z.enum(MODES).optional(),
  trigger: z.enum(TRIGGERS).optional().describe("alert: act on the owners that an alert names; watch: on all"),
  enforceNamespaces: namespacePatterns.optional().describe("With enforce: dry run in all others; * is any text"),
  enforceNamespaceSelector: z
    .string()
    .regex(/\S/, "must not be empty")
    .optional()
    .describe("With enforce: also the namespaces with these labels, as for kubectl -l"),
  excludeNamespaces: namespacePatterns.optional().describe("Counted, and never touched"),
  actions: z.array(z.enum(ACTION_NAMES)).optional().describe("The actions allowed; unset: all"),
  budget: z
    .strictObject({
      actions: z.int().min(0).max(LARGEST_BUDGET).optional(),
      per: duration.refine((value) => parseDuration(value) !== 0, "must be longer than 0s").optional(),
    })
    .optional(),
  nodeHold: z
    .strictObject({
      namespace: namespaceName.optional().describe("Where reservations are made"),
      image: text.optional().describe("The image that a reservation names, and never pulls; unset: the held pod's"),
      maxPercent: z
        .int()
        .min(1)
        .max(100)
        .optional()
        .describe("The share of nodes with a reservation at once; at least one node"),
      maxGrace: duration.optional().describe("The longest termination grace that room is reserved for"),
    })
    .optional(),
  acceptUnheldNode: z.boolean().optional().describe("Complete pods even where no reservation can cover their room"),
  stateNamespace: namespaceName.optional().describe("Where the budget and the pause are kept"),
  evidence: z
    .strictObject({
      directory: text,
      maxSize: z
        .string("must be a size such as 100Mi")
        .refine((value) => (parseQuantity(value) ?? 0) >= 1024, "must be a size such as 100Mi")
        .optional(),
      logLines: z.int().min(0).max(10_000).optional(),
    })
    .optional()
    .describe("A folder that keeps each pod's evidence and last log lines"),
  rules: z.array(rule).optional().describe("The first match wins, ahead of the defaults"),
});

export type RemediationSettings = z.infer<typeof remediationSchema>;
export type RuleSettings = z.infer<typeof rule>;
