import { jsonTypeOf } from '../../../classifier/schema-walker.js';
import { isObject } from '../../../json/values.js';
import { itemsPath, keyPath, WHOLE } from './paths.js';

/** One path of a value. The items of a list share one. */
export interface ShapeEntry {
  readonly types: Set<string>;
  readonly parent: string | null;
  readonly isItem: boolean;
  readonly depth: number;
}

/** The keys and types of a value, by path, each after its parent. */
export function shapeOf(root: unknown): Map<string, ShapeEntry> {
  const shape = new Map<string, ShapeEntry>();
  const visit = (value: unknown, path: string, place: Omit<ShapeEntry, 'types'>) => {
    const entry = shape.get(path) ?? { ...place, types: new Set<string>() };
    shape.set(path, entry);
    entry.types.add(jsonTypeOf(value));
    const below = { parent: path, depth: place.depth + 1, isItem: Array.isArray(value) };
    if (Array.isArray(value)) for (const item of value) visit(item, itemsPath(path), below);
    if (isObject(value))
      for (const [key, item] of Object.entries(value)) visit(item, keyPath(path, key), below);
  };
  visit(root, WHOLE, { parent: null, isItem: false, depth: 0 });
  return shape;
}
