import { ok } from '../../../scoring/observation/probe-result.js';
import type { ProbeValue } from '../../../scoring/observation/probes.js';
import { ConnectError } from '../../mcp/index.js';
import type { Probe } from '../define-probe.js';

export const handshake: Probe<ProbeValue<'handshake'>> = {
  passive: true,
  run: ({ client }) => (client instanceof ConnectError ? client.failure : ok(client.handshake)),
  // A redirect's query often carries a session or a signature.
  withoutVolatile: (value) =>
    value.redirectedTo === undefined
      ? value
      : { ...value, redirectedTo: value.redirectedTo.replace(/[?#].*/s, '') },
};
