import type { History, Surface } from '../../../scoring/observation/history.js';
import type { Blobs } from '../blobs.js';

type PackedSurface = Omit<Surface, 'tools' | 'prompts' | 'instructions'> & {
  readonly tools: string;
  readonly prompts: string | null;
  readonly instructions: string | null;
};

/** A history with a digest in place of each list of definitions. */
export type PackedHistory = Omit<History, 'baselines' | 'changes' | 'declared'> & {
  readonly declared?: PackedSurface;
  readonly baselines: PackedSurface[];
  readonly changes: { readonly before: PackedSurface; readonly after: PackedSurface }[];
};

export function packHistory(history: History, blobs: Blobs): PackedHistory {
  const pack = (surface: Surface): PackedSurface => ({
    ...surface,
    tools: blobs.put(surface.tools),
    prompts: surface.prompts === null ? null : blobs.put(surface.prompts),
    instructions: surface.instructions === null ? null : blobs.put(surface.instructions),
  });
  return {
    ...history,
    declared: history.declared && pack(history.declared),
    baselines: history.baselines.map(pack),
    changes: history.changes.map((change) => ({
      ...change,
      before: pack(change.before),
      after: pack(change.after),
    })),
  };
}

/** The blobs of `historyDigests` must be loaded. */
export function unpackHistory(packed: PackedHistory, blobs: Blobs): History {
  const { declared, ...rest } = packed;
  const unpack = (surface: PackedSurface): Surface => ({
    ...surface,
    tools: blobs.get(surface.tools),
    prompts: surface.prompts === null ? null : blobs.get<unknown[]>(surface.prompts),
    instructions: surface.instructions === null ? null : blobs.get<string>(surface.instructions),
  });
  return {
    ...rest,
    ...(declared && { declared: unpack(declared) }),
    baselines: packed.baselines.map(unpack),
    changes: packed.changes.map((change) => ({
      ...change,
      before: unpack(change.before),
      after: unpack(change.after),
    })),
  };
}

export function historyDigests(packed: PackedHistory | null): string[] {
  if (!packed) return [];
  const { baselines, changes, declared = [] } = packed;
  return [...baselines, ...changes.flatMap(({ before, after }) => [before, after])]
    .concat(declared)
    .flatMap(({ tools, prompts, instructions }) => [tools, prompts, instructions])
    .filter((digest) => digest !== null);
}
