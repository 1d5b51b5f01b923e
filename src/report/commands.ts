import type { Finding } from "../model/finding.js";
import { COMPLETED_ANNOTATION, isNamespaceName, isObjectName } from "../model/names.js";
import { hasStarted } from "../model/objects.js";
import { shellWord } from "../model/text.js";
import { formatTimestamp, type Timestamp } from "../model/time.js";
import { finalizerRemovals } from "../remediation/finalizers.js";
import type { Proposal } from "../remediation/guards.js";

type Words = readonly string[];

function line(words: Words): string {
  return words.map(shellWord).join(" ");
}

/** Undefined for a name that the API would refuse: from a dump it could be `--all`. */
function kubectlFor(object: Finding["object"], connection: Words): ((...words: Words) => string) | undefined {
  if (!isNamespaceName(object.namespace) || !isObjectName(object.name)) return undefined;
  return (...words) => line(["kubectl", ...connection, "-n", object.namespace, ...words]);
}

/** Commands that only read. */
export function commandsToLook({ object }: Finding, connection: Words = []): string[] {
  const kubectl = kubectlFor(object, connection);
  if (!kubectl) return [];
  const describe = kubectl("describe", object.kind.toLowerCase(), object.name);
  if (object.kind !== "Pod") return [describe];
  const troubled = object.containers.filter(
    (container) =>
      hasStarted(container) &&
      (container.type === "init" ? !container.ready : container.restarts > 0 || container.state.is !== "running"),
  );
  const logs = troubled.slice(0, 3).map(({ name, state, previousRun }) => {
    const previous = state.is === "running" && previousRun ? ["--previous"] : [];
    return kubectl("logs", object.name, "-c", name, "--tail=100", ...previous);
  });
  return [describe, ...logs];
}

/** The action by hand. Each patch carries the UID, so that it cannot hit another object of the same name. */
export function commandsToAct(
  { finding, remedy, context }: Proposal,
  now: Timestamp,
  connection: Words = [],
): string[] {
  const { object: pod, reason } = finding;
  const { name, namespace, uid } = pod;
  const kubectl = kubectlFor(pod, connection);
  if (!kubectl) return [];
  switch (remedy.action) {
    case "complete-pod": {
      const metadata = { uid, annotations: { [COMPLETED_ANNOTATION]: formatTimestamp(now) } };
      const patch = JSON.stringify({ metadata, status: { phase: reason } });
      return [kubectl("patch", "pod", name, "--subresource=status", "--type=merge", "-p", patch)];
    }
    case "delete-pod":
      return [kubectl("delete", "pod", name)];
    case "evict-pod": {
      const deleteOptions = { preconditions: { uid } };
      const eviction = JSON.stringify({
        apiVersion: "policy/v1",
        kind: "Eviction",
        metadata: { name, namespace },
        deleteOptions,
      });
      const create = kubectl("create", "--raw", `/api/v1/namespaces/${namespace}/pods/${name}/eviction`, "-f", "-");
      return [`${line(["printf", "%s", eviction])} | ${create}`];
    }
    case "remove-finalizer": {
      const operations = [{ op: "test", path: "/metadata/uid", value: uid }, ...finalizerRemovals(pod, remedy)];
      return [kubectl("patch", "pod", name, "--type=json", "-p", JSON.stringify(operations))];
    }
    case "fail-job": {
      if (context.job.is !== "found" || !isObjectName(context.job.job.name)) return [];
      const { job } = context.job;
      const patch = JSON.stringify({ metadata: { uid: job.uid }, spec: { activeDeadlineSeconds: 1 } });
      return [kubectl("patch", "job", job.name, "--type=merge", "-p", patch)];
    }
    case "stop-sidecars":
      return context.lingeringSidecars.flatMap(({ quit }) =>
        quit
          ? [
              `${kubectl("port-forward", `pod/${name}`, String(quit.port))} &`,
              line([
                "curl",
                "--retry",
                "5",
                "--retry-connrefused",
                "-X",
                "POST",
                `http://127.0.0.1:${quit.port}${quit.path}`,
              ]),
            ]
          : [],
      );
  }
}
