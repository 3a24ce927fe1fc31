import type { DimensionId } from '../weights.js';
import { gapOf } from './sources.js';
import type { Subject } from './subject.js';

const GRAVE_FAULT_LIMIT = 49;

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
    means: 'A tool, a prompt or the instructions match a poisoning rule.',
    dimension: 'poisoning',
    holdsCeiling: true,
    applies: (subject) => subject.poisoned().length > 0,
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
    id: 'text_unread',
    limit: GRAVE_FAULT_LIMIT,
    means:
      'Tools or declared prompts were not read, so they were not checked for poisoning. ' +
      'Withholding a list must not score better than serving a poisoned one.',
    dimension: 'poisoning',
    holdsCeiling: false,
    applies: (subject) =>
      gapOf(subject, 'tools')?.kind === 'unseen' || gapOf(subject, 'prompts') !== undefined,
  },
];
