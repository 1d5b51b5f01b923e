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
      .describe("`{port, path}`: where a POST makes it exit, for stop-sidecars"),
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
  match: z
    .array(match)
    .min(1)
    .optional()
    .describe(
      "A list, of which one entry must fit. An entry has any of `labels` and `annotations` (key to value pattern), `name`, `repository` and `controller` (a kind, `Kind.group` or `None`), and all must hold",
    ),
  main: patterns
    .min(1)
    .optional()
    .describe("Name patterns of the containers that do the work; unset: all but sidecars and helpers"),
  mainFrom: valueSource.optional().describe("A source whose value names the main, in place of `main`"),
  othersAreMains: z.boolean().optional().describe("Every container without another role is a main"),
  helpers: containers
    .optional()
    .describe(
      "Containers that must finish by themselves: name patterns, or entries with `name`, `image` or `repository`",
    ),
  waitingHelpers: containers.optional().describe("Helpers that wait for a signal which a killed main cannot give"),
  dependents: containers
    .optional()
    .describe("Containers that may be stopped after the main, and whose failure fails the pod"),
  setUpInitContainers: containers.optional().describe("Init containers that only set this platform's pods up"),
  timeoutFrom: valueSource.optional().describe("A source that holds the platform's own timeout"),
  sidecars: z
    .array(sidecar)
    .optional()
    .describe("Sidecars in this platform's pods only; the name * is every other container"),
  owner: z
    .strictObject({ kind: text, from: z.array(valueSource).min(1) })
    .optional()
    .describe(
      "`kind`, and `from`: sources, of which the first with a value is the name. Each name is a series in Prometheus, so choose one that stays the same from run to run",
    ),
  runId: z.array(valueSource).optional().describe("Sources for the run's ID, which is saved with the evidence"),
  grace: graces.optional().describe("Graces for this platform's pods"),
  deleteFinished: z.boolean().optional().describe("Delete a pod whose mains have ended, rather than complete it"),
  remakesDeleted: z
    .boolean()
    .optional()
    .describe("The platform makes a deleted pod again, so deleting its finished work needs `acceptRerun`"),
  completeUnder: z
    .array(z.strictObject({ kind: text, onlySucceeded: z.boolean().optional() }))
    .optional()
    .describe(
      "A list of `{kind, onlySucceeded}`: the controllers under which complete-pod is the default. With `onlySucceeded` not even a rule completes a failed pod",
    ),
  readWhen: z
    .array(match)
    .optional()
    .describe("As `match`: what shows that the platform has read a finished pod; `[]` if nothing does"),
  runsForever: z.boolean().optional().describe("Its pods are meant to run for ever, whatever their restartPolicy"),
  group: z
    .strictObject({
      by: z.array(valueSource).min(1).describe("What the members of one group have in common"),
      leader: z.array(match).min(1).describe("The pods and Jobs that lead a group"),
      followers: z.array(match).min(1).describe("The pods that have no work once their leader has ended"),
      alwaysLed: z.array(match).optional().describe("The followers whose leader is gone if it cannot be found"),
    })
    .optional()
    .describe(
      "`by`: sources for what a group's members share. `leader` and `followers`: as `match`; a leader may be a Job. `alwaysLed`: the followers whose leader is gone if it cannot be found",
    ),
  standbysBy: z
    .array(valueSource)
    .min(1)
    .optional()
    .describe("Sources for what replicas share, if by design only their leader is Ready"),
  advice: text.optional().describe("The platform's own lasting cure"),
});

export const settingsSchema = z.strictObject({
  clusterName: text.optional().describe("Alerts with another cluster label are ignored"),
  teamLabel: text.optional().meta({ default: "team", description: "The namespace label that names its team" }),
  maxOwners: z
    .int()
    .min(0)
    .optional()
    .meta({ default: 2000, description: "Owners past this many fold into (other) in the metrics" }),
  grace: graces.optional().describe(`How long a state must last to be a finding. Its keys: ${GRACE_NAMES.join(", ")}`),
  namespaceGrace: z
    .record(text, graces)
    .optional()
    .describe("Graces by namespace pattern. An exact name wins, then the longest pattern"),
  crashLoopRestarts: z.int().min(1).optional().meta({ default: 5, description: "The restarts that make a crash loop" }),
  sidecars: z
    .array(sidecar)
    .optional()
    .describe("Containers that are safe to stop once the mains have ended, in any pod"),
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
    .describe(
      "A list of `{scheduler, messages}`: patterns for the message or reason of PodScheduled that make a pod Queued",
    ),
  platforms: z.array(platform).optional().describe("Your own platforms, or changes to built-in ones"),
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
    .describe("More resources to watch for deleted objects, such as `kafkatopics.kafka.strimzi.io`"),
  remediation: remediationSchema.optional(),
});

/** The configuration as it is written. */
export type Settings = z.infer<typeof settingsSchema>;
export type GraceSettings = z.infer<typeof graces>;
export type ContainersSettings = z.infer<typeof containers>;
export type SidecarSettings = z.infer<typeof sidecar>;
export type MatchSettings = z.infer<typeof match>;
export type PlatformSettings = z.infer<typeof platform>;
