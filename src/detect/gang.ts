// Pods that work only together. While one of them is stuck, the others hold their room for nothing.
import type { Pod } from "../model/objects.js";

/** The labels and annotations by which schedulers and operators name a gang. The widest come first. */
const GANG_NAMES = [
  "leaderworkerset.sigs.k8s.io/group-key",
  "jobset.sigs.k8s.io/jobset-name",
  "training.kubeflow.org/job-name",
  "ray.io/cluster",
  "spark-app-selector",
  "volcano.sh/job-name",
  "kueue.x-k8s.io/pod-group-name",
  "scheduling.x-k8s.io/pod-group",
  "scheduling.k8s.io/group-name",
];

export function gangOf({ namespace, labels, annotations, controller }: Pod): string | undefined {
  for (const key of GANG_NAMES) {
    const name = labels[key] ?? annotations[key];
    if (name) return `${namespace}/${key}=${name}`;
  }
  return controller?.apiVersion.startsWith("kubeflow.org/") && controller.kind.endsWith("Job")
    ? `${namespace}/${controller.kind}=${controller.name}`
    : undefined;
}
