import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';

export type JsonPath = readonly (string | number)[];

/** Finds the line of a place in a JSON text, or of the nearest thing around it that is there. */
export function lineFinder(text: string): (path: JsonPath) => number {
  let root: Node | undefined;
  let breaks: number[] | undefined;
  return function lineOf(path): number {
    root ??= parseTree(text, [], { allowTrailingComma: true });
    const node = root && findNodeAtLocation(root, [...path]);
    if (!node) return path.length > 0 ? lineOf(path.slice(0, -1)) : 1;
    const { offset } = node.parent?.type === 'property' ? node.parent : node;
    breaks ??= Array.from(text.matchAll(/\n/g), ({ index }) => index);
    return breaks.findLastIndex((index) => index < offset) + 2;
  };
}
