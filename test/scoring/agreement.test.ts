import { countTokens } from 'gpt-tokenizer';
import { describe, expect, it } from 'vitest';
import published from '../../labeled-sets/agreement.json' with { type: 'json' };
import { judge } from '../../scoring/index.js';
import { estimateTokens } from '../../scoring/tools/estimate-tokens.js';
import { measureAgreement, spearman } from '../../scripts/measure-agreement.js';
import { corpusPath, hasCorpus, readCorpusLines } from '../support/corpus.js';
import { healthyObservation } from '../support/observations.js';

it('computes a rank correlation, with ties', () => {
  expect(spearman([1, 2, 3], [9, 4, 1])).toBe(-1);
  expect(spearman([1, 2, 3, 4], [1, 1, 5, 70])).toBeCloseTo(3 / Math.sqrt(10));
});

describe.skipIf(!hasCorpus)('on the corpus', () => {
  it('the published agreement is what the method gives (`npm run agreement` rewrites it)', () => {
    const measured = measureAgreement(corpusPath('.'), (tools) => judge(healthyObservation({ tools })));
    expect(measured).toEqual(published);
    expect(measured.heldOut.lowRatedStrong + measured.development.lowRatedStrong).toBe(0);
  });

  it("the estimate of tokens is within 15% of a tokeniser's count for 98% of lists", () => {
    const errors = readCorpusLines('tools.jsonl').map(({ tools }) => {
      const sent = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
      return Math.abs(estimateTokens(sent, 1000).all / countTokens(JSON.stringify(sent)) - 1);
    });
    expect(errors.filter((error) => error <= 0.15).length / errors.length).toBeGreaterThan(0.98);
  });
});
