import { clip } from '../../quote.js';
import type { Edit } from '../edit.js';
import { quote } from '../excerpt.js';

export type SchemaSide = 'input' | 'output';

/**
 * What a difference does to the values that a schema takes. `removed` is a property gone or a rule replaced,
 * which breaks callers of an input and readers of an output alike; `noted` leaves the valid values as they were.
 */
export type Movement = 'narrowed' | 'widened' | 'removed' | 'noted' | 'reworded';

export interface Difference extends Omit<Edit, 'level'> {
  readonly movement: Movement;
}

/** The position in a schema that is being compared. */
export interface SchemaPosition {
  readonly side: SchemaSide;
  /** As a caller would write it, such as `filter.tags[]`; empty at the root. */
  readonly path: string;
  readonly pointer: string;
  readonly depth: number;
}

export function labelOf({ side, path }: Pick<SchemaPosition, 'side' | 'path'>): string {
  return path === '' ? `the ${side}` : quote(path);
}

export function propertyPath(path: string, name: string): string {
  return clip(path === '' ? name : `${path}.${name}`, 200);
}

export function reversed(movement: Movement): Movement {
  if (movement === 'narrowed') return 'widened';
  return movement === 'widened' ? 'narrowed' : movement;
}
