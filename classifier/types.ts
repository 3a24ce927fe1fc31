import type { Capability } from './capabilities/index.js';

export { CAPABILITIES, type Capability } from './capabilities/index.js';

export const EFFECTS = ['read', 'write', 'destructive', 'unknown'] as const;
export type Effect = (typeof EFFECTS)[number];

export const RISKS = ['low', 'medium', 'high', 'unknown'] as const;
export type Risk = (typeof RISKS)[number];

/** Why a label was given. `text` is quoted from the string or key at `pointer` (RFC 6901, from the tool). */
export interface Evidence {
  /** An effect, a capability, a flag or `poisoned`. */
  readonly label: string;
  readonly rule: string;
  readonly pointer: string;
  readonly text: string;
}

export interface Classification {
  readonly name: string;
  readonly effect: Effect;
  readonly capabilities: Capability[];
  readonly risk: Risk;
  readonly poisoned: boolean;
  readonly flags: string[];
  readonly evidence: Evidence[];
}

/** The names of the tools that supply each part of a data leak; `combined` when a server has all three. */
export interface Exposure {
  readonly privateData: string[];
  readonly untrustedContent: string[];
  readonly wayOut: string[];
  readonly combined: boolean;
}
