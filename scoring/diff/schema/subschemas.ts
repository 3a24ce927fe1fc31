import { childPointer } from '../../../json/values.js';
import { digestJson } from '../../digest.js';
import { type Branch, nodesUnder, type Part, type SchemaNode } from './branch.js';
import { type JsonType, keywordIn } from './keywords.js';

/** A schema that adds a condition to its parent, such as `not` or `propertyNames`. */
export interface Subschema {
  readonly keyword: string;
  readonly nodes: SchemaNode[];
}

const SINGLE: Partial<Record<JsonType, readonly string[]>> = {
  array: ['contains', 'unevaluatedItems'],
  object: ['propertyNames', 'unevaluatedProperties'],
};

/** The conditions that bear on one type of a branch, by a key that is the same for their counterparts. */
export function subschemasOf({ parts }: Branch, type: JsonType): Map<string, Subschema> {
  const found = new Map<string, Subschema>();
  const add = (keyword: string, qualifier: string | number, nodes: SchemaNode[]) => {
    if (nodes.length === 0) return;
    const key = `${keyword} ${qualifier}`;
    found.set(key, { keyword, nodes: [...(found.get(key)?.nodes ?? []), ...nodes] });
  };
  for (const [index, part] of parts.filter(({ schema }) => schema.not !== undefined).entries()) {
    add('not', index, nodesUnder(part, 'not'));
  }
  for (const part of parts) {
    for (const keyword of SINGLE[type] ?? []) add(keyword, '', nodesUnder(part, keyword));
    if (part.schema.if !== undefined) {
      const condition = digestJson(part.schema.if);
      for (const keyword of ['if', 'then', 'else']) add(keyword, condition, nodesUnder(part, keyword));
    }
    if (type !== 'object') continue;
    for (const keyword of ['patternProperties', 'dependentSchemas'] as const) {
      for (const [name, node] of namedNodes(part, keyword)) add(keyword, name, [node]);
    }
  }
  return found;
}

function namedNodes(part: Part, keyword: 'patternProperties' | 'dependentSchemas'): [string, SchemaNode][] {
  return Object.entries(keywordIn(part.schema, keyword) ?? {}).map(([name, schema]) => [
    name,
    { schema, pointer: childPointer(`${part.pointer}/${keyword}`, name) },
  ]);
}
