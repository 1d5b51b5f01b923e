import * as z from "zod";
import { CONDITIONS, POD_REASONS } from "../model/finding.js";
import { RESERVATION_NAMESPACE } from "../model/names.js";
import { parseQuantity } from "../model/quantity.js";
import { ACTION_NAMES, MODES, TRIGGERS } from "../model/remediation.js";
import { parseDuration } from "../model/time.js";
import { duration, namespaceName, namespacePatterns, text } from "./scalars.js";

/** Each action takes up to 120 bytes of a ConfigMap, which holds 1 MiB. */
const LARGEST_BUDGET = 5000;

const rule = z.strictObject({
  condition: z.enum(CONDITIONS).optional().describe("A rule needs this or `reasons`, unless its action is none"),
  reasons: z
    .array(z.enum(Object.values(POD_REASONS).flat()))
    .min(1)
    .optional()
    .describe(
      "A list of reasons. StillRunning, ContainerDied, LeaderEnded, Overdue and Queued pods may be at work or waiting on purpose, so a rule must name those reasons to act on them",
    ),
  namespaces: namespacePatterns.min(1).optional().describe("Patterns"),
  owner: z
    .strictObject({ kind: text.optional(), name: text.optional() })
    .optional()
    .describe(
      "`{kind, name}`: optional patterns, spelt as scan shows the owner. With the action none it also matches the pod's direct controller, its CronJob, and their names in full",
    ),
  selector: text.optional().describe("On the pod's labels, as for kubectl -l"),
  after: duration
    .optional()
    .describe("How long after the finding's `since` the action is due; unset: as soon as it is a finding"),
  action: z.enum([...ACTION_NAMES, "none"]).describe("What to do; none turns a default off"),
  mode: z
    .literal("dry-run")
    .optional()
    .describe(
      "`dry-run` tries the rule out in an enforced namespace. Nothing else then acts on what it matches, not even fix",
    ),
  finalizers: z
    .array(text)
    .min(1)
    .optional()
    .describe("For remove-finalizer: the ones to remove; unset: the job-tracking one"),
  acceptRerun: z
    .boolean()
    .optional()
    .describe("Act even if work may be lost or run again: it answers the guards rerun and next-run"),
});

export const remediationSchema = z.strictObject({
  mode: z.enum(MODES).optional().meta({ default: "dry-run", description: "Only enforce changes the cluster" }),
  trigger: z
    .enum(TRIGGERS)
    .optional()
    .meta({ default: "alert", description: "Whether to act on the owners that an alert names, or on all" }),
  enforceNamespaces: namespacePatterns
    .optional()
    .describe("Patterns. With enforce: a dry run in all others. Unset: everywhere; an empty list: nowhere"),
  enforceNamespaceSelector: z
    .string()
    .regex(/\S/, "must not be empty")
    .optional()
    .describe("With enforce: also the namespaces with these labels, as for kubectl -l"),
  excludeNamespaces: namespacePatterns.optional().meta({
    default: ["kube-system"],
    description: "Patterns. Counted, and never touched. Your list replaces the default",
  }),
  actions: z.array(z.enum(ACTION_NAMES)).optional().describe("The actions allowed; unset: all"),
  budget: z
    .strictObject({
      actions: z
        .int()
        .min(0)
        .max(LARGEST_BUDGET)
        .optional()
        .meta({ default: 100, description: "The most actions in any span of `per`" }),
      per: duration
        .refine((value) => parseDuration(value) !== 0, "must be longer than 0s")
        .optional()
        .meta({ default: "10m", description: "The budget's span" }),
    })
    .optional(),
  nodeHold: z
    .strictObject({
      namespace: namespaceName.optional().meta({
        default: RESERVATION_NAMESPACE,
        description: "Where reservations are made. It must have no other use",
      }),
      image: text.optional().describe("The image that a reservation names, and never pulls; unset: the held pod's"),
      maxPercent: z
        .int()
        .min(1)
        .max(100)
        .optional()
        .meta({ default: 100, description: "The share of nodes with a reservation at once; at least one node" }),
      maxGrace: duration
        .optional()
        .meta({ default: "5m", description: "The longest termination grace that room is reserved for" }),
    })
    .optional(),
  acceptUnheldNode: z.boolean().optional().meta({
    default: false,
    description: "Complete pods even where no reservation can cover their room. Waiting pods may then be rejected",
  }),
  stateNamespace: namespaceName
    .optional()
    .describe("Where the budget and the pause are kept; unset: the pod's own, else kube-limbo"),
  evidence: z
    .strictObject({
      directory: text.describe("A folder that keeps each action's evidence"),
      maxSize: z
        .string("must be a size such as 100Mi")
        .refine((value) => (parseQuantity(value) ?? 0) >= 1024, "must be a size such as 100Mi")
        .optional()
        .meta({ default: "100Mi", description: "Past this, the oldest files are dropped" }),
      logLines: z
        .int()
        .min(0)
        .max(10_000)
        .optional()
        .meta({ default: 100, description: "Lines from the end of each container's log; 0 for none" }),
    })
    .optional(),
  rules: z.array(rule).optional().describe("The first match wins, ahead of the defaults"),
});

export type RemediationSettings = z.infer<typeof remediationSchema>;
export type RuleSettings = z.infer<typeof rule>;
