import type { Style } from '../../context.js';
import { INDENT } from '../layout.js';

export interface View extends Style {
  readonly verbose: boolean;
}

/** The items that the view has room for, and a line that counts the rest; empty when there are none. */
export function shortened<Item>(
  items: readonly Item[],
  limit: number,
  view: View,
): [readonly Item[], string] {
  if (view.verbose || items.length <= limit) return [items, ''];
  return [
    items.slice(0, limit),
    view.colors.dim(`${INDENT}… and ${items.length - limit} more (--verbose shows all)`),
  ];
}
