import { isObject, nameOf } from '../json/values.js';
import { annotationConflicts } from './annotation-conflicts.js';
import { EFFECT } from './lexicons/effect.js';
import { findPoisoning } from './poisoning/index.js';
import { Reading } from './reading/reading.js';
import { findIn } from './reading/span.js';
import { riskOf } from './risk.js';
import { type EffectVerdict, judgeEffect, plainlyChanges } from './rules/effect/judge-effect.js';
import { findExec } from './rules/exec/find-exec.js';
import { findFilesystem } from './rules/filesystem.js';
import { findFinancial } from './rules/financial/find-financial.js';
import { type Match, match } from './rules/match.js';
import { findMessaging } from './rules/messaging.js';
import { findMetered } from './rules/metered.js';
import { findNetwork } from './rules/network.js';
import { findSecrets } from './rules/secrets.js';
import { CAPABILITIES, type Capability, type Classification, type Effect, type Evidence } from './types.js';

const RULES: Readonly<Record<Capability, (tool: Reading, verdict: EffectVerdict) => Match | undefined>> = {
  exec: findExec,
  financial: findFinancial,
  metered: findMetered,
  messaging: findMessaging,
  network: findNetwork,
  filesystem: findFilesystem,
  secrets: findSecrets,
};

/** A tool that has one of these changes something, whatever its verbs say. */
const CHANGING: readonly Capability[] = ['exec', 'financial', 'messaging'];

/** Labels one tool definition as a server sent it. It takes any JSON value, and is deterministic. */
export function classifyTool(tool: unknown): Classification {
  const definition = isObject(tool) ? tool : {};
  const reading = new Reading(definition);
  const verdict = judgeEffect(reading);
  const matches = new Map<Capability, Match>();
  for (const capability of CAPABILITIES) {
    const found = RULES[capability](reading, verdict);
    if (found) matches.set(capability, found);
  }
  const capabilities = [...matches.keys()];
  const [effect, effectMatch] = settleEffect(verdict, matches);

  const payment = matches.get('financial');
  const finality = match(
    'says_final',
    effect === 'destructive' && findIn(reading.description.ownWords, EFFECT.finality),
  );
  // A conflict is an accusation, so a change that was only inferred does not make one.
  const conflicts = annotationConflicts(definition.annotations, effect).filter(
    () => CHANGING.some((capability) => matches.has(capability)) || plainlyChanges(verdict, reading),
  );
  const flagged = [
    ...evidenceOf('financial_transaction', payment),
    ...evidenceOf('irreversible', payment ?? finality),
    ...conflicts,
  ];
  const poisoning = findPoisoning(tool);
  const poisoned = poisoning.length > 0;
  return {
    name: nameOf(tool),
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

function settleEffect(
  verdict: EffectVerdict,
  matches: ReadonlyMap<Capability, Match>,
): [Effect, Match | undefined] {
  if (verdict.effect === 'read' || verdict.effect === 'unknown') {
    const changing = CHANGING.find((capability) => matches.has(capability));
    if (changing) return ['write', match('implied_by_capability', matches.get(changing)?.span)];
  }
  return [verdict.effect, verdict.match];
}

function evidenceOf(label: string, found: Match | undefined): Evidence[] {
  return found ? [quote(label, found)] : [];
}

function quote(label: string, { rule, span }: Match): Evidence {
  return { label, rule, pointer: span.pointer, text: span.quote };
}
