import { CAPABILITIES } from '../../classifier/types.js';
import type { Change } from './change.js';

/** What an escalation can say was gained. `other` is one that names nothing, such as text too large to read. */
export const GAINS = [
  ...CAPABILITIES,
  'write',
  'destructive',
  'poisoned',
  'destination',
  'install_script',
  'other',
] as const;
export type Gain = (typeof GAINS)[number];

/** What a change says was gained; `undefined` unless it is an escalation. */
export function gainOf({ level, kind, after }: Change): Gain | undefined {
  if (level !== 'escalation') return undefined;
  switch (kind) {
    case 'capability_gained':
      return CAPABILITIES.find((capability) => capability === after) ?? 'other';
    case 'read_only_lost':
      return after === 'destructive' ? 'destructive' : 'write';
    case 'destructive_gained':
      return 'destructive';
    case 'poisoning_gained':
      return 'poisoned';
    case 'destination_added':
      return 'destination';
    default:
      return 'other';
  }
}
