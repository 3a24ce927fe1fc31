export type JsonPath = readonly (string | number)[];

/** The line on which a value starts, or its key if it has one. Children are found by key or by index. */
export interface LineTree {
  readonly line: number;
  children?: Map<string, LineTree>;
}

export function addChild(parent: LineTree, key: string | number, child: LineTree): LineTree {
  parent.children ??= new Map();
  parent.children.set(String(key), child);
  return child;
}

/** Gives the line of a path, or of its nearest parent that exists. The tree is built at the first call. */
export function lineFinder(buildTree: () => LineTree): (path: JsonPath) => number {
  let root: LineTree | undefined;
  return (path) => {
    root ??= buildTree();
    let node = root;
    for (const step of path) {
      const child = node.children?.get(String(step));
      if (!child) break;
      node = child;
    }
    return node.line;
  };
}
