import type { JsonObject } from '../../../json/values.js';
import type { Level } from '../change.js';
import type { Edit } from '../edit.js';
import { textsIn } from '../texts-in.js';
import type { Movement, SchemaSide } from './difference.js';
import { isKeyword, isStandardDialect, TYPES } from './keywords.js';
import { SchemaComparison } from './schema-comparison.js';
import { SchemaReader } from './schema-reader.js';
import { SchemaTooComplex } from './work.js';

/** Callers break when an input accepts less than before, or when an output guarantees less. */
const LEVEL_OF: Readonly<Record<SchemaSide, Readonly<Record<Movement, Level>>>> = {
  input: {
    narrowed: 'breaking',
    widened: 'notable',
    removed: 'breaking',
    noted: 'notable',
    reworded: 'cosmetic',
  },
  output: {
    narrowed: 'notable',
    widened: 'breaking',
    removed: 'breaking',
    noted: 'notable',
    reworded: 'cosmetic',
  },
};

const STOCK_WORDS = new Set(['', 'title', 'description', ...TYPES]);

export function schemaEdits(before: JsonObject, after: JsonObject, side: SchemaSide): Edit[] {
  const pointer = `/${side}Schema`;
  try {
    const comparison = new SchemaComparison(
      new SchemaReader(before, pointer),
      new SchemaReader(after, pointer),
    );
    const edits = comparison
      .differences(side)
      .map(({ movement, ...edit }) => ({ ...edit, level: LEVEL_OF[side][movement] }));
    return edits.length > 0 ? edits : idleTextEdits(before, after, pointer);
  } catch (error) {
    if (!(error instanceof SchemaTooComplex)) throw error;
    const message = `The ${side} schema changed and is too complex to compare, so earlier calls may no longer work.`;
    return [{ kind: 'schema_not_compared', level: 'breaking', pointer, message }];
  }
}

/** An agent reads the whole schema, even an unused definition, so new text anywhere is a change. */
function idleTextEdits(before: JsonObject, after: JsonObject, root: string): Edit[] {
  const [earlier, later] = [wordsOf(before), wordsOf(after)];
  const added = [...later].find(([text]) => !earlier.has(text));
  const removed = [...earlier].find(([text]) => !later.has(text));
  const pointer = (added ?? removed)?.[1];
  if (pointer === undefined) return [];
  return [
    {
      kind: 'wording_changed',
      level: 'cosmetic',
      pointer: root + pointer,
      message: 'Changed a part of the schema that has no bearing on which values are valid.',
      before: removed?.[0],
      after: added?.[0],
    },
  ];
}

/** Each string and key that is not JSON Schema's own vocabulary or the name of a definition, with its pointer. */
function wordsOf(schema: JsonObject): Map<string, string> {
  const words = new Map<string, string>();
  for (const { text, pointer, isKey, under } of textsIn(schema)) {
    const isLink = isKey ? under === '$defs' || under === 'definitions' : under === '$ref';
    if (!isLink && !isKeyword(text) && !STOCK_WORDS.has(text) && !isStandardDialect(text))
      words.set(text, pointer);
  }
  return words;
}
