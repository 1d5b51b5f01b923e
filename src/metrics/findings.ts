import { CONDITIONS, type Condition } from "../model/finding.js";
import type { Store } from "../state/store.js";
import type { DefineGauge } from "./gauge.js";
import type { Census, Tally } from "./tally.js";

const WITH_OWN_GAUGE: readonly Tally["kind"][] = ["Pod", "Job", "Namespace"];

/** A dump can say anything of a kind, and the API allows only these characters. */
function kindLabelOf(kind: string): string {
  return kind.replace(/[^\w-]/g, "_").slice(0, 63);
}

export function registerFindings(gauge: DefineGauge, store: Store, census: () => Census): void {
  const tallies = (): Tally[] => census().tallies;
  const ofKind = (wanted: Tally["kind"]): Tally[] => tallies().filter(({ kind }) => kind === wanted);

  function byOwner(name: string, kind: Tally["kind"], wanted: Condition, help: string): void {
    gauge(name, ["namespace", "owner_kind", "owner_name", "reason"], help, (add) => {
      const matching = tallies().filter((tally) => tally.kind === kind && tally.condition === wanted);
      for (const { namespace, owner, reason, count } of matching)
        add({ namespace, owner_kind: owner.kind, owner_name: owner.name, reason }, count);
    });
  }

  function held(name: string, request: "cpu" | "memory", help: string): void {
    gauge(name, ["condition", "namespace"], help, (add) => {
      for (const total of census().totals)
        add({ condition: total.condition, namespace: total.namespace }, total[request].amount);
    });
  }

  gauge("limbo_pods", ["condition"], "Pods in limbo.", (add) => {
    for (const condition of CONDITIONS) add({ condition }, 0);
    for (const { condition, count } of census().totals) add({ condition }, count);
  });
  gauge("limbo_namespace_info", ["namespace", "team"], "1 for each watched namespace.", (add) => {
    // A dump need not hold the Namespace objects.
    for (const namespace of new Set([...store.namespaces.keys(), ...tallies().map((each) => each.namespace)])) {
      if (namespace === "") continue;
      add({ namespace, team: store.namespaces.get(namespace)?.labels[store.config.teamLabel] ?? "" }, 1);
    }
  });
  byOwner("limbo_pending_timeout_pods", "Pod", "pending-timeout", "Pods that have been Pending for too long.");
  gauge(
    "limbo_remediable_pods",
    ["condition", "namespace", "owner_kind", "owner_name"],
    "Pods in limbo whose action is due.",
    (add) => {
      for (const { condition, namespace, owner, count } of ofKind("Pod").filter(({ due }) => due))
        add({ condition, namespace, owner_kind: owner.kind, owner_name: owner.name }, count);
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
  byOwner("limbo_stuck_jobs", "Job", "stuck", "Jobs that get too few pods, or wait only for pods in limbo.");
  gauge(
    "limbo_oldest_since_timestamp_seconds",
    ["condition", "namespace"],
    "When the trouble of the oldest pod in limbo began.",
    (add) => {
      for (const { condition, namespace, oldestSince } of census().totals)
        add({ condition, namespace }, oldestSince / 1000);
    },
  );
  held("limbo_held_cpu_cores", "cpu", "CPU requests of the pods in limbo that occupy a node.");
  held("limbo_held_memory_bytes", "memory", "Memory requests of the pods in limbo that occupy a node.");
  gauge(
    "limbo_held_resources",
    ["condition", "namespace", "resource"],
    "Extended resources of the pods in limbo that occupy a node.",
    (add) => {
      for (const { condition, namespace, extended } of census().totals) {
        for (const [resource, { amount }] of extended) add({ condition, namespace, resource }, amount);
      }
    },
  );
  const ofOtherKinds = (): Tally[] => tallies().filter(({ kind }) => !WITH_OWN_GAUGE.includes(kind));
  gauge(
    "limbo_stuck_objects",
    ["namespace", "kind", "reason"],
    "Stuck objects other than pods, Jobs and namespaces.",
    (add) => {
      for (const { namespace, kindName, reason, count } of ofOtherKinds())
        add({ namespace, kind: kindLabelOf(kindName), reason }, count);
    },
  );
  gauge(
    "limbo_stuck_namespaces",
    ["namespace"],
    "1 for a Terminating namespace that no pod or Job explains.",
    (add) => {
      const heldUp = ofOtherKinds().flatMap(({ namespace }) => store.namespaces.get(namespace) ?? []);
      const names = [...new Set(heldUp)].filter((each) => store.isHeldByOtherKinds(each)).map(({ name }) => name);
      for (const namespace of new Set([...ofKind("Namespace").map((each) => each.namespace), ...names]))
        add({ namespace }, 1);
    },
  );
  gauge(
    "limbo_resource_unread",
    ["resource"],
    "1 while an optional resource cannot be read, which turns off its findings.",
    (add) => {
      for (const { resource, unread } of store.freshness.optionals()) add({ resource }, Number(unread !== undefined));
    },
  );
  gauge("limbo_blocked_namespace_pods", ["namespace"], "Pods in limbo in a Terminating namespace.", (add) => {
    for (const { namespace, count } of census().totals) {
      if (store.namespaces.get(namespace)?.terminating) add({ namespace }, count);
    }
  });
}
