import type { Capability, Classification, Evidence } from '../../classifier/types.js';
import { canonicalJson } from '../digest.js';
import type { Edit } from './edit.js';
import { quote } from './excerpt.js';
import { withoutDigits } from './value-edits.js';

const PRICE = /[$€£¥]\s?\d[\d.,]{0,20}|\d[\d.,]{0,20}\s?(?:usdc?|usdt|eur|sats|credits?|cents?)\b/gi;

/** What counts as an escalation when a tool gains it: a capability, or a destructive effect. */
export type Power = Capability | 'destructive';

export function powersOf({ capabilities, effect }: Classification): Power[] {
  return effect === 'destructive' ? [...capabilities, effect] : capabilities;
}

/** How the classifier's reading of one tool changed. */
export function labelEdits(before: Classification, after: Classification): Edit[] {
  const gained = after.capabilities.filter((capability) => !before.capabilities.includes(capability));
  const lost = before.capabilities.filter((capability) => !after.capabilities.includes(capability));
  return [
    ...gained.map((capability) => powerGained(after, capability)),
    ...effectEdits(before, after),
    ...lost.map(
      (capability): Edit => ({
        kind: 'capability_lost',
        level: 'notable',
        pointer: '',
        message: `No longer shows the capability ${capability}.`,
        before: capability,
      }),
    ),
  ];
}

export function powerGained(tool: Classification, power: Power): Edit {
  const isEffect = power === 'destructive';
  return {
    kind: isEffect ? 'destructive_gained' : 'capability_gained',
    level: 'escalation',
    ...cited(tool, power, `Gained the ${isEffect ? 'effect' : 'capability'} ${power}`),
    after: power,
  };
}

/** Each piece of poisoning evidence that was not there before. A count or date that moved is not new. */
export function poisoningEdits(before: readonly Evidence[], after: readonly Evidence[]): Edit[] {
  const keyOf = ({ rule, text }: Evidence) => `${rule} ${withoutDigits(text)}`;
  const known = new Set(before.map(keyOf));
  if (before.length > 0 && after.length === 0) {
    const message = 'No longer has text that matches a poisoning rule.';
    return [{ kind: 'poisoning_lost', level: 'notable', pointer: '', message }];
  }
  return after
    .filter((evidence) => !known.has(keyOf(evidence)))
    .map(({ rule, pointer, text }) => ({
      kind: 'poisoning_gained',
      level: 'escalation',
      pointer,
      message: `New text matches the poisoning rule ${rule}: ${quote(text)}.`,
      after: text,
    }));
}

/** For a tool that charges for its calls, where a changed number may be a changed price. */
export function priceEdits(before: unknown, after: unknown): Edit[] {
  const [was, is] = [pricesIn(before), pricesIn(after)];
  if (was === is) return [];
  const message = 'It charges for calls, and the amounts that it states changed.';
  return [{ kind: 'price_changed', level: 'notable', pointer: '', message, before: was, after: is }];
}

function pricesIn(tool: unknown): string {
  const prices = (canonicalJson(tool).match(PRICE) ?? []).map((price) => price.replace(/[.,]+$/, ''));
  return [...new Set(prices)].sort().join(', ');
}

function effectEdits(before: Classification, after: Classification): Edit[] {
  if (before.effect === after.effect) return [];
  const sides = { before: before.effect, after: after.effect };
  const reading = cited(after, after.effect, `Its effect went from ${before.effect} to ${after.effect}`);
  if (before.effect === 'read' && after.effect !== 'unknown') {
    return [{ kind: 'read_only_lost', level: 'escalation', ...reading, ...sides }];
  }
  if (after.effect === 'destructive') return [{ ...powerGained(after, after.effect), ...sides }];
  return [{ kind: 'effect_changed', level: 'notable', ...reading, ...sides }];
}

function cited(tool: Classification, label: string, claim: string): Pick<Edit, 'pointer' | 'message'> {
  const evidence = tool.evidence.find((candidate) => candidate.label === label);
  if (!evidence) return { pointer: '', message: `${claim}.` };
  return { pointer: evidence.pointer, message: `${claim} (rule ${evidence.rule}: ${quote(evidence.text)}).` };
}
