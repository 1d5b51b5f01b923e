import * as z from "zod";
import { GRACE_NAMES, type GraceName } from "../model/platform.js";
import { remediationSchema } from "./remediation-schema.js";
import { duration, text } from "./scalars.js";

const patterns = z.array(text);
const valuePatterns = z.record(text, z.union([z.string(), z.number(), z.boolean()]));

const graces = z.strictObject(
  Object.fromEntries(GRACE_NAMES.map((name) => [name, duration.optional()])) as Record<
    GraceName,
    z.ZodOptional<typeof duration>
  >,
);

const containerKeys = {
  name: text.optional().describe("The container's name; * is any text"),
  image: text.optional().describe("The container's image; * is any text"),
  repository: text.optional().describe("The image without its tag and digest; * is any text"),
};
const NEEDS_A_KEY = "needs a name or an image";
const hasKey = ({ name, image, repository }: z.infer<z.ZodObject<typeof containerKeys>>): boolean =>
  (name ?? image ?? repository) !== undefined;

/** Plain text stands for a name. */
const containers = z.array(z.union([text, z.strictObject(containerKeys).refine(hasKey, NEEDS_A_KEY)]));

const sidecar = z
  .strictObject({
    ...containerKeys,
    proxy: z.boolean().optional().describe("The work cannot go on once it has ended"),
    quit: z
      .strictObject({
        port: z.int().min(1).max(65535),
        path: z.string().regex(/^\/[!-~]*$/, "must start with / and hold no spaces"),
      })
      .optional()
      .describe("Where a POST makes it exit, for stop-sidecars"),
    lastingFix: text.optional().describe("For an injected sidecar, its injector's setting that lets pods finish"),
    lastingAnnotations: z
      .record(text, z.string())
      .optional()
      .describe("That setting as annotations of the pod template, from which a patch is printed"),
  })
  .refine(hasKey, NEEDS_A_KEY);

const valueSource = z
  .strictObject({
    label: text.optional(),
    annotation: text.optional(),
    field: z.enum(["pod", "controller"]).optional().describe("The pod's name, or its controller's"),
    stem: z.boolean().optional().describe("Drop random and numeric endings"),
  })
  .refine(
    ({ label, annotation, field }) => [label, annotation, field].filter(Boolean).length === 1,
    "needs exactly one of label, annotation and field",
  );

const match = z
  .strictObject({
    labels: valuePatterns.optional(),
    annotations: valuePatterns.optional(),
    name: text.optional().describe("The pod's name; * is any text"),
    controller: text.optional().describe("The controller's kind, its kind.group, or None"),
    repository: text.optional().describe("The image of any one container, without its tag and digest; * is any text"),
  })
  .refine(
    ({ labels, annotations, name, controller, repository }) =>
      Object.keys({ ...labels, ...annotations }).length > 0 || (name ?? controller ?? repository) !== undefined,
    "is empty, and would match every pod",
  );

const platform = z.strictObject({
  name: text.describe("A built-in platform's name changes that platform, key by key"),
  match: z.array(match).min(1).optional().describe("A pod belongs to the platform if any one entry holds"),
  main: patterns.min(1).optional().describe("The containers that do the work"),
  mainFrom: valueSource.optional().describe("Where the pod names its main container"),
  othersAreMains: z.boolean().optional().describe("Every container without another role is a main"),
  helpers: containers.optional().describe("Containers that must finish by themselves"),
  waitingHelpers: containers.optional().describe("Helpers that wait for a signal which a killed main cannot give"),
  dependents: containers.optional().describe("Containers that cannot work without the main, and whose failure counts"),
  setUpInitContainers: containers.optional().describe("Init containers that only set this platform's pods up"),
  timeoutFrom: valueSource.optional().describe("Where the pod holds the platform's own timeout"),
  sidecars: z.array(sidecar).optional().describe("Sidecars in this platform's pods only"),
  owner: z.strictObject({ kind: text, from: z.array(valueSource).min(1) }).optional(),
  runId: z.array(valueSource).optional().describe("The platform's id of the run, for the evidence"),
  grace: graces.optional(),
  deleteFinished: z.boolean().optional().describe("The platform wants its finished pods deleted"),
  remakesDeleted: z.boolean().optional().describe("The platform makes a deleted pod again, finished or not"),
  completeUnder: z
    .array(z.strictObject({ kind: text, onlySucceeded: z.boolean().optional() }))
    .optional()
    .describe("The kinds of controller under which complete-pod is the default"),
  readWhen: z
    .array(match)
    .optional()
    .describe("What shows that the platform has read a finished pod; [] if nothing does"),
  runsForever: z.boolean().optional().describe("Its pods are meant to run for ever, whatever their restartPolicy"),
  group: z
    .strictObject({
      by: z.array(valueSource).min(1).describe("What the members of one group have in common"),
      leader: z.array(match).min(1).describe("The pods and Jobs that lead a group"),
      followers: z.array(match).min(1).describe("The pods that have no work once their leader has ended"),
      alwaysLed: z.array(match).optional().describe("The followers whose leader is gone if it cannot be found"),
    })
    .optional()
    .describe("How to find a pod's leader"),
  standbysBy: z
    .array(valueSource)
    .min(1)
    .optional()
    .describe("Of the pods that have this in common only the leader is Ready, by design"),
  advice: text.optional().describe("The platform's own lasting cure"),
});

export const settingsSchema = z.strictObject({
  clusterName: text.optional().describe("Alerts with another cluster label are ignored"),
  teamLabel: text.optional().describe("The namespace label that names its team"),
  maxOwners: z.int().min(0).optional().describe("Owners past this many fold into (other)"),
  grace: graces.optional().describe("How long a state must last to be a finding"),
  namespaceGrace: z.record(text, graces).optional().describe("Graces by namespace; * is any text"),
  crashLoopRestarts: z.int().min(1).optional(),
  sidecars: z.array(sidecar).optional().describe("Added to the built-in ones"),
  helpers: containers.optional().describe("Containers that must finish by themselves, in any pod"),
  waitingInitContainers: containers
    .optional()
    .describe("Init containers that only wait, and get the pending-timeout grace"),
  setUpInitContainers: containers
    .optional()
    .describe("Init containers that only set a pod up, so that no work is lost with them"),
  queues: z
    .array(z.strictObject({ scheduler: text.optional(), messages: patterns.min(1) }))
    .optional()
    .describe("A scheduler's answers that mean a pod waits its turn; * is any text"),
  platforms: z.array(platform).optional().describe("Tried before the built-in ones"),
  otherResources: z
    .array(
      z
        .string()
        .regex(
          /^[a-z0-9]+(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/,
          "must be a plural with its API group, such as kafkatopics.kafka.strimzi.io",
        ),
    )
    .optional()
    .describe("More resources to watch for deleted objects that a finalizer holds"),
  remediation: remediationSchema.optional(),
});

/** The configuration as it is written. */
export type Settings = z.infer<typeof settingsSchema>;
export type GraceSettings = z.infer<typeof graces>;
export type ContainersSettings = z.infer<typeof containers>;
export type SidecarSettings = z.infer<typeof sidecar>;
export type MatchSettings = z.infer<typeof match>;
export type PlatformSettings = z.infer<typeof platform>;
