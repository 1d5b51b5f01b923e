import type { User } from "@kubernetes/client-node";

export type Credentials = Pick<User, "token" | "certData" | "keyData">;

/** The credentials that can change. The library sends them, along with the kubeconfig's fixed ones. */
export interface Identity {
  current(): Promise<Credentials>;
  /** The server answered 401 to these. */
  rejected?(credentials: Credentials): void;
  close?(): void;
}

export const NO_IDENTITY: Identity = { current: async () => ({}) };
