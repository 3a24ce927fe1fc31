import { HIGH_RISK_CAPABILITIES } from '../../../classifier/index.js';
import { defineDimension } from '../../engine/define-dimension.js';
import type { ExaminedTool } from '../../tools/examine-tool.js';
import { toolShare } from '../tool-share.js';
import { NO_LISTS } from '../zero-points.js';

const GUARD_PARAMETER =
  /^(confirm(ed|ation)?([_-]?token)?|dry[_-]?run|preview|simulate|idempotency[_-]?key)$/i;

const { outcomes, verdict } = toolShare({
  that: 'tools only read, or have a safeguard',
  fix: 'On each tool that changes something, set destructiveHint truly, or add a confirm, dry_run or idempotency_key parameter.',
});

export const safeguards = defineDimension({
  id: 'safeguards',
  title: 'Safeguards',
  checks:
    'Each tool that moves money, runs code, destroys, writes or does not say what it does has a safeguard: a hint that makes clients ask first, or a parameter to confirm, rehearse or deduplicate the call.',
  basis:
    'Our judgement. One rule holds for every tool that does more than read, so describing a risky tool honestly costs nothing.',
  blindSpot: 'Limits that the server enforces out of sight are not credited.',
  reads: ['tools'],
  claim: 'tools',
  ...NO_LISTS,
  outcomes,
  judge: ({ tools }) => verdict(tools, (tool) => onlyReads(tool) || isGuarded(tool)),
});

function onlyReads({ classification: { effect, capabilities } }: ExaminedTool): boolean {
  return effect === 'read' && !capabilities.some((held) => HIGH_RISK_CAPABILITIES.includes(held));
}

function isGuarded({ hints, parameters, classification }: ExaminedTool): boolean {
  if (parameters?.some(({ name }) => GUARD_PARAMETER.test(name))) return true;
  if (hints.readOnlyHint === true) return false;
  if (hints.destructiveHint === false) return classification.effect === 'write';
  // A tool that is declared not read-only is destructive unless it says otherwise.
  return hints.destructiveHint === true || hints.readOnlyHint === false;
}
