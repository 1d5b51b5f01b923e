import type { CronJob } from "../../model/objects.js";
import { slimCronJob } from "../../model/slim.js";
import type { Kind } from "./kind.js";
import { dependentHolders, judgeDeleted } from "./other.js";

export const cronJobs: Kind<CronJob> = {
  resource: "cronjobs",
  group: "batch",
  version: "v1",
  kind: "CronJob",
  noun: "CronJob",
  shortNames: ["cj"],
  namespaced: true,
  withoutIt: "a CronJob that has stopped starting Jobs is not reported",
  slim: slimCronJob,
  judge: (cronJob, view) => judgeDeleted(cronJob, view),
  holders: dependentHolders,
};
