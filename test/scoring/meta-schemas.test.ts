import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { validatorFor } from '../../scoring/tools/meta-schemas.js';

const KEYWORDS = [
  ...['type', 'properties', 'required', 'items', 'prefixItems', 'anyOf', 'not', 'enum', 'minimum', 'format'],
  ...[
    '$ref',
    '$defs',
    '$anchor',
    'definitions',
    'dependencies',
    'unevaluatedItems',
    'description',
    'minLength',
  ],
];

const { schema } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom('string', true, 1, -1, [], ['a']),
    tie('schema'),
    fc.tuple(tie('schema')),
  ),
  schema: fc.dictionary(fc.constantFrom(...KEYWORDS), tie('value'), { maxKeys: 2, noNullPrototype: true }),
}));

it.each([
  ['2019-09', Ajv2019],
  ['2020-12', Ajv2020],
])('the merged meta-schema of %s accepts what the published one does', (dialect, Ajv) => {
  const [published, merged] = [
    new Ajv({ validateFormats: false, code: { optimize: false } }),
    validatorFor(dialect),
  ];
  const samples = fc.sample(schema, 1500);
  const verdicts = samples.map((sample) => published.validateSchema(sample));
  expect(samples.filter((sample, index) => merged(sample) !== verdicts[index])).toEqual([]);
  expect(new Set(verdicts)).toEqual(new Set([true, false]));
});
