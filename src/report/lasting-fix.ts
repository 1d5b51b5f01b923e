import { dump } from "js-yaml";
import type { Finding, PodContext } from "../model/finding.js";
import { isNamespaceName, isObjectName } from "../model/names.js";
import { cronJobRefOf, isInTemplate, type Job, type Pod, type StringMap } from "../model/objects.js";
import { shellWord } from "../model/text.js";
import { NATIVE_SIDECARS, platformAdviceFor } from "./advice.js";

/** The change to the workload that ends a leak for good. kube-limbo only prints it. */
export interface LastingFix {
  sentences: string[];
  command?: string;
  /** The same patch, as the lines to add to a kustomization.yaml. */
  yaml?: string[];
}

type Template = NonNullable<Job["template"]>;

/** The `test` operations make the patch fail as a whole if the manifest has changed since this Job was made. */
function nativeSidecarPatch({ containers, hasInitContainers }: Template, sidecars: string[], spec: string): object[] {
  const init = `${spec}/initContainers`;
  const moves = containers
    .flatMap(({ name }, index) => (sidecars.includes(name) ? { name, index } : []))
    .flatMap(({ name, index }, alreadyMoved) => {
      const container = `${spec}/containers/${index - alreadyMoved}`;
      return [
        { op: "test", path: `${container}/name`, value: name },
        { op: "add", path: `${container}/restartPolicy`, value: "Always" },
        { op: "move", from: container, path: `${init}/-` },
      ];
    });
  if (hasInitContainers) return moves;
  return [{ op: "test", path: init, value: null }, { op: "add", path: init, value: [] }, ...moves];
}

/** Written as JSON, a list is a JSON patch and an object is a merge patch. */
function commandFor(job: Job, cronJob: string | undefined, patches: object[], connection: readonly string[]): string {
  const commands = patches.map((patch, index) => {
    const target = cronJob
      ? [...connection, "-n", job.namespace, "patch", "cronjob", cronJob]
      : ["patch", "--local", "-f", index === 0 ? "job.yaml" : "-", "-o", "yaml"];
    const type = `--type=${Array.isArray(patch) ? "json" : "merge"}`;
    return ["kubectl", ...target, type, "-p", JSON.stringify(patch)].map(shellWord).join(" ");
  });
  return commands.join(cronJob ? " && " : " | ");
}

/** Only the list's items: kustomize would let a second `patches` key replace the first, and say nothing. */
function kustomizationFor(kind: string, namespace: string, name: string, patches: object[]): string[] {
  const items = patches.map((patch) => ({
    // kustomize reads the name as a regular expression.
    target: { kind, namespace, name: name.replaceAll(".", "\\.") },
    patch: Array.isArray(patch)
      ? dump(patch, { flowLevel: 1, lineWidth: -1 })
      : dump({ apiVersion: "batch/v1", kind, metadata: { name }, ...patch }, { lineWidth: -1 }),
  }));
  return [
    "# Add to the list of patches in kustomization.yaml.",
    "# If the manifest itself names no namespace, leave out the target's.",
    ...dump(items, { lineWidth: -1 }).trimEnd().split("\n"),
  ];
}

/** Moves the sidecars that are written in the template, and annotates it for those that are injected. */
function manifestFix(job: Job, written: string[], annotations: StringMap, connection: readonly string[]): LastingFix {
  const cronJob = cronJobRefOf(job);
  const { kind, name } = cronJob ?? job.controller ?? job;
  const change = (how: string): string[] =>
    written.length > 0
      ? [`Make ${written.join(" and ")} ${written.length > 1 ? "native sidecars" : "a native sidecar"} ${how}.`]
      : [];
  if ((job.controller && !cronJob) || !isNamespaceName(job.namespace) || !isObjectName(name)) {
    const sentences = change(`in the template of ${kind} ${name}: an init container with restartPolicy: Always`);
    return { sentences, yaml: annotationLines(annotations) };
  }
  const patches: object[] = [];
  if (job.template && written.length > 0)
    patches.push(nativeSidecarPatch(job.template, written, `${cronJob ? "/spec/jobTemplate" : ""}/spec/template/spec`));
  const annotated = { spec: { template: { metadata: { annotations } } } };
  if (Object.keys(annotations).length > 0) patches.push(cronJob ? { spec: { jobTemplate: annotated } } : annotated);
  if (patches.length === 0) return { sentences: [] };
  return {
    sentences: [
      ...change(`in ${kind} ${name} (Kubernetes 1.29 or later)`),
      cronJob
        ? "Later runs then end by themselves; this pod stays as it is."
        : "A Job's template is immutable, so patch the file that it is made from, here job.yaml. That cures the next Job; making this one again would repeat its work.",
    ],
    command: commandFor(job, cronJob?.name, patches, connection),
    yaml: kustomizationFor(kind, job.namespace, name, patches),
  };
}

/** For a template whose place in its manifest is not known. */
function annotationLines(annotations: StringMap): string[] | undefined {
  if (Object.keys(annotations).length === 0) return undefined;
  return ["# Add to the annotations of the pod's template.", ...dump(annotations).trimEnd().split("\n")];
}

export function lastingFixFor(
  finding: Finding<Pod>,
  { job: lookup, lingeringSidecars }: PodContext,
  connection: readonly string[] = [],
): LastingFix | undefined {
  // A platform's own container that waits for a killed main is not the user's to change.
  const lingering = finding.condition === "main-terminated" ? lingeringSidecars : [];
  const helpers = finding.object.containers.filter((container) => finding.platform?.isHelper(container));
  const sidecars = lingering.filter(({ name }) => !helpers.some((helper) => helper.name === name));
  const job = lookup.is === "found" ? lookup.job : undefined;
  const ofPlatform = platformAdviceFor(finding);
  const written = sidecars.map(({ name }) => name).filter((name) => isInTemplate(job, name));
  const injected = sidecars.filter(({ name }) => !written.includes(name));
  const annotations = Object.fromEntries(injected.flatMap((each) => Object.entries(each.lastingAnnotations ?? {})));
  // A platform makes its Jobs from its own settings, so there is no manifest to patch.
  const patchable = job && (job.controller || !finding.platform);
  const fix = patchable
    ? manifestFix(job, written, annotations, connection)
    : { sentences: [], yaml: annotationLines(annotations) };
  const ofSidecars = (patchable ? injected : sidecars).map(({ name, lastingFix, lastingAnnotations }) => {
    if (written.includes(name)) return ofPlatform ?? NATIVE_SIDECARS;
    if (lastingAnnotations) return lastingFix ?? `Annotate the pod template for the injector of ${name}.`;
    if (lastingFix || !job?.template) return lastingFix ?? ofPlatform ?? NATIVE_SIDECARS;
    return `${name} is not in the Job's template, so have its injector add it as a native sidecar, or leave it out.`;
  });
  const sentences = [...new Set([...ofSidecars, ...fix.sentences, ofPlatform ?? []].flat())];
  return sentences.length > 0 ? { ...fix, sentences } : undefined;
}
