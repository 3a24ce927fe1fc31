import { ANNOTATION_CONFLICT, annotationConflicts } from '../../classifier/flags.js';
import { classifyPart, type ReadablePart, readablePart, riskOf } from '../../classifier/index.js';
import { CAPABILITIES, type Classification, EFFECTS, type Effect } from '../../classifier/types.js';
import { isObject, nameOf } from '../../json/values.js';
import { toolDigest } from '../digest.js';
import type { LabelOverride } from '../report.js';

const OVERRIDE_RULE = 'operator_override';

type Labels = Pick<Classification, 'effect' | 'capabilities' | 'poisoned'>;

/** A tool's labels, corrected by the overrides that are for its digest. */
export function classifyWith(tool: unknown, overrides: readonly LabelOverride[]): Classification {
  const digest = overrides.length > 0 ? toolDigest(tool) : undefined;
  const own = overrides.filter((override) => override.toolDigest === digest);
  return correctedLabels(tool, readablePart(tool), own);
}

/** The labels of `part` of a tool under that tool's own overrides. What rested on a denied capability goes too. */
export function correctedLabels(
  tool: unknown,
  part: ReadablePart,
  own: readonly LabelOverride[],
): Classification {
  const lastWord = new Map(own.map(({ label, value }) => [label, value]));
  const denied = CAPABILITIES.filter((capability) => lastWord.get(capability) === false);
  return own.reduce(
    (labels, override) => applyOverride(labels, override, isObject(tool) ? tool.annotations : undefined),
    classifyPart(nameOf(tool), part, denied),
  );
}

/** The overrides for one server. `*` stands for any, since the digest already says which tool is meant. */
export function overridesFor(server: string, overrides: readonly LabelOverride[] = []): LabelOverride[] {
  return overrides.filter((override) => override.server === server || override.server === '*');
}

/** Corrects one label, and with it the risk, flags and evidence that rested on the old one. */
function applyOverride(old: Classification, override: LabelOverride, annotations: unknown): Classification {
  const labels = corrected(old, override);
  // A conflict is an accusation, so correcting some other label must not raise one.
  const conflicts =
    labels.effect === old.effect && override.label !== old.effect
      ? old.evidence.filter(({ label }) => label === ANNOTATION_CONFLICT)
      : annotationConflicts(annotations, labels.effect);
  const flags = flagsOf(old, labels);
  const [before, after] = [
    [...labelNamesOf(old), ...old.flags],
    [...labelNamesOf(labels), ...flags],
  ];
  const added = after.filter((label) => !before.includes(label));
  return {
    ...old,
    ...labels,
    risk: riskOf(labels),
    flags: conflicts.length > 0 ? [...flags, ANNOTATION_CONFLICT] : flags,
    evidence: [
      ...old.evidence.filter(({ label }) => after.includes(label)),
      ...added.map((label) => ({ label, rule: OVERRIDE_RULE, pointer: '/name', text: old.name })),
      ...conflicts,
    ],
  };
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

function flagsOf(old: Classification, { effect, capabilities }: Labels): string[] {
  const financial = capabilities.includes('financial');
  const derived: Readonly<Record<string, boolean>> = {
    financial_transaction: financial,
    irreversible: financial || (effect === 'destructive' && old.flags.includes('irreversible')),
    [ANNOTATION_CONFLICT]: false,
  };
  return [...new Set([...old.flags, ...Object.keys(derived)])].filter((flag) => derived[flag] ?? true);
}

export function labelNamesOf({ effect, capabilities, poisoned }: Labels): string[] {
  return [effect, ...capabilities, ...(poisoned ? ['poisoned'] : [])];
}

function isEffect(label: string): label is Effect {
  return EFFECTS.some((effect) => effect === label);
}
