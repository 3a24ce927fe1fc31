import { nameOf } from '../../json/values.js';
import { type Change, diffTools, isAtLeast, type Level, worstLevel } from '../../scoring/diff/index.js';
import { withOverrides } from '../../scoring/diff/with-overrides.js';
import { toolDigest } from '../../scoring/digest.js';
import type { LabelOverride } from '../../scoring/report.js';
import { groupedBy } from '../common/grouped-by.js';
import type { LockedTool } from './lock/lock-file.js';

export interface ToolMismatch {
  readonly tool: string;
  readonly kind: 'definition_changed' | 'withdrawn' | 'added';
  /** At least `cosmetic`, because the digests differ even if the diff finds no change. */
  readonly level: Level;
  readonly changes: Change[];
}

/** The tools whose live digest differs from the locked one, sorted by name. */
export function toolMismatches(
  lockedTools: readonly LockedTool[],
  liveTools: readonly unknown[],
  overrides: readonly LabelOverride[] = [],
): ToolMismatch[] {
  const definitions = lockedTools.map(({ definition }) => definition);
  const [locked, live] = [digestsByName(definitions), digestsByName(liveTools)];
  const names = [...new Set([...locked.keys(), ...live.keys()])]
    .filter((name) => locked.get(name)?.join() !== live.get(name)?.join())
    .sort();
  if (names.length === 0) return [];

  const changesOf = new Map(names.map((name): [string, Change[]] => [name, []]));
  for (const change of withOverrides(diffTools(definitions, liveTools).changes, liveTools, overrides))
    changesOf.get(change.tool)?.push(change);
  return [...changesOf].map(([tool, changes]) => ({
    tool,
    kind: locked.has(tool) ? (live.has(tool) ? 'definition_changed' : 'withdrawn') : 'added',
    level: worstLevel([{ level: 'cosmetic' }, ...changes]),
    changes,
  }));
}

/** False when only the digest differs, as for a reordered `enum`. The proxy takes such a tool as unchanged. */
export function changesMeaning({ changes }: ToolMismatch): boolean {
  return changes.length > 0;
}

/** With no level, the proxy refuses every mismatch. */
export function refusedByProxy(mismatch: Pick<ToolMismatch, 'level'>, failOn: Level | undefined): boolean {
  return failOn === undefined || isAtLeast(mismatch.level, failOn);
}

function digestsByName(tools: readonly unknown[]): Map<string, string[]> {
  return new Map(
    groupedBy(tools, nameOf).map((group) => [nameOf(group[0]), group.map((tool) => toolDigest(tool)).sort()]),
  );
}
