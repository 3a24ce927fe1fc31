import { NOT_ATTEMPTED, NOT_CLAIMED, ok } from '../../../scoring/observation/probe-result.js';
import type { ProbeValue } from '../../../scoring/observation/probes.js';
import { isGated } from '../../../scoring/status.js';
import { type Probe, whenConnected } from '../define-probe.js';
import { askWithHeaders, reactionOf } from './reaction.js';

/** Ends our own session and then uses it again, so no probe can follow this one. */
export const endedSession: Probe<ProbeValue<'endedSession'>> = {
  run: whenConnected<ProbeValue<'endedSession'>>(async ({ client: { handshake }, connection, probes }) => {
    if (!handshake.sessionIssued) return NOT_CLAIMED;
    if (isGated(probes.tools)) return NOT_ATTEMPTED;
    const client = await connection.current();
    const sessionId = await client.endSession();
    if (sessionId === undefined) return ok({ afterwards: null });
    const reaction = reactionOf(await askWithHeaders(client, { 'mcp-session-id': sessionId }));
    if (reaction.state !== 'ok') return reaction;
    // The message often quotes the session's id, which is new each time.
    const { message: _, ...afterwards } = reaction.value;
    return ok({ afterwards });
  }),
};
