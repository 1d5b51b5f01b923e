// Runs in a cluster's private network, so that no relay stands between a subject and the API server.
import { once } from "node:events";
import type { Duration } from "../src/model/time.js";
import { connectEtcd } from "./load/etcd.js";
import { objectsIn, type Population } from "./load/population.js";
import { alone } from "./parts/alone.js";
import { compare } from "./parts/compare.js";
import { leftovers } from "./parts/leftovers.js";
import { otherKinds } from "./parts/other-kinds.js";
import { soak } from "./parts/soak.js";
import type { Stage } from "./parts/stage.js";

export type Task =
  | { is: "preload" }
  | { is: "compare"; kubeStateMetrics: string | undefined }
  | { is: "alone" }
  | { is: "leftovers" }
  | { is: "other-kinds" }
  | { is: "soak"; duration: Duration };

export interface Order {
  task: Task;
  population: Population;
  etcdUrl: string;
  kubeconfig: string;
}

export type Message = { apiServer: "stop" | "start" } | { result: unknown };

function tell(message: Message): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, resolve));
}

async function apiServer(action: "stop" | "start"): Promise<void> {
  await Promise.all([once(process, "message"), tell({ apiServer: action })]);
}

function perform(task: Task, stage: Stage): Promise<unknown> {
  if (task.is === "preload") return stage.etcd.preload(objectsIn(stage.population));
  if (task.is === "compare") return compare(stage, task.kubeStateMetrics);
  if (task.is === "leftovers") return leftovers(stage);
  if (task.is === "other-kinds") return otherKinds(stage);
  return task.is === "soak" ? soak(stage, task.duration) : alone(stage);
}

const { task, population, etcdUrl, kubeconfig }: Order = JSON.parse(process.argv[2] ?? "");
const etcd = connectEtcd(etcdUrl);
await tell({ result: await perform(task, { population, kubeconfig, etcd, apiServer }) });
etcd.close();
process.exit(0);
