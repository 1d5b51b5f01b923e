import { type Fields, isFields } from "../model/fields.js";
import type { Container, Pod, Terminated } from "../model/objects.js";
import { LONGEST_KEPT_ANNOTATION } from "../model/slim-metadata.js";

const REDACTED = "(redacted)";
const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

/** The container runtime quotes the command, the environment or a hook's output in its errors. */
const QUOTES_THE_CONTAINER = /^(RunContainerError|CreateContainerError|StartError|\w+HookError)$/;
/** The kubelet's Events repeat those errors under these reasons, and add the output of probes. */
const EVENT_QUOTES_THE_CONTAINER = /^(Failed|FailedSync|Failed\w+Hook|Unhealthy|ProbeWarning)$/;
const HARMLESS_FAILURE =
  /^(Failed to pull image |Error: (ErrImage\w+$|ImagePullBackOff$|(secret|configmap) "|couldn't find key ))/;

function redactValue(item: unknown): unknown {
  return isFields(item) && "value" in item ? { ...item, value: REDACTED } : item;
}

/** Long annotations hold manifests and templates, with the same literals in them. */
function redactAnnotations(annotations: Fields): Fields {
  const isManifest = (key: string, value: unknown): boolean =>
    key === LAST_APPLIED || String(value).length > LONGEST_KEPT_ANNOTATION || /^\s*[[{]/.test(String(value));
  return Object.fromEntries(
    Object.entries(annotations).map(([key, value]) => [key, isManifest(key, value) ? REDACTED : value]),
  );
}

function redactField(key: string, value: unknown): unknown {
  if (key === "annotations" && isFields(value)) return redactAnnotations(value);
  // A termination message holds the work's results, or the end of its log.
  if (key === "terminated" && isFields(value) && "message" in value) return { ...value, message: REDACTED };
  if (key === "waiting" && isFields(value) && QUOTES_THE_CONTAINER.test(String(value.reason))) {
    return { ...value, message: REDACTED };
  }
  if (key === "options" || key === "volumeAttributes") return REDACTED;
  if (!Array.isArray(value)) return isFields(value) ? redact(value) : value;
  // By key and at any depth, which covers every kind of container, their probes and their hooks.
  if (key === "command" || key === "args") return [REDACTED];
  if (key === "env" || key === "httpHeaders") return value.map(redactValue);
  return value.map((item) => (isFields(item) ? redact(item) : item));
}

/** A manifest without the places where people put secrets. */
export function redact(manifest: Fields): Fields {
  const fields = Object.entries(manifest).filter(([key]) => key !== "managedFields");
  return Object.fromEntries(fields.map(([key, value]) => [key, redactField(key, value)]));
}

export function redactEventMessage({ reason, message }: { reason: string; message: string }): string {
  return EVENT_QUOTES_THE_CONTAINER.test(reason) && !HARMLESS_FAILURE.test(message) ? REDACTED : message;
}

/** The pod without the messages that `redact` takes out of its manifest. */
export function redactMessages(pod: Pod): Pod {
  const ofRun = (run: Terminated): Terminated => ({ ...run, message: run.message && REDACTED });
  const ofState = ({ state }: Container): Container["state"] => {
    if (state.is === "terminated") return ofRun(state);
    return state.is === "waiting" && QUOTES_THE_CONTAINER.test(state.reason ?? "")
      ? { ...state, message: REDACTED }
      : state;
  };
  const containers = pod.containers.map((container) => ({
    ...container,
    state: ofState(container),
    previousRun: container.previousRun && ofRun(container.previousRun),
  }));
  return { ...pod, containers };
}
