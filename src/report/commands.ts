import type { Finding } from "../model/finding.js";
import { isNamespaceName, isObjectName } from "../model/names.js";
import { hasStarted } from "../model/objects.js";
import { shellWord } from "../model/text.js";
import type { Proposal } from "../policy/actions.js";
import { BY_HAND } from "../policy/by-hand.js";
import { kubectlKindOf } from "./view.js";

type Words = readonly string[];

function line(words: Words): string {
  return words.map(shellWord).join(" ");
}

/** Undefined for a name that the API would refuse: from a dump it could be `--all`. */
function kubectlFor(object: Finding["object"], connection: Words): ((...words: Words) => string) | undefined {
  const place = object.namespace === "" ? [] : ["-n", object.namespace];
  if (!place.slice(1).every(isNamespaceName) || ![object.name, kubectlKindOf(object)].every(isObjectName))
    return undefined;
  return (...words) => line(["kubectl", ...connection, ...place, ...words]);
}

/** Commands that only read. */
export function commandsToLook({ object }: Finding, connection: Words = []): string[] {
  const kubectl = kubectlFor(object, connection);
  if (!kubectl) return [];
  const describe = kubectl("describe", kubectlKindOf(object), object.name);
  if (object.kind === "Namespace") {
    const kinds = line(["kubectl", ...connection, "api-resources", "--verbs=list", "--namespaced", "-o", "name"]);
    return [describe, `${kinds} | xargs -n 1 ${kubectl("get", "--show-kind", "--ignore-not-found")}`];
  }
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
export function commandsToAct(proposal: Proposal, connection: Words = []): string[] {
  if (!kubectlFor(proposal.finding.object, connection)) return [];
  return BY_HAND[proposal.action.name](proposal, {
    kubectl: (...words) => line(["kubectl", ...connection, ...words]),
    limbo: (...words) => line(["kube-limbo", ...words, ...connection]),
  });
}
