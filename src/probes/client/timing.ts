import { ok } from '../../../scoring/observation/probe-result.js';
import type { ProbeValue } from '../../../scoring/observation/probes.js';
import { type Probe, whenConnected } from '../define-probe.js';

export const timing: Probe<ProbeValue<'timing'>> = {
  passive: true,
  run: whenConnected(({ client }) => {
    // A command's first answer includes its start-up, which is not latency.
    const skipped = client.handshake.transport === 'stdio' ? 1 : 0;
    const sorted = client
      .latencies()
      .slice(skipped)
      .toSorted((a, b) => a - b);
    // The lower median: with few requests, one slow list must not decide the figure.
    const median = sorted[Math.floor((sorted.length - 1) / 2)] ?? client.handshakeMs;
    return ok({ handshakeMs: Math.round(client.handshakeMs), medianMs: Math.round(median) });
  }),
};
