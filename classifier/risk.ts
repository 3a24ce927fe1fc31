import { definitionOf } from './capabilities/index.js';
import type { Capability, Effect, Risk } from './types.js';

/** `unknown` ranks above `low`, because a tool that says nothing may do anything. */
const WORST_FIRST: readonly Risk[] = ['high', 'medium', 'unknown', 'low'];

export interface RiskInput {
  readonly effect: Effect;
  readonly capabilities: readonly Capability[];
  readonly poisoned: boolean;
}

/** What one tool can do, at worst. It says nothing of the tool's quality. */
export function riskOf({ effect, capabilities, poisoned }: RiskInput): Risk {
  if (poisoned || capabilities.some((capability) => definitionOf(capability).risk === 'high')) return 'high';
  if (effect === 'write' || effect === 'destructive' || capabilities.length > 0) return 'medium';
  return effect === 'read' ? 'low' : 'unknown';
}

/** The worst of several risks; `unknown` when there are none. */
export function highestRisk(risks: Iterable<Risk>): Risk {
  const present = new Set(risks);
  return WORST_FIRST.find((risk) => present.has(risk)) ?? 'unknown';
}
