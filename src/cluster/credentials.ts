import { resolve } from "node:path";
import type { User } from "@kubernetes/client-node";
import { readText } from "../files/decode.js";
import { UserError } from "../model/errors.js";
import { type Fields, fieldsAt, listAt, MalformedObject, textAt } from "../model/fields.js";
import { oneLine } from "./errors.js";
import { execIdentity } from "./exec.js";
import { type Identity, NO_IDENTITY } from "./identity.js";
import type { Context } from "./kubeconfig.js";

/** The file is read for each request. While it is missing or empty, as in mid-rotation, the last token stands. */
async function tokenFileIdentity(path: string, fallback: string | undefined): Promise<Identity> {
  const read = async (): Promise<string> => (await readText(path, `the token file ${path}`)).trim();
  let token = await read().catch((error) => fallback ?? Promise.reject(error));
  return {
    async current() {
      token = (await read().catch(() => "")) || token;
      return { token };
    },
  };
}

/** A refresh would spend the refresh token that kubectl has saved, so refreshing is left to kubectl. */
function oidcIdentity({ name, authProvider }: User): Identity {
  if (authProvider.name !== "oidc") {
    throw new MalformedObject(`user "${name}" has an auth-provider that kubectl has dropped too: use an exec plugin`);
  }
  const token = textAt(fieldsAt(authProvider, "config"), "id-token");
  const expired = (): never => {
    const remedy = "run any kubectl command to refresh it, then try again";
    throw new UserError(oneLine(`the OIDC token of user "${name}" has expired or is not accepted: ${remedy}`));
  };
  return { current: async () => ({ token: token ?? expired() }), rejected: expired };
}

export async function identityOf(context: Context): Promise<Identity> {
  const { user, written, userDir } = context;
  const tokenFile = textAt(written.user, "tokenFile");
  const token = textAt(written.user, "token")?.trim();
  if (tokenFile !== undefined) return tokenFileIdentity(resolve(userDir, tokenFile), token);
  if (token) return { current: async () => ({ token }) };
  // kubectl runs no plugin for a user who has a password or a certificate.
  if (user.username || (user.exec && (user.certData || user.certFile))) return NO_IDENTITY;
  if (user.exec && !user.exec.command) throw new MalformedObject(`user "${user.name}" has no exec.command`);
  if (user.exec) return execIdentity(context);
  return user.authProvider ? oidcIdentity(user) : NO_IDENTITY;
}

/** The library sends only `as`. Without the rest we would act with other rights than the kubeconfig gives. */
export function impersonationOf(user: Fields): Record<string, string[]> {
  const extra = fieldsAt(user, "as-user-extra");
  const headers: [string, readonly unknown[]][] = [
    ["impersonate-uid", [textAt(user, "as-uid")]],
    ["impersonate-group", listAt(user, "as-groups")],
  ];
  for (const key in extra) headers.push([`impersonate-extra-${encodeURIComponent(key)}`, listAt(extra, key)]);
  return Object.fromEntries(
    headers.filter(([, values]) => values[0] !== undefined).map(([name, values]) => [name, values.map(String)]),
  );
}
