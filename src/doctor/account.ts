import { withRetries } from "../cluster/backoff.js";
import type { Cluster } from "../cluster/cluster.js";
import { hasStatus } from "../cluster/errors.js";
import { mayI, type Permission } from "../cluster/reads.js";
import { getIfPresent, sendForObject } from "../cluster/requests.js";
import { fieldsAt, flagAt } from "../model/fields.js";
import { type Check, failure, ok, Unanswered } from "./check.js";

export interface ServiceAccount {
  namespace: string;
  name: string;
}

/** Whose permissions are checked. */
export interface Account {
  name: string;
  may(permission: Permission): Promise<boolean>;
}

export function ownAccount(cluster: Cluster, user: string | undefined): Account {
  return { name: user ?? "this user", may: (permission) => mayI(cluster, permission) };
}

/** Asks by SubjectAccessReview, which stores nothing and needs no token of the account. */
export function otherAccount(cluster: Cluster, { namespace, name }: ServiceAccount): Account {
  const user = `system:serviceaccount:${namespace}:${name}`;
  const groups = ["system:serviceaccounts", `system:serviceaccounts:${namespace}`, "system:authenticated"];
  const path = "/apis/authorization.k8s.io/v1/subjectaccessreviews";
  const may = async (resourceAttributes: Permission): Promise<boolean> => {
    const spec = { user, groups, resourceAttributes };
    const body = { apiVersion: "authorization.k8s.io/v1", kind: "SubjectAccessReview", spec };
    try {
      const review = await withRetries(() => sendForObject(cluster, { method: "POST", path, body }));
      return flagAt(fieldsAt(review, "status"), "allowed");
    } catch (error) {
      if (!hasStatus(error, 403)) throw error;
      const fix = "Ask an administrator to run this, or run doctor in the exporter's pod without --service-account.";
      throw new Unanswered(error.message, fix);
    }
  };
  return { name: user, may };
}

/** A review answers for any name, so a misspelt account would only seem to lack everything. */
export async function checkAccountExists(cluster: Cluster, { namespace, name }: ServiceAccount): Promise<Check> {
  const shown = `ServiceAccount ${namespace}/${name}`;
  try {
    const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${name}`;
    if (await withRetries(() => getIfPresent(cluster, { path }))) return ok("account", shown);
  } catch (error) {
    if (!hasStatus(error, 403)) throw error;
    return ok("account", `${shown}, taken on trust: you may not look it up`);
  }
  return failure("account", `there is no ${shown}`, `Find its name: kubectl get serviceaccounts -n ${namespace}`);
}
