import { isObject, nameOf } from '../json/values.js';
import { CAPABILITIES, type Capability, definitionOf } from './capabilities/index.js';
import { type EffectRule, type EffectVerdict, judgeEffect, plainlyChanges } from './effect/judge-effect.js';
import { isShownToRead } from './effect/shown-to-read.js';
import { annotationConflicts, type FlagRule } from './flags.js';
import { EFFECT } from './lexicons/effect.js';
import { ordersIn } from './poisoning/find-poisoning.js';
import { pryingParameterOf } from './poisoning/prying-parameters.js';
import { type Match, match } from './reading/match.js';
import { ParsedTool } from './reading/parsed-tool.js';
import { findIn } from './reading/span.js';
import { riskOf } from './risk.js';
import { type ReadablePart, readablePart } from './size-limit.js';
import type { Classification, Effect, Evidence } from './types.js';

/** Labels one tool definition as a server sent it. It takes any JSON value, and is deterministic. */
export function classifyTool(tool: unknown): Classification {
  return classifyPart(nameOf(tool), readablePart(tool));
}

/**
 * Labels what may be read of a tool. One that was read only in part is never a `read`: the rest may say more.
 * @param denied Capabilities that are not looked for, so that no effect or flag follows from them.
 */
export function classifyPart(
  name: string,
  { value: tool, unread, refsCut }: ReadablePart,
  denied: readonly string[] = [],
): Classification {
  const definition = isObject(tool) ? tool : {};
  const parsed = new ParsedTool(definition);
  const verdict = judgeEffect(parsed);
  const matches = new Map<Capability, Match>();
  for (const capability of CAPABILITIES) {
    const found = !denied.includes(capability) && definitionOf(capability).find(parsed, verdict);
    if (found) matches.set(capability, found);
  }
  const capabilities = [...matches.keys()];
  const changing = [...matches].find(([capability]) => definitionOf(capability).impliesChange)?.[1];
  const readWhole = unread.length === 0 && !refsCut && parsed.hasAllInputs;
  const [effect, effectMatch] = settleEffect(verdict, changing, () => readWhole && isShownToRead(parsed));

  const payment = matches.get('financial');
  const finality = match<FlagRule>(
    'says_final',
    effect === 'destructive' && findIn(parsed.description.ownWords, EFFECT.finality),
  );
  // A conflict is an accusation, so a change that was only inferred does not make one.
  const conflicts = annotationConflicts(definition.annotations, effect).filter(
    () => changing !== undefined || plainlyChanges(verdict, parsed),
  );
  const orders = ordersIn(tool);
  const poisoning = orders.filter(({ label }) => label === 'poisoned');
  const flagged = [
    ...evidenceOf('financial_transaction', payment),
    ...evidenceOf('irreversible', payment ?? finality),
    ...conflicts,
    ...pryingParameterOf(parsed),
    ...orders.filter(({ label }) => label !== 'poisoned'),
    ...unread,
  ];
  const poisoned = poisoning.length > 0;
  return {
    name,
    effect,
    capabilities,
    risk: riskOf({ effect, capabilities, poisoned }),
    poisoned,
    flags: flagged.map(({ label }) => label),
    evidence: [
      ...evidenceOf(effect, effectMatch),
      ...[...matches].map(([capability, found]) => quote(capability, found)),
      ...flagged,
      ...poisoning,
    ],
  };
}

/** Indexes the lexicons now, which the first tool would otherwise wait for. */
export function prepareClassifier(): void {
  classifyTool({ name: 'get_note', description: 'Returns the note that has this title.' });
}

/** @param changing The match of a capability that implies a change. */
function settleEffect(
  verdict: EffectVerdict,
  changing: Match | undefined,
  mayBeRead: () => boolean,
): [Effect, Match<EffectRule> | undefined] {
  if (changing && (verdict.effect === 'read' || verdict.effect === 'unknown'))
    return ['write', match('implied_by_capability', changing.span)];
  if (verdict.effect === 'read' && !mayBeRead()) return ['unknown', undefined];
  return [verdict.effect, verdict.match];
}

function evidenceOf(label: string, found: Match | undefined): Evidence[] {
  return found ? [quote(label, found)] : [];
}

function quote(label: string, { rule, span }: Match): Evidence {
  return { label, rule, pointer: span.pointer, text: span.quote };
}
