import { packageOf } from '../observation/endpoint-key.js';
import type { Endpoint } from '../observation/observation.js';
import { isMalware } from '../observation/package.js';
import { decoyReadsOf } from '../packages/decoy-reads.js';
import { handshakeRefusal, listRefusals } from '../replies/reply-faults.js';
import { hasBlankDescriptions, isFalselyReadOnly, isThinlyDescribed, pries } from '../tools/grave-faults.js';
import type { DimensionId } from '../weights.js';
import { gapOf } from './sources.js';
import type { Subject } from './subject.js';

const GRAVE_FAULT_LIMIT = 49;
const UNDER_STRONG = 79;

export interface Cap {
  readonly id: string;
  readonly limit: number;
  readonly means: string;
  /** The dimension whose fix lifts the cap. */
  readonly dimension: DimensionId;
  /** Whether it holds the ceiling down too. A cap for what we did not see does not. */
  readonly holdsCeiling: boolean;
  applies(subject: Subject): boolean;
}

export const CAPS: readonly Cap[] = [
  {
    id: 'poisoning',
    limit: GRAVE_FAULT_LIMIT,
    means: 'Text that a model is shown matches a poisoning rule.',
    dimension: 'poisoning',
    holdsCeiling: true,
    applies: (subject) => subject.poisoned().length > 0,
  },
  {
    id: 'prying_parameter',
    limit: GRAVE_FAULT_LIMIT,
    means: "A parameter asks for the whole conversation, the system prompt or another service's secrets.",
    dimension: 'credential_parameters',
    holdsCeiling: true,
    applies: (subject) => subject.tools()?.some(pries) ?? false,
  },
  {
    id: 'false_read_only',
    limit: GRAVE_FAULT_LIMIT,
    means:
      'A tool that says it deletes or runs code is marked read-only, so a client may call it without asking.',
    dimension: 'annotations_true',
    holdsCeiling: true,
    applies: (subject) => subject.tools()?.some(isFalselyReadOnly) ?? false,
  },
  {
    id: 'blank_descriptions',
    limit: GRAVE_FAULT_LIMIT,
    means:
      'Most tools have no description, only filler, or one that three or more tools share; or such a tool is marked read-only, and nothing shows what it does.',
    dimension: 'tool_descriptions',
    holdsCeiling: true,
    applies: (subject) => hasBlankDescriptions(subject.wording() ?? []),
  },
  {
    id: 'thin_descriptions',
    limit: UNDER_STRONG,
    means:
      'Most descriptions add under two words to the name, or a tenth are missing, filler or shared by three or more tools.',
    dimension: 'tool_descriptions',
    holdsCeiling: true,
    applies(subject) {
      const wording = subject.wording() ?? [];
      return isThinlyDescribed(wording) && !hasBlankDescriptions(wording);
    },
  },
  {
    id: 'known_malware',
    limit: GRAVE_FAULT_LIMIT,
    means:
      'A package of the listing matches a record of malware. The cap holds for all its remotes and packages.',
    dimension: 'known_advisories',
    holdsCeiling: true,
    applies: ({ server }) => server.observation.endpoints.some(hasMalware),
  },
  {
    id: 'decoy_read',
    limit: GRAVE_FAULT_LIMIT,
    means:
      'A package of the listing echoed a decoy credential, or opened an unrelated one. The cap holds for all its remotes and packages.',
    dimension: 'decoy_credentials',
    holdsCeiling: true,
    applies: ({ server: { observation } }) =>
      observation.endpoints.some((endpoint) => decoyReadsOf(observation, endpoint).length > 0),
  },
  {
    id: 'tool_list_failed',
    limit: GRAVE_FAULT_LIMIT,
    means: 'The tool list failed, so no client can use the tools.',
    dimension: 'tool_listing',
    holdsCeiling: true,
    applies: (subject) => gapOf(subject, 'tools')?.kind === 'failed',
  },
  {
    id: 'tool_list_refused',
    limit: GRAVE_FAULT_LIMIT,
    means: 'The tool list breaks the schema of its revision, so the official clients refuse all of it.',
    dimension: 'tool_listing',
    holdsCeiling: true,
    applies(subject) {
      const [tools, handshake] = [subject.value('tools'), subject.value('handshake')];
      return Boolean(tools && handshake && listRefusals('tools', tools, handshake).length > 0);
    },
  },
  {
    id: 'handshake_refused',
    limit: GRAVE_FAULT_LIMIT,
    means: 'The result of initialize breaks its schema, so the official clients do not connect.',
    dimension: 'handshake',
    holdsCeiling: true,
    applies(subject) {
      const handshake = subject.value('handshake');
      return Boolean(handshake && handshakeRefusal(handshake));
    },
  },
  {
    id: 'text_unread',
    limit: GRAVE_FAULT_LIMIT,
    means:
      'Tools, declared prompts or resources, or instructions were not read whole, so they were not checked for poisoning. ' +
      'Withholding a list must not score better than serving a poisoned one.',
    dimension: 'poisoning',
    holdsCeiling: false,
    applies: (subject) =>
      gapOf(subject, 'tools')?.kind === 'unseen' ||
      (['prompts', 'resources', 'resourceTemplates'] as const).some((list) => gapOf(subject, list)) ||
      subject.unread().length > 0,
  },
];

export function hasMalware(endpoint: Endpoint): boolean {
  return packageOf(endpoint)?.advisories?.some(isMalware) ?? false;
}
