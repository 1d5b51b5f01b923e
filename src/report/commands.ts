import type { Finding } from "../model/finding.js";
import { isNamespaceName, isObjectName, isResourceName } from "../model/names.js";
import { hasStarted, type Slim } from "../model/objects.js";
import { shellWord } from "../model/text.js";
import type { Shell } from "../model/way-out.js";
import { kubectlKindOf } from "./view.js";

type Words = readonly string[];

function line(words: Words): string {
  return words.map(shellWord).join(" ");
}

/** Of kube-limbo's flags, those that take kubectl to the same cluster. */
export function connectionIn(flags: Words = []): string[] {
  return flags.flatMap((flag, at) => (["--kubeconfig", "--context"].includes(flag) ? flags.slice(at, at + 2) : []));
}

/** False for a name that the API would refuse: from a dump it could be `--all`. */
export function hasSafeName(object: Slim): boolean {
  const isName = object.kind === "Other" ? isResourceName : isObjectName;
  const isPlace = object.namespace === "" || isNamespaceName(object.namespace);
  return isPlace && isName(object.name) && isObjectName(kubectlKindOf(object));
}

export function shellFor(flags: Words = [], program = "kube-limbo"): Shell {
  const connection = connectionIn(flags);
  const kubectl: Shell["kubectl"] = (object, ...words) => {
    const place = object.namespace === "" || object.kind === "Namespace" ? [] : ["-n", object.namespace];
    return line(["kubectl", ...connection, ...place, ...words]);
  };
  return {
    kubectl,
    limbo: (...words) => line([program, ...words, ...flags]),
    patch(object, operations, ...more) {
      const patch = JSON.stringify([{ op: "test", path: "/metadata/uid", value: object.uid }, ...operations]);
      return kubectl(object, "patch", kubectlKindOf(object), object.name, "--type=json", "-p", patch, ...more);
    },
    ifSame(object, command, condition) {
      const status = condition ? `,{.status.conditions[?(@.type=="${condition.type}")].status}` : "";
      const read = kubectl(
        object,
        "get",
        kubectlKindOf(object),
        object.name,
        "-o",
        `jsonpath={.metadata.uid}${status}`,
      );
      return `test "$(${read})" = ${shellWord(object.uid + (condition ? `,${condition.status}` : ""))} && ${command}`;
    },
    canName: (object) => object.uid !== "" && hasSafeName(object),
  };
}

/** Commands that only read. */
export function commandsToLook({ object }: Finding, flags: Words = []): string[] {
  if (!hasSafeName(object)) return [];
  const kubectl = (...words: Words): string => shellFor(flags).kubectl(object, ...words);
  const describe = kubectl("describe", kubectlKindOf(object), object.name);
  if (object.kind === "Namespace") {
    const kinds = line([
      "kubectl",
      ...connectionIn(flags),
      "api-resources",
      "--verbs=list",
      "--namespaced",
      "-o",
      "name",
    ]);
    return [
      describe,
      `${kinds} | xargs -n 1 ${kubectl("-n", object.name, "get", "--show-kind", "--ignore-not-found")}`,
    ];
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
