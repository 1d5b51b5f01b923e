import { z } from "zod";
import { readSettingsFile } from "../../src/files/settings-file.js";
import { UserError } from "../../src/model/errors.js";
import type { Settings } from "./settings.js";

function text(pattern: RegExp, wanted: string): z.ZodString {
  return z.string(`must be ${wanted}`).regex(pattern, `must be ${wanted}`);
}

const MATCHER = /\s*[a-zA-Z_]\w*\s*(=|!=|=~|!~)\s*"([^"\\\n]|\\.)*"\s*/.source;

const wait = text(/^(?=.)(\d+w)?(\d+d)?(\d+h)?(\d+m)?(\d+s)?$/, "a duration such as 15m");
const window = wait.regex(/[1-9]/, "must be longer than 0s");
const count = z.int("must be a whole number").min(1, "must be at least 1");
const regex = text(/^[^"\\\n]*$/, "a regular expression without quotes or backslashes");
const url = text(/^[^\s{}]+$/, "a URL").transform((value) => value.replace(/\/+$/, ""));
const word = text(/^\S+$/, "text without spaces");

const SHAPE: Record<keyof Settings, z.ZodType> = {
  selector: text(new RegExp(`^(${MATCHER}(,${MATCHER})*)?$`), 'label matchers such as job="kube-limbo"'),
  namespaces: regex,
  interval: window,
  scrapeGap: window,
  warningPods: count,
  leftoverPods: count,
  warningFor: wait,
  climbingPods: count,
  climbingClusterPods: count,
  climbingWindow: window,
  climbingSettle: window,
  climbingFor: wait,
  climbingKeepFiringFor: wait,
  climbingIgnoredReasons: regex,
  climbingReplicaKinds: regex,
  climbingBacklogSeconds: count,
  climbingRemediationSeconds: count,
  remediateFor: wait,
  remediationWindow: window,
  remediationFailures: count,
  remediationFailingFor: wait,
  remediationIdleFor: wait,
  budgetExhaustedFor: wait,
  pausedSeconds: count,
  nodeHeldFor: wait,
  exporterDownFor: wait,
  exporterMemory: window,
  dataStaleFor: wait,
  grafanaUrl: url,
  findingsUrl: url,
  runbookUrl: url,
  webhookUrl: url,
  webhookTokenFile: word,
  webhookSecret: word,
  release: word,
};

export async function readSettings(path: string): Promise<Partial<Settings>> {
  const result = z
    .strictObject(SHAPE)
    .partial()
    .safeParse((await readSettingsFile(path)) ?? {});
  if (result.success) return result.data as Partial<Settings>;
  const faults = result.error.issues.map((issue) =>
    issue.code === "unrecognized_keys"
      ? `unknown key ${JSON.stringify(issue.keys[0])} (docs/alerts.md lists the settings)`
      : `${issue.path.join(".")} ${issue.path.length > 0 ? issue.message : "must hold `key: value` lines"}`.trim(),
  );
  throw new UserError(`${path}: ${faults[0]}`);
}
