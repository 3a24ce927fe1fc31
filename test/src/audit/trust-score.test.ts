import { describe, expect, it } from 'vitest';
import { trustScore } from '../../../src/audit/trust-score.js';
import { FAILURE_MODES } from '../../../src/audit/types.js';

/** Ten probes, two to a mode. Those past the end of `statuses` have passed. */
const probes = (...statuses) =>
  Array.from({ length: 10 }, (_, index) => ({
    mode: FAILURE_MODES[index % 5],
    status: statuses[index] ?? 'passed',
  }));
const times = (count, status) => probes(...Array(count).fill(status));
const call = (reply = {}, kind = 'valid') => ({
  kind,
  reply: { kind: 'success', substance: 'something', elapsedMs: 1, ...reply },
});
const after = (elapsedMs, kind) => call({ elapsedMs }, kind);

describe('the trust score', () => {
  it.each([
    [500, 100, 100],
    [501, 90, 97],
    [1000, 90, 97],
    [1001, 75, 93],
    [2000, 75, 93],
    [2001, 50, 85],
    [4000, 50, 85],
    [4001, 25, 78],
    [8000, 25, 78],
    [8001, 0, 70],
  ])('gives a median of %i ms %i points, for a score of %i', (medianMs, points, score) => {
    expect(trustScore(probes(), [after(medianMs)])).toMatchObject({
      trustScore: score,
      parts: { latency: { medianMs, points } },
    });
  });

  it.each([
    [0, 100, 100, 'strong'],
    [1, 100, 95, 'strong'],
    [2, 80, 86, 'strong'],
    [3, 60, 77, 'mixed'],
    [4, 40, 68, 'mixed'],
    [5, 20, 59, 'mixed'],
    [10, 20, 34, 'weak'],
  ])('gives %i failures across the modes a spread of %i, for a score of %i', (count, points, score, band) => {
    expect(trustScore(times(count, 'failed'), [call()])).toMatchObject({
      trustScore: score,
      band,
      parts: { spread: { points } },
    });
  });

  it('counts two failures of one mode as one mode', () => {
    const both = probes('failed', 'passed', 'passed', 'passed', 'passed', 'failed');
    expect(trustScore(both, [call()]).trustScore).toBe(90);
  });

  it.each(['skipped', 'inconclusive'])(
    'keeps a probe that is %s in the denominator, as no mode',
    (status) => {
      expect(trustScore(times(7, status), [call()]).trustScore).toBe(65);
    },
  );

  it.each([
    ['the middle call', [after(9000), after(10), after(700)], 700],
    ['the mean of the middle two', [after(400), after(800)], 600],
    ['valid calls, not quick refusals', [after(3000), after(1, 'wrong_type'), after(1, 'list')], 3000],
    ['the tool list, when nothing was called', [after(1200, 'list'), after(1, 'broken_json')], 1200],
    ['a whole wait for a call that timed out early', [call({ kind: 'timeout', elapsedMs: 50 })], 10_000],
  ])('takes as latency %s', (_name, records, medianMs) => {
    expect(trustScore(probes(), records).parts.latency.medianMs).toBe(medianMs);
  });

  const [nulled, empty] = [call({ substance: 'null' }), call({ substance: 'empty' })];
  it.each([
    ['null or empty throughout', [nulled, empty], 49],
    ['empty, beside an error', [empty, call({ kind: 'refusal' })], 49],
    ['empty, though a spoilt call had content', [empty, call({}, 'wrong_type')], 49],
    ['empty but for one', [nulled, empty, call()], 95],
    ['all errors', [call({ kind: 'refusal' }), call({ kind: 'server_error' })], 49],
    ['errors but for one', [call({ kind: 'refusal' }), call()], 95],
    ['all turned away for want of credentials', [call({ kind: 'unseen' })], 95],
    ['never made', [call({}, 'list')], 95],
  ])('with valid calls that were %s', (_name, records, score) => {
    expect(trustScore(times(1, 'failed'), records).trustScore).toBe(score);
  });

  it('is not raised by the cap', () => {
    expect(trustScore(times(10, 'failed'), [empty])).toMatchObject({ trustScore: 34, cap: 49 });
  });
});
