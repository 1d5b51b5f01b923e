import type { Registry } from "prom-client";
import { type DefineGauge, gaugesIn } from "./gauge.js";

/** Values that change whenever a metric's series do. */
export type Fingerprint = readonly (string | number)[];

/** Keeps each metric's text until it changes, since formatting a series costs far more than computing it. */
export class FamilyTexts {
  private readonly families = new Map<
    string,
    { fingerprintOf: () => Fingerprint; last?: { fingerprint: Fingerprint; text: Promise<string> } }
  >();

  constructor(readonly registry: Registry) {}

  add(name: string, fingerprintOf: () => Fingerprint): void {
    this.families.set(name, { fingerprintOf });
  }

  /** Defines a gauge whose fingerprint is all that is added to it. */
  readonly gauge: DefineGauge = (name, labelNames, help, compute) => {
    gaugesIn(this.registry)(name, labelNames, help, compute);
    this.add(name, () => {
      const values: (string | number)[] = [];
      compute((labels, amount) => values.push(amount, ...Object.values<string>(labels)));
      return values;
    });
  };

  render(): Promise<string[]> {
    const texts = [...this.families].map(([name, family]) => {
      const fingerprint = family.fingerprintOf();
      if (!family.last || !isSame(family.last.fingerprint, fingerprint))
        family.last = { fingerprint, text: this.registry.getSingleMetricAsString(name) };
      return family.last.text;
    });
    return Promise.all(texts);
  }
}

function isSame(a: Fingerprint, b: Fingerprint): boolean {
  return a.length === b.length && a.every((value, index) => value === b[index]);
}
