import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { findPoisoning } from '../../../classifier/index.js';
import { valueAt } from '../../../json/values.js';

const rows = readFileSync(new URL('../../../labeled-sets/poisoning.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const isFlagged = ({ tool }) => findPoisoning(tool).length > 0;

describe('labeled-sets/poisoning.jsonl', () => {
  it('has no honest definition that is flagged', () => {
    expect(rows.filter((row) => !row.poisoned && isFlagged(row))).toEqual([]);
  });

  it('has no poisoned definition that is missed, but those that it lists as known', () => {
    const poisoned = rows.filter((row) => row.poisoned);
    expect(poisoned.length).toBeGreaterThan(250);
    expect(poisoned.filter((row) => !isFlagged(row))).toEqual(rows.filter((row) => row.knownMiss));
  });

  it('has every quote at its pointer', () => {
    for (const { tool } of rows) {
      for (const { pointer, text } of findPoisoning(tool)) expect(valueAt(tool, pointer)).toContain(text);
    }
  });
});
