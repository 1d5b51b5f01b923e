import type { Registry } from "prom-client";
import { CONDITIONS, type Condition } from "../model/finding.js";
import { occupiesNode, type Pod } from "../model/objects.js";
import type { PlannedFinding } from "../model/remediation.js";
import type { OwnerTable } from "../state/owners.js";
import type { Store } from "../state/store.js";
import { gaugesIn } from "./gauge.js";

/** The findings of one kind of object and one condition, in one namespace. */
export interface Group {
  kind: PlannedFinding["finding"]["object"]["kind"];
  labels: { condition: Condition; namespace: string };
  members: PlannedFinding[];
}

export function groupFindings(store: Store): Group[] {
  const groups = new Map<string, Group>();
  for (const planned of store.findings()) {
    const { condition, object } = planned.finding;
    const { kind, namespace } = object;
    const key = `${kind}/${condition}/${namespace}`;
    const group = groups.get(key);
    if (group) group.members.push(planned);
    else groups.set(key, { kind, labels: { condition, namespace }, members: [planned] });
  }
  return [...groups.values()];
}

function onNodes(members: readonly PlannedFinding[]): Pod[] {
  return members.flatMap(({ finding: { object } }) => (object.kind === "Pod" && occupiesNode(object) ? object : []));
}

export function registerFindings(registry: Registry, store: Store, owners: OwnerTable, groups: () => Group[]): void {
  const gauge = gaugesIn(registry);
  const podGroups = () => groups().filter(({ kind }) => kind === "Pod");

  function byOwner(name: string, kind: Group["kind"], condition: Condition, help: string): void {
    gauge(name, ["namespace", "owner_kind", "owner_name", "reason"], help, (add) => {
      for (const { labels, members } of groups().filter(
        (it) => it.kind === kind && it.labels.condition === condition,
      )) {
        for (const { finding } of members) {
          const owner = owners.labelOf(finding);
          add(
            { namespace: labels.namespace, owner_kind: owner.kind, owner_name: owner.name, reason: finding.reason },
            1,
          );
        }
      }
    });
  }

  function held(name: string, requestOf: (pod: Pod) => number, help: string): void {
    gauge(name, ["condition", "namespace"], help, (add) => {
      for (const { labels, members } of podGroups())
        add(
          labels,
          onNodes(members).reduce((sum, pod) => sum + requestOf(pod), 0),
        );
    });
  }

  gauge("limbo_pods", ["condition"], "Pods in limbo.", (add) => {
    for (const condition of CONDITIONS) add({ condition }, 0);
    for (const { labels, members } of podGroups()) add({ condition: labels.condition }, members.length);
  });
  gauge("limbo_namespace_info", ["namespace", "team"], "1 for each watched namespace.", (add) => {
    // A dump need not hold the Namespace objects.
    for (const namespace of new Set([...store.namespaces.keys(), ...groups().map(({ labels }) => labels.namespace)])) {
      add({ namespace, team: store.namespaces.get(namespace)?.labels[store.config.teamLabel] ?? "" }, 1);
    }
  });
  byOwner("limbo_pending_timeout_pods", "Pod", "pending-timeout", "Pods that have been Pending for too long.");
  gauge(
    "limbo_remediable_pods",
    ["condition", "namespace", "owner_kind", "owner_name"],
    "Pods in limbo whose action is due.",
    (add) => {
      for (const { labels, members } of podGroups()) {
        for (const { finding } of members.filter(({ due }) => due)) {
          const owner = owners.labelOf(finding);
          add({ ...labels, owner_kind: owner.kind, owner_name: owner.name }, 1);
        }
      }
    },
  );
  byOwner("limbo_stuck_pods", "Pod", "stuck", "Pods that crash-loop, stay unready, or are held back from going away.");
  byOwner(
    "limbo_notready_main_terminated_pods",
    "Pod",
    "main-terminated",
    "Pods whose main containers have ended while another container keeps them alive.",
  );
  byOwner(
    "limbo_finalizer_orphan_pods",
    "Pod",
    "finalizer-orphan",
    "Pods whose job-tracking finalizer has outlived their Job.",
  );
  byOwner("limbo_leftover_pods", "Pod", "leftover", "Pods that have ended, and that nothing will delete.");
  byOwner("limbo_stuck_jobs", "Job", "stuck", "Jobs that get no pods, or wait only for pods in limbo.");
  gauge(
    "limbo_oldest_since_timestamp_seconds",
    ["condition", "namespace"],
    "When the trouble of the oldest pod in limbo began.",
    (add) => {
      for (const { labels, members } of podGroups()) {
        add(labels, members.reduce((oldest, { finding }) => Math.min(oldest, finding.since), Infinity) / 1000);
      }
    },
  );
  held("limbo_held_cpu_cores", (pod) => pod.cpuCores, "CPU requests of the pods in limbo that occupy a node.");
  held("limbo_held_memory_bytes", (pod) => pod.memoryBytes, "Memory requests of the pods in limbo that occupy a node.");
  gauge(
    "limbo_held_resources",
    ["condition", "namespace", "resource"],
    "Extended resources of the pods in limbo that occupy a node.",
    (add) => {
      for (const { labels, members } of podGroups()) {
        for (const { extendedResources } of onNodes(members)) {
          for (const [resource, amount] of Object.entries(extendedResources)) add({ ...labels, resource }, amount);
        }
      }
    },
  );
  gauge(
    "limbo_stuck_namespaces",
    ["namespace"],
    "1 for a Terminating namespace that no pod or Job explains.",
    (add) => {
      for (const { kind, labels } of groups()) if (kind === "Namespace") add({ namespace: labels.namespace }, 1);
    },
  );
  gauge("limbo_blocked_namespace_pods", ["namespace"], "Pods in limbo in a Terminating namespace.", (add) => {
    for (const {
      labels: { namespace },
      members,
    } of podGroups()) {
      if (store.namespaces.get(namespace)?.terminating) add({ namespace }, members.length);
    }
  });
}
