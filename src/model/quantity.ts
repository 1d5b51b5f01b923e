const DECIMAL = { n: 1e-9, u: 1e-6, m: 1e-3, k: 1e3, M: 1e6, G: 1e9, T: 1e12, P: 1e15, E: 1e18 };
const BINARY = { Ki: 2 ** 10, Mi: 2 ** 20, Gi: 2 ** 30, Ti: 2 ** 40, Pi: 2 ** 50, Ei: 2 ** 60 };
const SUFFIXES: Record<string, number> = { ...DECIMAL, ...BINARY };
const QUANTITY = /^(\+?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?)([numkMGTPE]|[KMGTPE]i)?$/;

/** Reads a Kubernetes quantity such as `250m` or `1.5Gi`. */
export function parseQuantity(text: string): number | undefined {
  const match = QUANTITY.exec(text);
  if (!match) return undefined;
  const amount = Number(match[1]) * (SUFFIXES[match[2] ?? ""] ?? 1);
  return Number.isFinite(amount) ? amount : undefined;
}

export function formatCores(cores: number): string {
  return cores > 0 && cores < 1 ? `${Math.round(cores * 1000)}m` : String(Number(cores.toFixed(2)));
}

export function formatBytes(bytes: number): string {
  for (const suffix of ["Ti", "Gi", "Mi", "Ki"]) {
    const size = SUFFIXES[suffix] ?? 1;
    if (bytes >= size) return `${Number((bytes / size).toFixed(1))}${suffix}`;
  }
  return String(Math.round(bytes));
}

/** The resources that count GPUs or slices of them, and not their memory. PromQL reads this pattern too. */
export const GPU_RESOURCES = ".+/.*gpu([.].+)?|nvidia[.]com/mig-.+|gpu[.]intel[.]com/(i915|xe)";
