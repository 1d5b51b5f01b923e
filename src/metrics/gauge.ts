import { Gauge, type Registry } from "prom-client";

type Add<Label extends string> = (labels: Record<Label, string>, amount: number) => void;

export type DefineGauge = <Label extends string>(
  name: string,
  labelNames: Label[],
  help: string,
  compute: (add: Add<Label>) => void,
) => void;

/** Returns a function that defines a gauge, which is computed anew for each rendering and has only what is added. */
export function gaugesIn(registry: Registry): DefineGauge {
  return (name, labelNames, help, compute) =>
    new Gauge({
      name,
      help,
      labelNames,
      registers: [registry],
      collect() {
        this.reset();
        // A gauge without labels would be 0 after a reset, where it should be absent.
        this.remove({});
        compute((labels, amount) => this.inc(labels, amount));
      },
    });
}
