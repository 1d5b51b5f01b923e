// Gathers the pod reasons, each of which is defined beside its detector.
import type { PodReason, Reason } from "../model/finding.js";
import type { ReasonDefinition } from "./detector.js";
import { ORPHAN_REASONS } from "./finalizer-orphan.js";
import { LeaderEnded } from "./group.js";
import { LEFTOVER_REASONS } from "./leftover.js";
import { ENDED_MAIN_REASONS } from "./main-terminated.js";
import { Overdue } from "./overdue.js";
import { PENDING_REASONS } from "./pending-timeout.js";
import { ImagePull } from "./pull.js";
import { SCHEDULING_REASONS } from "./scheduling.js";
import { STUCK_REASONS } from "./stuck.js";
import { UNREADY_REASONS } from "./unready.js";

export const REASONS: Readonly<Record<PodReason, ReasonDefinition> & Partial<Record<Reason, ReasonDefinition>>> = {
  ...STUCK_REASONS,
  ...UNREADY_REASONS,
  Overdue,
  LeaderEnded,
  ...ENDED_MAIN_REASONS,
  ...SCHEDULING_REASONS,
  ImagePull,
  ...PENDING_REASONS,
  ...ORPHAN_REASONS,
  ...LEFTOVER_REASONS,
};
