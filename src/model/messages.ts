// Messages from a status or an Event are redacted here, as they enter, so that nothing that shows one can leak it.

export const REDACTED = "(redacted)";

/** The container runtime quotes the command, the environment or a hook's output in its errors. */
const QUOTES_THE_CONTAINER = /^(RunContainerError|CreateContainerError|StartError|ContainerCannotRun|\w+HookError)$/;
/** The kubelet's Events repeat those errors under these reasons, and add the output of probes. */
const EVENT_QUOTES_THE_CONTAINER = /^(Failed|FailedSync|Failed\w+Hook|Unhealthy|ProbeWarning)$/;
const HARMLESS_FAILURE =
  /^(\(combined from similar events\): )?(Failed to (pull|inspect) image |Failed to apply default image tag |Error: (ErrImage\w+$|ImagePullBackOff$|InvalidImageName$|(secret|configmap) "|couldn't find key |container has runAsNonRoot ))/;

/** Fixed words of the kubelet, the runtime and the kernel. They say what went wrong, and quote nothing. */
const SAFE_WORDS = new RegExp(
  [
    "(Readiness|Liveness|Startup) probe (failed|errored)",
    "(PostStart|PreStop)Hook failed",
    "HTTP probe failed with statuscode: \\d{3}\\b",
    "executable file not found( in \\$PATH)?",
    "no such file or directory",
    "permission denied",
    "operation not permitted",
    "exec format error",
    "(not|is) a directory",
    "error mounting",
    "read-only file system",
    "no space left on device",
    "cannot allocate memory",
    "container init was OOM-killed",
    "argument list too long",
    "invalid (argument|environment variable|UTF-8)",
    "no command specified",
    "unable to find (user|group)",
    "no (users|groups) found",
    "connection (refused|reset)",
    "(context )?deadline exceeded",
    "timed out",
    "is reserved",
    "already in use",
  ].join("|"),
  "g",
);

function safeWordsOf(message: string): string {
  return [...new Set(message.match(SAFE_WORDS)), REDACTED].join(": ");
}

const CREDENTIAL = String.raw`passw(?:or)?d|passphrase|\b(?:pass|pwd)|token|secret|(?:secret|access|account|api)[_-]?key`;
/** Ceph's tools take their secret as `--key`. */
const AS_OPTION = new RegExp(String.raw`(${CREDENTIAL}|--key)=("[^"]*"|'[^']*'|[^\s,"']+)`, "gi");
/** Also where the JSON is itself quoted, and its quotes are escaped. */
const IN_JSON = new RegExp(String.raw`((?:${CREDENTIAL})\\?": ?\\?")(?:[^"\\]|\\[^"])*`, "gi");

/** Any error can quote a URL with its password or signature, or a mount's options. */
export function redactCredentials(message: string): string {
  return message
    .replace(/:\/\/[^\s/]{1,256}@/g, `://${REDACTED}@`)
    .replace(/\?[\w-]{1,64}=[^\s"']*/g, `?${REDACTED}`)
    .replace(AS_OPTION, `$1=${REDACTED}`)
    .replace(IN_JSON, `$1${REDACTED}`)
    .replace(/\b(Bearer|Authorization: Basic) [\w.~+/=-]{8,}/g, `$1 ${REDACTED}`);
}

export function redactWaitingMessage(reason: string | undefined, message: string): string {
  return QUOTES_THE_CONTAINER.test(reason ?? "") ? safeWordsOf(message) : redactCredentials(message);
}

/** Unless the container never started, this is the work's own output, or the end of its log. */
export function redactTerminationMessage(reason: string | undefined, message: string): string {
  return QUOTES_THE_CONTAINER.test(reason ?? "") ? safeWordsOf(message) : REDACTED;
}

export function redactEventMessage(reason: string, message: string): string {
  const quotes = EVENT_QUOTES_THE_CONTAINER.test(reason) && !HARMLESS_FAILURE.test(message);
  return quotes ? safeWordsOf(message) : redactCredentials(message);
}
