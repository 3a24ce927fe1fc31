import { Gauge, type Registry } from 'prom-client';
import { visibleText } from '../text/visible-text.js';

/** Functions that add a gauge named `assay_…` to a registry, and set its value. */
export function gaugesIn(registry: Registry) {
  function labelled(name: string, help: string, samples: readonly [Record<string, string>, number][]): void {
    const labelNames = Object.keys(samples[0]?.[0] ?? {});
    const gauge = new Gauge({ name: `assay_${name}`, help, labelNames, registers: [registry] });
    // Label values may be a server's own text.
    for (const [labels, value] of samples)
      gauge.labels(...labelNames.map((label) => visibleText(labels[label] ?? ''))).set(value);
  }
  return {
    labelled,
    plain: (name: string, help: string, value: number) => labelled(name, help, [[{}, value]]),
  };
}
