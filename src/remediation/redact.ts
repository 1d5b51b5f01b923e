import { type Fields, isFields } from "../model/fields.js";
import { REDACTED, redactCredentials, redactTerminationMessage, redactWaitingMessage } from "../model/messages.js";
import { LONGEST_KEPT_ANNOTATION } from "../model/slim-metadata.js";

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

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
  if ((key === "terminated" || key === "waiting") && isFields(value) && "message" in value) {
    const redactMessage = key === "waiting" ? redactWaitingMessage : redactTerminationMessage;
    return { ...value, message: redactMessage(String(value.reason), String(value.message)) };
  }
  if (key === "message") return redactCredentials(String(value));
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
