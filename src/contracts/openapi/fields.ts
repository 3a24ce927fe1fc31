import { choicesOf, type Parameter, SchemaWalker, typesOf } from '../../../classifier/schema-walker.js';
import { resolveReference } from '../../../json/references.js';
import { isObject } from '../../../json/values.js';

export interface SchemaField {
  readonly required: boolean;
  /** Without `null`, which the two formats spell differently. */
  readonly types: readonly string[];
  readonly choices: readonly string[];
}

export interface Fields {
  /** By dotted path, each after its parent. */
  readonly byPath: ReadonlyMap<string, SchemaField>;
  /** Why these may not be all. */
  readonly gaps: readonly string[];
}

/**
 * The fields of a schema at any depth. `unsent` is the keyword that keeps a field out of this direction, and
 * `document` what the schema's references point into, if not itself.
 */
export function fieldsOf(schema: unknown, unsent: 'readOnly' | 'writeOnly', document?: object): Fields {
  const root = document ? { ...document, allOf: [schema] } : schema;
  const walker = new SchemaWalker(root);
  const parameters = walker.parameters();
  const isUnsent = ({ parts }: Parameter) => parts.some((part) => part.schema[unsent] === true);
  const left = parameters.filter(isUnsent).map(({ path }) => `${path.join('.')}.`);
  const byPath = new Map<string, SchemaField>();
  for (const { path, required, parts } of parameters) {
    const name = path.join('.');
    if (left.some((prefix) => `${name}.`.startsWith(prefix))) continue;
    const choices = choicesOf(parts).filter((choice) => choice !== null);
    byPath.set(name, {
      required,
      types: typesOf(parts).filter((type) => type !== 'null'),
      choices: [...new Set(choices.map((choice) => JSON.stringify(choice)))].sort(),
    });
  }
  const gaps = deadReferences(root, schema).map((reference) => `${reference} leads nowhere`);
  return { byPath, gaps: walker.truncated ? [...gaps, 'a schema is too large to read whole'] : gaps };
}

function deadReferences(root: unknown, start: unknown): string[] {
  const reached = new Set([start]);
  const dead: string[] = [];
  for (const node of reached) {
    if (typeof node !== 'object' || node === null) continue;
    for (const child of Object.values(node)) reached.add(child);
    if (!isObject(node) || typeof node.$ref !== 'string') continue;
    const target = resolveReference(root, node.$ref);
    if (target === undefined) dead.push(node.$ref);
    else reached.add(target);
  }
  return dead;
}
