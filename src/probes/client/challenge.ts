import { ok } from '../../../scoring/observation/probe-result.js';
import type { ProbeValue } from '../../../scoring/observation/probes.js';
import { ConnectError } from '../../mcp/index.js';
import { type Probe, whenAnswering } from '../define-probe.js';
import { MASK, maskVolatile } from '../running/mask-volatile.js';

const ONE_TIME_PARAMETERS = new Set(['nonce', 'opaque', 'expires', 'id', 'request', 'invoice', 'macaroon']);

export const challenge: Probe<ProbeValue<'challenge'>> = {
  passive: true,
  run: whenAnswering((_endpoint, { client }) =>
    ok(client instanceof ConnectError ? client.challenge : client.challenge()),
  ),
  withoutVolatile(value) {
    if (value === null) return null;
    const parameters = Object.entries(value.parameters).map(([name, text]) => {
      if (ONE_TIME_PARAMETERS.has(name)) return [name, MASK];
      return [name, name === 'error_description' ? maskVolatile(text) : text];
    });
    return { ...value, parameters: Object.fromEntries(parameters) };
  },
};
