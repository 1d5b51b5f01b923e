import { type JobLookup, jobIn } from "../model/finding.js";
import { COMPLETED_ANNOTATION, JOB_FINALIZER } from "../model/names.js";
import {
  anythingRuns,
  type Container,
  endOf,
  hasStarted,
  holdsJobFinalizer,
  isFinished,
  lastChangeOf,
  type Metadata,
  type Pod,
} from "../model/objects.js";
import { earliest, latest, parseTimestamp, SECOND } from "../model/time.js";
import {
  appsOf,
  describeEnds,
  endedAtOf,
  endedForGood,
  failedForGood,
  isRunning,
  namesAre,
  wasKilled,
} from "./containers.js";
import { type Detector, graceOf, type ReasonDefinitions, type Symptom, soonest, stuck } from "./detector.js";
import { platformOf } from "./platform.js";
import { rolesOf, sidecarEntriesFor } from "./roles.js";
import { endTermination, killContainers, removeFinalizers, takeNodeOutOfService } from "./way-out.js";

function nodeOf({ nodeName }: Pod): string {
  return nodeName === undefined ? "its node" : `node ${nodeName}`;
}

export const nodeNotReady: Detector = ({ pod, node }) => {
  // Only its kubelet can let a deleted pod go, even one that has finished.
  const awaitsKubelet = !isFinished(pod) || (pod.deletedAt !== undefined && pod.finalizers.length === 0);
  // The node controller turns Ready off and gives no reason; the kubelet always gives one.
  const markedByControlPlane = pod.ready?.holds === false && pod.ready.reason === undefined && pod.containersReady;
  const lost =
    pod.phase === "Unknown" || pod.statusReason === "NodeLost" || (markedByControlPlane && node?.ready !== "True");
  const podSince = lost && !isFinished(pod) ? (pod.ready?.since ?? lastChangeOf(pod)) : undefined;
  const isDown = awaitsKubelet && (node?.ready === "False" || node?.ready === "Unknown");
  const since = earliest(podSince, isDown ? latest(node.readySince, pod.createdAt) : undefined);
  if (since === undefined) return undefined;
  const state = node?.ready === "False" ? "reports that it is not Ready" : "has stopped reporting";
  const taint = node?.outOfService ? "; it is tainted out of service already" : "";
  return stuck("NodeNotReady", since, `${nodeOf(pod)} ${state}, so its containers may or may not be running${taint}`);
};

export function describeFinalizer(
  finalizer: string,
  { controller }: Metadata,
  job: JobLookup = { is: "none" },
): string {
  if (finalizer === "foregroundDeletion" || finalizer === "orphan") {
    return `${finalizer}, which the garbage collector should remove`;
  }
  if (finalizer === JOB_FINALIZER && job.is === "unknown") return finalizer;
  if (finalizer === JOB_FINALIZER && job.is === "found") {
    return `${finalizer}, which ${job.job.managedBy ?? "the Job controller"} should remove for Job ${job.job.name}`;
  }
  const remover =
    finalizer === JOB_FINALIZER && controller
      ? `${controller.kind} controller`
      : `controller of ${finalizer.split("/")[0]}`;
  return `${finalizer}, which the ${remover} should remove`;
}

export const finalizerHeld: Detector = ({ pod, job }) => {
  const heldAfterDeletion = pod.deletedAt !== undefined && pod.finalizers.length > 0 && !anythingRuns(pod);
  const jobShouldRelease = job.is === "unknown" || (job.is === "found" && job.job.managedBy === undefined);
  const unreleased = isFinished(pod) && holdsJobFinalizer(pod) && jobShouldRelease;
  if (!heldAfterDeletion && !unreleased) return undefined;
  const holders = pod.finalizers.map((finalizer) => describeFinalizer(finalizer, pod, job)).join("; and by ");
  const detail = `${pod.deletedAt === undefined ? "finished" : "deleted"}, but held by the finalizer ${holders}`;
  return stuck("FinalizerHeld", pod.deletedAt ?? endOf(pod), detail);
};

export const terminating: Detector = ({ pod }) => {
  if (pod.deletedAt === undefined) return undefined;
  const running = pod.containers.filter(isRunning);
  const cause =
    running.length > 0
      ? `${namesAre(running)} still running on ${nodeOf(pod)}`
      : `the kubelet of ${nodeOf(pod)} has not finished cleaning up`;
  return stuck("Terminating", pod.deletedAt, `deleted, but ${cause}`);
};

export const containerDied: Detector = (input) => {
  const { pod, job, config } = input;
  const ended = appsOf(pod).filter(endedForGood);
  if (ended.length === 0) return undefined;
  // A main that waits for a restart counts as running, so that the finding does not flap.
  const working = rolesOf(pod, config, jobIn(job)).mains.filter((main) => hasStarted(main) && !endedForGood(main));
  if (working.length === 0) return undefined;
  const platform = platformOf(pod, config);
  const symptomOf = (container: Container): Symptom | undefined => {
    const proxy = sidecarEntriesFor(container, platform, config).some((entry) => entry.proxy);
    if (!proxy && !failedForGood(container)) return undefined;
    const awaited = platform?.isWaitingHelper !== undefined && wasKilled(container);
    const detail = `${describeEnds([container])} and will not restart; ${namesAre(working)} still running without it`;
    return {
      ...stuck("ContainerDied", endedAtOf(container, pod), detail),
      grace: proxy || awaited ? "stuck" : "unconfirmed",
    };
  };
  return soonest(ended.map(symptomOf), input);
};

export const stillRunning: Detector = (input) => {
  const { pod } = input;
  const completedAt = pod.annotations[COMPLETED_ANNOTATION];
  if (completedAt === undefined || !isFinished(pod)) return undefined;
  const running = appsOf(pod).filter(isRunning);
  if (running.length === 0) return undefined;
  const detail = `its phase was set to ${pod.phase}, but ${namesAre(running)} still running on ${nodeOf(pod)}`;
  const symptom = stuck("StillRunning", parseTimestamp(completedAt) ?? endOf(pod), detail);
  return { ...symptom, grace: Math.max(graceOf(symptom, input), pod.terminationGraceSeconds * SECOND) };
};

/** Once the ordinary containers have ended, the kubelet should stop the native sidecars within the termination grace. */
export const sidecarsNotStopped: Detector = ({ pod }) => {
  const running = pod.containers.filter((each) => each.type === "native-sidecar" && isRunning(each));
  const apps = appsOf(pod);
  if (running.length === 0 || !apps.every(endedForGood) || pod.restarting?.holds) return undefined;
  const endedAt = latest(...apps.map((app) => endedAtOf(app, pod)));
  const detail = `${describeEnds(apps)}, but the kubelet of ${nodeOf(pod)} has not stopped its native sidecars: ${namesAre(running)} still running`;
  return stuck("StillRunning", endedAt && endedAt + pod.terminationGraceSeconds * SECOND, detail);
};

export const STUCK_REASONS = {
  NodeNotReady: {
    wayOut: takeNodeOutOfService,
    advice:
      "Bring the node back. Only once it is surely off, delete the Node or taint it node.kubernetes.io/out-of-service; a forced delete can leave the pod running twice.",
    causes: [
      [
        /reports that it is not Ready/,
        "The node's kubelet is alive. Repair what its Ready condition names, such as the container runtime or the network plugin.",
      ],
      [
        /out of service already/,
        "The taint has not cleared this pod, which may tolerate it or hold a finalizer. If the machine is gone for good, delete the Node.",
      ],
    ],
  },
  FinalizerHeld: {
    wayOut: ({ pod }, means) => removeFinalizers(pod, means),
    advice:
      "See why the finalizer's controller has not removed it. Remove it by hand only if that controller is gone for good.",
    causes: [
      [
        /held by the finalizer (foregroundDeletion|orphan), [^;]*$/,
        "The garbage collector waits for what this object owns. Look for a dependent that will not go, and for an API or a conversion webhook that does not answer.",
      ],
      [
        /pvc-as-source-protection/,
        "A VolumeSnapshot of this claim is not ready yet. Let it finish, or delete it; if there is none, check the snapshot controller.",
      ],
      [
        /load-balancer-cleanup/,
        "Read its Events: the cloud may refuse to delete its load balancer. If you remove the finalizer, delete that by hand, or it goes on costing money.",
      ],
    ],
  },
  Terminating: {
    wayOut: endTermination,
    advice: "Read the kubelet's log on its node, for a container that will not stop or a volume that will not unmount.",
    causes: [
      [
        /^FailedKillPod: .*KillPodSandbox.*network/,
        "Repair the network plugin on its node, which cannot take the pod's network down.",
      ],
      [
        /still running on /,
        "If its node is Ready, a container will not stop: look there for a process that is stuck in I/O, and read the runtime's log.",
      ],
      [
        /has not finished cleaning up/,
        "No container runs. Read the kubelet's log on its node, for a volume that will not unmount.",
      ],
    ],
  },
  StillRunning: {
    wayOut: killContainers,
    advice: "Read the kubelet's log on its node, to see why it does not stop the containers of a finished pod.",
    mustBeNamed: true,
  },
  ContainerDied: {
    advice:
      "Read the log of the container that ended; it will not be restarted. If the work cannot finish without it, end the pod as failed.",
    mustBeNamed: true,
  },
} satisfies ReasonDefinitions;
