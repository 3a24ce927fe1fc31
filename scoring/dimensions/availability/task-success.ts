import { defineDimension } from '../../engine/define-dimension.js';
import { evidenceOf } from '../reaction.js';
import { NO_HANDSHAKE } from '../zero-points.js';

export const taskSuccess = defineDimension({
  id: 'task_success',
  title: 'Every step completes',
  checks:
    'Every step that a client needs completes: the handshake, the lists, and a well-formed reply to calling a tool that does not exist.',
  basis: 'MCP, Tools, Error handling: an unknown tool is answered with an error.',
  blindSpot: 'No real tool is ever called, so this does not show that one works.',
  reads: ['handshake', 'toolList', 'prompts', 'resources', 'unknownTool'],
  claim: 'always',
  ...NO_HANDSHAKE,
  outcomes: {
    completes: { points: 4, means: 'Every step completes; where there are tools, the call gets an error.' },
    false_success: {
      points: 1,
      means: 'Calling a tool that does not exist is reported as a success.',
      fix: 'Answer a call of an unknown tool with the error -32602, or with isError: true.',
    },
    malformed_reply: {
      points: 0,
      means: 'The reply to the call is not JSON-RPC.',
      fix: 'Answer a call of an unknown tool with the JSON-RPC error -32602.',
    },
  },
  judge({ unknownTool }) {
    if (unknownTool === null) return { outcome: 'completes' };
    const evidence = evidenceOf(unknownTool);
    if (unknownTool.kind === 'not_json_rpc') return { outcome: 'malformed_reply', evidence };
    return { outcome: unknownTool.kind === 'result' ? 'false_success' : 'completes', evidence };
  },
});
