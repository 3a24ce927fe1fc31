import { isObject } from '../../json/values.js';
import type { ProbeId } from '../observation/probes.js';
import type { ListProbe } from '../observation/read-list.js';
import { isGated } from '../status.js';
import type { ExaminedTool } from '../tools/examine-tool.js';
import { type Gap, gapOf } from './sources.js';
import type { Subject } from './subject.js';

export interface Claim {
  readonly means: string;
  /** The reason given for an exclusion. */
  readonly otherwise: string;
  /** The probes that could show a sign of it. */
  readonly from: readonly ProbeId[];
  readonly hasSign: (subject: Subject) => boolean;
}

export type ClaimAnswer = 'yes' | 'no' | Gap;

const PAYMENT_REQUIRED = 402;
const INTERACTIVE = /^(sampling|elicitation)\b/;

export const CLAIMS = {
  always: { means: 'Every server.', otherwise: '', from: [], hasSign: () => true },
  answers: {
    means: 'The server completes a handshake, or asks for credentials or payment.',
    otherwise: '',
    from: ['handshake'],
    hasSign: ({ seen }) => seen.handshake.state === 'ok' || isGated(seen.handshake),
  },
  tools: {
    means: 'The server lists a tool, or declares tools that it did not list.',
    otherwise: 'it has no tools',
    from: ['handshake', 'tools'],
    hasSign: (subject) => toolsThat(subject, () => true),
  },
  parameters: {
    means: 'A tool takes parameters, or has no schema to say that it takes none.',
    otherwise: 'no tool takes parameters',
    from: ['handshake', 'tools'],
    hasSign: (subject) => toolsThat(subject, ({ parameters }) => parameters?.length !== 0),
  },
  annotations: {
    means: 'A tool carries a behaviour hint.',
    otherwise: 'no tool has a hint',
    from: ['handshake', 'tools'],
    hasSign: (subject) => subject.tools()?.some(({ hints }) => Object.keys(hints).length > 0) ?? false,
  },
  prompts: capabilityClaim('prompts', ['prompts']),
  resources: capabilityClaim('resources', ['resources', 'resourceTemplates']),
  sessions: {
    means: 'The server issues a session id over Streamable HTTP.',
    otherwise: 'it issues no session id',
    from: ['handshake'],
    hasSign(subject) {
      const handshake = subject.value('handshake');
      return handshake?.sessionIssued === true && handshake.transport === 'streamable-http';
    },
  },
  statelessHttp: {
    means: 'The server speaks revision 2026-07-28 over HTTP.',
    otherwise: 'it does not speak 2026-07-28 over HTTP',
    from: ['handshake'],
    hasSign(subject) {
      const handshake = subject.value('handshake');
      return handshake?.era === 'modern' && handshake.transport === 'streamable-http';
    },
  },
  auth: {
    means: 'The server turned a request away for want of credentials.',
    otherwise: 'it asked for no credentials',
    from: ['handshake', 'challenge'],
    hasSign: asksForCredentials,
  },
  oauth: {
    means: 'The server names or publishes OAuth metadata, or asks for a wider scope.',
    otherwise: 'it shows no sign of OAuth',
    from: ['handshake', 'challenge', 'resourceMetadata'],
    hasSign(subject) {
      const parameters = subject.value('challenge')?.parameters ?? {};
      if (parameters.resource_metadata || parameters.error === 'insufficient_scope') return true;
      // Under 2025-03-26 a gated server publishes only its issuer's metadata.
      const issuer = isGated(subject.seen.handshake) && subject.value('issuerMetadata')?.document;
      return Boolean(subject.value('resourceMetadata') ?? issuer);
    },
  },
  interaction: {
    means: 'Its capabilities, its card, or a request or error that it sent shows sampling or elicitation.',
    otherwise: 'it shows no sign of sampling or elicitation',
    from: ['handshake', 'cards', 'traffic'],
    hasSign(subject) {
      const card = subject.value('cards') && subject.card();
      const requests = subject.value('traffic')?.serverRequests ?? [];
      const capabilities = subject.value('handshake')?.capabilities;
      const signs = [...(card?.clientRequirements ?? []), ...requests.map(({ method }) => method)];
      return signs.some(isInteractive) || [capabilities, capabilities?.experimental].some(namesInteraction);
    },
  },
  card: {
    means: 'The server publishes a card.',
    otherwise: 'it publishes no card',
    from: ['handshake', 'cards', 'tools'],
    hasSign: (subject) => subject.value('cards') !== undefined && subject.card() !== null,
  },
} satisfies Record<string, Claim>;

export type ClaimId = keyof typeof CLAIMS;

/** One sign makes a yes. A no needs a handshake and every probe that could have shown one. */
export function answerOf(subject: Subject, id: ClaimId): ClaimAnswer {
  const claim: Claim = CLAIMS[id];
  if (claim.hasSign(subject)) return 'yes';
  for (const probe of ['handshake' as const, ...claim.from]) {
    const gap = gapOf(subject, probe);
    if (gap && gap.kind !== 'nothing_to_read') return gap;
  }
  return 'no';
}

export function isInteractive(method: string): boolean {
  return INTERACTIVE.test(method);
}

/** An empty list is allowed, and has nothing to judge: it neither costs nor earns. */
function capabilityClaim(capability: 'prompts' | 'resources', lists: readonly ListProbe[]): Claim {
  return {
    means: `The handshake has the ${capability} capability, and the server does not answer with an empty list.`,
    otherwise: `it has no ${capability}`,
    from: ['handshake'],
    hasSign(subject) {
      const isEmpty =
        subject.value(capability)?.served && lists.every((id) => subject.value(id)?.items.length === 0);
      return Boolean(subject.value('handshake')?.capabilities[capability]) && !isEmpty;
    },
  };
}

function toolsThat(subject: Subject, test: (tool: ExaminedTool) => boolean): boolean {
  return subject.tools()?.some(test) ?? Boolean(subject.value('handshake')?.capabilities.tools);
}

function asksForCredentials(subject: Subject): boolean {
  const challenge = subject.value('challenge');
  return Boolean(challenge) && challenge?.httpStatus !== PAYMENT_REQUIRED;
}

function namesInteraction(capabilities: unknown): boolean {
  return isObject(capabilities) && Boolean(capabilities.sampling || capabilities.elicitation);
}
