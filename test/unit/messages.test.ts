import { expect, test } from "vitest";
import { slimEvent } from "../../src/model/slim.js";
import { redact } from "../../src/remediation/redact.js";
import { aPod, container, exited, findingOf, running, slim, waiting } from "../builders.js";

const SECRET = "hunter2";
const START_ERROR = `runc create failed: unable to start container process: exec: "mysql -p${SECRET}": executable file not found in $PATH: unknown`;
const ended = (reason, message) => ({ terminated: { ...exited(128, 120, { reason }).terminated, message } });
const pending = (reason, message) => aPod([container("main", waiting(reason, message))], { phase: "Pending" });
const held = (state) => aPod([container("main", state), container("istio-proxy", running())]);

test.each([
  ["a StartError", held(ended("StartError", START_ERROR)), "executable file not found in $PATH"],
  ["the end of a log", held(ended("Unknown", `logged in with ${SECRET}`)), "exited 128"],
  [
    "an earlier run",
    aPod([container("main", waiting("CrashLoopBackOff"), { restarts: 9, last: ended("StartError", START_ERROR) })]),
    "executable file not found",
  ],
  [
    "a container that cannot be created",
    pending("CreateContainerError", `invalid environment variable "=${SECRET}"`),
    "invalid environment variable",
  ],
  [
    "a hook",
    pending("PostStartHookError", `Exec lifecycle hook ([login ${SECRET}]) failed: connection refused`),
    "connection refused",
  ],
  [
    "a signed URL",
    pending("ErrImagePull", `Get "https://blobs.example/a?X-Amz-Signature=${SECRET}": 403 Forbidden`),
    "403 Forbidden",
  ],
  [
    "a proxy's URL",
    pending("ErrImagePull", `proxyconnect http://ci:${SECRET}@proxy.example failed`),
    "proxy.example failed",
  ],
])("a secret in %s is neither kept nor shown, and the cause is", (_, pod, cause) => {
  expect(JSON.stringify([slim(pod), redact(pod)])).not.toContain(SECRET);
  expect(findingOf(pod).detail).toContain(cause);
});

test("a busy runtime is still told from a mistake in the pod", () => {
  expect(findingOf(pending("CreateContainerError", 'name "main_task" is reserved for "f00"')).reason).toBe("Creating");
});

test.each([
  ["Failed", `Error: ${START_ERROR}`, "executable file not found"],
  [
    "Unhealthy",
    `Readiness probe failed: psql ${SECRET}: connection refused`,
    "Readiness probe failed: connection refused",
  ],
  ["FailedPreStopHook", `Exec lifecycle hook ([drain ${SECRET}]) failed`, "(redacted)"],
  ["FailedMount", `mount -t cifs -o user=ci,password=${SECRET},vers=3 failed: Host is down`, "Host is down"],
  ["FailedMount", `mount -t cifs -o user=ci,pass=${SECRET} failed: Host is down`, "Host is down"],
  ["FailedMount", `mount -o password='a ${SECRET}' failed: Host is down`, "Host is down"],
  ["FailedMount", `rbd map --id=ci --key=${SECRET} failed: timed out`, "timed out"],
  ["FailedMount", `request {"user":"ci","client_secret": "a ${SECRET}"} was refused`, "was refused"],
  ["FailedCreate", `denied: "{\\"password\\":\\"${SECRET}\\"}" is too weak`, "too weak"],
  ["FailedAttachVolume", `Authorization: Bearer ey.${SECRET} has expired`, "has expired"],
  ["FailedMount", `secret "db" not found, bypass=true, password=${SECRET}`, 'secret "db" not found, bypass=true'],
  ["Failed", `Failed to pull image "a": https://blobs.example/a?sig=${SECRET} 429 Too Many Requests`, "429 Too Many"],
])("a %s Event keeps its cause and loses its secret", (reason, message, cause) => {
  const kept = slimEvent({ reason, message }).message;
  expect(kept).not.toContain(SECRET);
  expect(kept).toContain(cause);
});

test.each([
  "unexpected status from HEAD request to https://registry.example/v2/a/manifests/1: 429",
  '{"errors":[{"code":"TOOMANYREQUESTS"}]}',
  "503 Egress is over the account limit.",
  "ThrottlingException: slow down",
])("a pull is rate-limited, and has no action, on: %s", (message) => {
  expect(findingOf(pending("ErrImagePull", message))).toMatchObject({
    action: null,
    advice: expect.stringContaining("rate-limited"),
  });
});

test.each([
  ["ErrImagePull", "Source image rejected: A signature was required", "Sign it"],
  ["ImageInspectError", "short name mode is enforcing, but image name redis returns ambiguous list", "in full"],
  ["ErrImagePull", 'media type "application/vnd.docker.distribution.manifest.v1+prettyjws" is not supported', "format"],
  ["ErrImagePull", "lookup registry.example on 10.0.0.2:53: server misbehaving", "host name"],
  ["ErrImagePull", "registry.example/toomanyrequests:429: not found", "name or tag"],
  ["CreateContainerConfigError", 'cannot load seccomp profile "/profiles/a.json"', "seccomp profile on the node"],
])("the advice for %s follows: %s", (reason, message, advice) => {
  expect(findingOf(pending(reason, message)).advice).toContain(advice);
});

test.each([
  'storageclass.storage.k8s.io "fast" not found',
  'running PreBind plugin "VolumeBinding": binding volumes: context deadline exceeded',
])("the advice points to the claim where the scheduler says: %s", (message) => {
  const status = { conditions: [{ type: "PodScheduled", status: "False", message }] };
  const pod = aPod([container("main", {})], { phase: "Pending", spec: { nodeName: undefined }, status });
  expect(findingOf(pod).advice).toContain("its claim's Events");
});
