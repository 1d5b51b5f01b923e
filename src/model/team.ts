import type { Namespace } from "./objects.js";

/** Stands for the namespaces that name no team. No label can have this value. */
export const NO_TEAM = "(none)";

export function teamOf(namespace: Namespace | undefined, { teamLabel }: { teamLabel: string }): string | undefined {
  const labels = namespace?.labels ?? {};
  return (Object.hasOwn(labels, teamLabel) && labels[teamLabel]) || undefined;
}
