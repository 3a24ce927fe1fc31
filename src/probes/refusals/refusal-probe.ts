import { NOT_ATTEMPTED } from '../../../scoring/observation/probe-result.js';
import type { ProbeValue } from '../../../scoring/observation/probes.js';
import { isGated } from '../../../scoring/status.js';
import { type ConnectedVisit, type Probe, whenConnected } from '../define-probe.js';
import { maskVolatile } from '../running/mask-volatile.js';
import type { Reaction } from './reaction.js';

/** A probe that sends what a server ought to refuse. One that keeps its tools behind a sign-in is not sent it. */
export function refusalProbe(
  send: (visit: ConnectedVisit) => Promise<Reaction>,
): Probe<ProbeValue<'unknownTool'>> {
  return {
    run: whenConnected((visit) => (isGated(visit.probes.tools) ? NOT_ATTEMPTED : send(visit))),
    withoutVolatile: (value) =>
      value.message === undefined ? value : { ...value, message: maskVolatile(value.message) },
  };
}
