// Why an image cannot be pulled. Between two tries, a kubelet before 1.32 says so only in an Event.

import type { ClusterEvent, Container, Pod } from "../model/objects.js";
import type { ReasonDefinition } from "./detector.js";
import { failOneOffJob } from "./way-out.js";

const PULL_FAILURES = new Set([
  "ErrImagePull",
  "ImagePullBackOff",
  "ErrImageNeverPull",
  "InvalidImageName",
  "ImageInspectError",
  "RegistryUnavailable",
  "SignatureValidationFailed",
]);
const FAILED_PULL = /Failed to pull image "([^"]*)"/;
/**
 * A registry's or the kubelet's rate limit. Each pattern needs a space, so an image such as envoyproxy/ratelimit:429
 * cannot match.
 */
const RATE_LIMIT =
  /(^|\s|":")(toomanyrequests|ThrottlingException)\b|too many requests|rate limit|over the account limit|(rate|QPS|data limit|quota) exceeded|(status|code|HTTP|:) 429\b/i;

export function failsToPull({ state }: Container): boolean {
  return state.is === "waiting" && PULL_FAILURES.has(state.reason ?? "");
}

/** What the status says of a failed pull, beyond that it failed. */
export function pullCauseOf({ state }: Container): string {
  const message = state.is === "waiting" ? (state.message ?? state.reason ?? "") : "";
  return message.replace(/^(ImagePullBackOff$|ErrImagePull$|Back-off pulling image "[^"]*":? ?)/, "");
}

export function pullCauseNeedsEvents(pod: Pod): boolean {
  return pod.containers.some((container) => failsToPull(container) && !pullCauseOf(container));
}

/** The image that an Event says could not be pulled. */
export function failedImageIn({ reason, message }: ClusterEvent): string | undefined {
  return reason === "Failed" ? FAILED_PULL.exec(message)?.[1] : undefined;
}

/** The newest Event about this container's pull. The kubelet may spell the image with a tag or registry added. */
export function pullEventOf(container: Container, pod: Pod, events: readonly ClusterEvent[]): ClusterEvent | undefined {
  const others = pod.containers.map(({ image }) => image).filter((image) => image !== container.image);
  return events
    .filter((event) => ![undefined, ...others].includes(failedImageIn(event)))
    .sort((a, b) => (a.lastSeenAt ?? 0) - (b.lastSeenAt ?? 0))
    .at(-1);
}

/** A cause in the status is that of the latest try, so it outranks any Event. */
export function isRateLimited(pod: Pod, events: readonly ClusterEvent[] = []): boolean {
  return pod.containers
    .filter(failsToPull)
    .some((each) => RATE_LIMIT.test(pullCauseOf(each) || (pullEventOf(each, pod, events)?.message ?? "")));
}

export const ImagePull: ReasonDefinition = {
  advice: "Correct the image's name, push the image, or give the pod a pull secret.",
  causes: [
    [
      RATE_LIMIT,
      "The pull is rate-limited, and the pod starts by itself once the limit resets. To avoid it, use a mirror or pull with an account.",
    ],
    [
      /no match for platform|no matching manifest/,
      "Push the image for the node's architecture, or select nodes that it is built for.",
    ],
    [/not present with pull policy of Never/, "Load the image onto the node, or change imagePullPolicy."],
    [/invalid reference format|couldn't parse image/, "Correct the image's name, which is malformed."],
    [
      /x509: |tls: |HTTP response to HTTPS/,
      "Make the node's container runtime trust the registry's certificate, or repair that certificate.",
    ],
    [
      /Source image rejected|SignatureValidationFailed/,
      "The node's policy refuses this image. Sign it, or use one that the policy allows.",
    ],
    [/short name mode|short-name resolution|short-name "/, "Write the image's name in full, with its registry."],
    [
      /manifest\.v1\+prettyjws|[Ss]chema ?1 /,
      "The image has a format that the runtime no longer reads. Build and push it again.",
    ],
    [/no space left on device/, "Free disk space on the node."],
    [
      /no such host|server misbehaving|unexpected EOF|i\/o timeout|connection re(fused|set)|network is unreachable|handshake timeout|deadline exceeded|\s50[0-4] [A-Z]/,
      "Check the registry's host name, that it is up, and that the node can reach it; the kubelet tries again by itself.",
    ],
    [
      /pull access denied|\s40[13] [A-Z]|unauthorized: |denied: |no basic auth credentials|insufficient_scope: /,
      "Give the pod a pull secret that may read this repository. A registry also answers so for one that does not exist.",
    ],
    [/: not found|manifest unknown|name unknown/, "Correct the image's name or tag, or push the image."],
  ],
  remedy: "clear",
  wayOut: failOneOffJob,
};
