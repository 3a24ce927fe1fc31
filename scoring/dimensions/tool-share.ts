import type { DimensionOutcome, Shortfall, Verdict } from '../engine/define-dimension.js';
import { examplesOf } from '../quote.js';

type ShareCode = 'all' | 'nearly_all' | 'most' | 'some' | 'few';

/** The least percentage for 3, 2 and 1 points. 4 points need every item. */
const SHARE_SCALES = {
  ordinary: [90, 60, 30],
  /** Stricter thresholds, for faults that are serious even in one tool. */
  strict: [95, 85, 70],
  /** Even steps, for what a tool can do more or less well. */
  graded: [70, 45, 20],
} as const;

/** Credit is summed as integers, so that rounding can't make the result depend on the list's order. */
const PARTS = 1000;

interface ShareOptions {
  /** Completes "All …", such as "tools have a description". */
  readonly that: string;
  readonly fix: string;
  readonly scale?: keyof typeof SHARE_SCALES;
}

/** How far a tool passes, from 0 to 1, and what it lacks. */
export interface Credit {
  readonly credit: number;
  readonly lacks: readonly Omit<Shortfall, 'tool'>[];
}

/** The outcomes of a dimension that asks one thing of every tool, and the verdict that goes with them. */
export function toolShare({ that, fix, scale = 'ordinary' }: ShareOptions) {
  const [nearlyAll, most, some] = SHARE_SCALES[scale];
  const outcomes: Record<ShareCode, DimensionOutcome> = {
    all: { points: 4, means: `All ${that}.` },
    nearly_all: { points: 3, means: `At least ${nearlyAll}% of ${that}.`, fix },
    most: { points: 2, means: `At least ${most}% of ${that}.`, fix },
    some: { points: 1, means: `At least ${some}% of ${that}.`, fix },
    few: { points: 0, means: `Under ${some}% of ${that}.`, fix },
  };

  function codeOf(percent: number): ShareCode {
    if (percent >= nearlyAll) return 'nearly_all';
    if (percent >= most) return 'most';
    return percent >= some ? 'some' : 'few';
  }

  /** @param creditOf Whether a tool passes, or how far. */
  function verdict<Tool extends { readonly name: string }>(
    tools: readonly Tool[],
    creditOf: (tool: Tool) => boolean | number | Credit,
  ): Verdict<ShareCode> {
    let earned = 0;
    const short: string[] = [];
    const shortfalls: Shortfall[] = [];
    for (const tool of tools) {
      const given = creditOf(tool);
      const { credit, lacks } = typeof given === 'object' ? given : { credit: Number(given), lacks: [{}] };
      earned += Math.round(credit * PARTS);
      if (credit >= 1) continue;
      short.push(tool.name);
      for (const lack of lacks) shortfalls.push({ tool: tool.name, ...lack });
    }
    if (short.length === 0) return { outcome: 'all', evidence: { checked: tools.length } };
    return {
      outcome: codeOf((earned * 100) / (tools.length * PARTS)),
      evidence: { checked: tools.length, short: short.length, examples: examplesOf(short) },
      shortfalls,
    };
  }

  return { outcomes, verdict };
}

export function lacking(advice: string, credit = 0): Credit {
  return { credit, lacks: [{ advice }] };
}

/** The evidence and shortfalls of a verdict against these tools. */
export function naming(names: readonly string[]): Omit<Verdict<never>, 'outcome'> {
  return { evidence: { examples: examplesOf(names) }, shortfalls: names.map((tool) => ({ tool })) };
}
