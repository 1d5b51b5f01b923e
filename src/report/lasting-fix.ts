import { dump } from "js-yaml";
import type { Finding, PodContext } from "../model/finding.js";
import { isNamespaceName, isObjectName } from "../model/names.js";
import { cronJobRefOf, isInTemplate, type Job, type Pod } from "../model/objects.js";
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

function manifestFix(job: Job, template: Template, sidecars: string[], connection: readonly string[]): LastingFix {
  const cronJob = cronJobRefOf(job);
  const change = `Make ${sidecars.join(" and ")} ${sidecars.length > 1 ? "native sidecars" : "a native sidecar"}`;
  const { kind, name } = cronJob ?? job.controller ?? job;
  if ((job.controller && !cronJob) || !isNamespaceName(job.namespace) || !isObjectName(name)) {
    return {
      sentences: [`${change} in the template of ${kind} ${name}: an init container with restartPolicy: Always.`],
    };
  }
  const operations = nativeSidecarPatch(template, sidecars, `${cronJob ? "/spec/jobTemplate" : ""}/spec/template/spec`);
  const target = cronJob
    ? [...connection, "-n", job.namespace, "patch", "cronjob", name]
    : ["patch", "--local", "-f", "job.yaml", "-o", "yaml"];
  const patch = dump(operations, { flowLevel: 1, lineWidth: -1 });
  const kustomization = dump({ patches: [{ target: { kind, name }, patch }] }, { lineWidth: -1 });
  return {
    sentences: [
      `${change} in ${kind} ${name} (Kubernetes 1.29 or later).`,
      cronJob
        ? "Later runs then end by themselves; this pod stays as it is."
        : "A Job's template is immutable, so patch the file that it is made from, here job.yaml. That cures the next Job; making this one again would repeat its work.",
    ],
    command: ["kubectl", ...target, "--type=json", "-p", JSON.stringify(operations)].map(shellWord).join(" "),
    yaml: ["# Add to kustomization.yaml:", ...kustomization.trimEnd().split("\n")],
  };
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
  // A platform makes its Jobs from its own settings, so there is no manifest to patch.
  const patchable = written.length > 0 && (job?.controller || !finding.platform);
  const fix = patchable && job?.template ? manifestFix(job, job.template, written, connection) : undefined;
  const others = sidecars.filter(({ name }) => !fix || !written.includes(name));
  const ofSidecars = others.map(({ name, lastingFix }) => {
    if (written.includes(name)) return ofPlatform ?? NATIVE_SIDECARS;
    if (lastingFix || !job?.template) return lastingFix ?? ofPlatform ?? NATIVE_SIDECARS;
    return `${name} is not in the Job's template, so have its injector add it as a native sidecar, or leave it out.`;
  });
  const sentences = [...new Set([...(fix?.sentences ?? []), ...ofSidecars, ofPlatform ?? []].flat())];
  return sentences.length > 0 ? { ...fix, sentences } : undefined;
}
