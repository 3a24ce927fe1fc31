import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { CAPABILITIES } from '../../classifier/capabilities/index.js';
import { highestRisk, riskOf } from '../../classifier/index.js';

it.each([
  ['read', [], false, 'low'],
  ['read', ['secrets'], false, 'medium'],
  ['write', [], false, 'medium'],
  ['destructive', [], false, 'medium'],
  ['unknown', [], false, 'unknown'],
  ['write', ['exec'], false, 'high'],
  ['write', ['financial'], false, 'high'],
  ['read', [], true, 'high'],
])('rates %s with %j, poisoned %s, as %s', (effect, capabilities, poisoned, risk) => {
  expect(riskOf({ effect, capabilities, poisoned })).toBe(risk);
});

it('never lets a low risk hide an unknown one', () => {
  expect(highestRisk(['low', 'unknown'])).toBe('unknown');
  expect(highestRisk(['unknown', 'medium', 'low'])).toBe('medium');
  expect(highestRisk(['medium', 'high'])).toBe('high');
  expect(highestRisk([])).toBe('unknown');
});

it.each(CAPABILITIES)("the labellers' rubric defines %s", (capability) => {
  const rubric = readFileSync(new URL('../../labeled-sets/rubric.md', import.meta.url), 'utf8');
  expect(rubric).toContain(`\n| \`${capability}\``);
});

it('lists every capability file in the table', () => {
  const names = readdirSync(new URL('../../classifier/capabilities', import.meta.url))
    .map((name) => name.replace(/\.ts$/, ''))
    .filter((name) => name !== 'index' && name !== 'definition');
  expect(names.sort()).toEqual(CAPABILITIES.toSorted());
});
