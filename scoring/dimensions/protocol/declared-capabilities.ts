import { defineDimension } from '../../engine/define-dimension.js';
import { NO_LISTS } from '../zero-points.js';

export const declaredCapabilities = defineDimension({
  id: 'declared_capabilities',
  title: 'Serves what it declares',
  checks: 'The capabilities of the handshake and the lists that are served agree.',
  basis: 'MCP, Capability negotiation: a server that has tools, prompts or resources MUST declare them.',
  reads: ['toolList', 'prompts', 'resources'],
  claim: 'always',
  ...NO_LISTS,
  outcomes: {
    agree: { points: 4, means: 'Each declared list is served, and nothing else is.' },
    undeclared: {
      points: 2,
      means: 'It serves a list that it does not declare, which strict clients never ask for.',
      fix: 'Declare the capability in the handshake.',
    },
    not_served: {
      points: 0,
      means: 'It declares a list that it does not serve.',
      fix: 'Implement the list method, or stop declaring the capability.',
    },
  },
  judge({ toolList, prompts, resources }) {
    const all = Object.entries({ tools: toolList, prompts, resources });
    const unserved = all.filter(([, list]) => list.declared && !list.served).map(([name]) => name);
    if (unserved.length > 0) return { outcome: 'not_served', evidence: { lists: unserved } };
    const undeclared = all
      .filter(([, list]) => !list.declared && list.items.length > 0)
      .map(([name]) => name);
    return undeclared.length > 0
      ? { outcome: 'undeclared', evidence: { lists: undeclared } }
      : { outcome: 'agree' };
  },
});
