import type { Probes } from '../../../scoring/observation/probes.js';
import type { McpClient } from '../../mcp/index.js';
import { ok } from '../results.js';

export function timingOf(client: McpClient): Probes['timing'] {
  const sorted = client.latencies().toSorted((a, b) => a - b);
  // The lower median: with few requests, one slow list must not stand for the server.
  const median = sorted[Math.floor((sorted.length - 1) / 2)] ?? client.handshakeMs;
  return ok({ handshakeMs: Math.round(client.handshakeMs), medianMs: Math.round(median) });
}
