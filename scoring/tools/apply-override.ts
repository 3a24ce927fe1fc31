import { riskOf } from '../../classifier/index.js';
import { CAPABILITIES, type Classification, EFFECTS, type Effect } from '../../classifier/types.js';
import type { LabelOverride } from '../report.js';
import type { Hints } from './examine-tool.js';

export const OVERRIDE_RULE = 'operator_override';
export const ANNOTATION_CONFLICT = 'annotation_conflict';

type Labels = Pick<Classification, 'effect' | 'capabilities' | 'poisoned'>;

/** Corrects one label, and with it the risk, flags and evidence that rested on the old one. */
export function applyOverride(old: Classification, override: LabelOverride, hints: Hints): Classification {
  const labels = corrected(old, override);
  const [before, after] = [namesOf(old), namesOf(labels)];
  if (before.join() === after.join()) return old;

  const flags = flagsOf(old, labels, hints);
  const dropped = [...before, ...old.flags].filter((name) => !after.includes(name) && !flags.includes(name));
  const evidence = old.evidence.filter(({ label }) => !dropped.includes(label));
  for (const label of [...after, ...flags]) {
    if (before.includes(label) || old.flags.includes(label)) continue;
    evidence.push({ label, rule: OVERRIDE_RULE, pointer: '/name', text: old.name });
  }
  return { ...old, ...labels, risk: riskOf(labels), flags, evidence };
}

function corrected({ effect, capabilities, poisoned }: Labels, { label, value }: LabelOverride): Labels {
  if (label === 'poisoned') return { effect, capabilities, poisoned: value };
  if (isEffect(label)) {
    const otherwise = label === effect ? 'unknown' : effect;
    return { effect: value ? label : otherwise, capabilities, poisoned };
  }
  const held = CAPABILITIES.filter((name) => (name === label ? value : capabilities.includes(name)));
  return { effect, capabilities: held, poisoned };
}

function flagsOf(old: Classification, { effect, capabilities }: Labels, hints: Hints): string[] {
  const financial = capabilities.includes('financial');
  const changes =
    effect === 'write' || effect === 'destructive' || financial || capabilities.includes('exec');
  const stillIrreversible = effect === 'destructive' && old.flags.includes('irreversible');
  const derived: Readonly<Record<string, boolean>> = {
    financial_transaction: financial,
    irreversible: financial || stillIrreversible,
    [ANNOTATION_CONFLICT]:
      (hints.readOnlyHint === true && changes) ||
      (hints.destructiveHint === false && effect === 'destructive'),
  };
  return [...new Set([...old.flags, ...Object.keys(derived)])].filter((flag) => derived[flag] ?? true);
}

function namesOf({ effect, capabilities, poisoned }: Labels): string[] {
  return [effect, ...[...capabilities].sort(), ...(poisoned ? ['poisoned'] : [])];
}

function isEffect(label: string): label is Effect {
  return EFFECTS.some((effect) => effect === label);
}
