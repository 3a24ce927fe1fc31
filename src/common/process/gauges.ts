import { Gauge, type Registry } from 'prom-client';

/** The means to add gauges that are set once, under our prefix. */
export function gaugesIn(registry: Registry) {
  function labelled(name: string, help: string, samples: readonly [Record<string, string>, number][]): void {
    const labelNames = Object.keys(samples[0]?.[0] ?? {});
    const gauge = new Gauge({ name: `assay_${name}`, help, labelNames, registers: [registry] });
    for (const [labels, value] of samples) gauge.set(labels, value);
  }
  return {
    labelled,
    plain: (name: string, help: string, value: number) => labelled(name, help, [[{}, value]]),
  };
}
