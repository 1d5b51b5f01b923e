import { dump } from "js-yaml";
import { type ServiceAccount, serviceAccountOf } from "../doctor/permissions.js";
import { readShipped } from "../files/shipped.js";
import { UserError } from "../model/errors.js";
import { BUILT_IN_NAMESPACES, DEFAULT_NAMESPACE, isNamespaceName, RESERVATION_NAMESPACE } from "../model/names.js";
import { TO_RESERVE, TO_SEE_RESERVATIONS } from "../policy/permissions.js";
import { print } from "./terminal.js";

export interface ManifestFlags {
  serviceAccount?: string;
  reservationNamespace?: string;
}

function rightToReserve(account: ServiceAccount, namespace: string): object[] {
  const apiGroup = "rbac.authorization.k8s.io";
  const name = `reserve.${account.namespace}.${account.name}`;
  const head = { apiVersion: `${apiGroup}/v1`, kind: "Role", metadata: { name, namespace } };
  const rules = [TO_RESERVE, ...TO_SEE_RESERVATIONS].map(({ group, resource, verbs }) => ({
    apiGroups: [group],
    resources: [resource],
    verbs,
  }));
  const subjects = [{ kind: "ServiceAccount", ...account }];
  return [
    { ...head, rules },
    { ...head, kind: "RoleBinding", roleRef: { apiGroup, kind: "Role", name }, subjects },
  ];
}

export async function manifest(flags: ManifestFlags): Promise<number> {
  const { reservationNamespace: namespace = RESERVATION_NAMESPACE } = flags;
  const account = flags.serviceAccount === undefined ? undefined : serviceAccountOf(flags.serviceAccount);
  if (!isNamespaceName(namespace))
    throw new UserError(`--reservation-namespace: "${namespace}" is not a namespace's name`);
  if ([...BUILT_IN_NAMESPACES, DEFAULT_NAMESPACE, account?.namespace].includes(namespace)) {
    throw new UserError(
      `--reservation-namespace: ${namespace} has other uses, and would admit no pod but reservations`,
    );
  }
  const policies = readShipped("deploy/manifests/phase-lock.yaml").replaceAll(RESERVATION_NAMESPACE, namespace);
  const rights = account ? rightToReserve(account, namespace).map((object) => dump(object)) : [];
  print([[policies, ...rights].join("---\n").trimEnd()]);
  return 0;
}
