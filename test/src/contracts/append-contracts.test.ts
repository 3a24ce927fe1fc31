import { expect, it } from 'vitest';
import { parseJson } from '../../../src/common/files/parse-json.js';
import { appendContracts } from '../../../src/contracts/starter/append-contracts.js';

const added = [{ tool: 'a$&', arguments: { text: '\u009b' } }, { tool: 'b' }];

it.each([
  ['{}', []],
  ['{"contracts":[]}', []],
  ['{\r\n\t"contracts": [\r\n\t\t{"tool": "old"}, // kept\r\n\t],\r\n}', [{ tool: 'old' }]],
])('appends to the JSON file %j', (text, earlier) => {
  const result = appendContracts(text, 'contracts.json', added);
  expect(parseJson(result, 'contracts.json')).toEqual({ contracts: [...earlier, ...added] });
  expect(result).not.toContain('\u009b');
  expect(result.includes('// kept')).toBe(text.includes('// kept'));
  expect(/[^\r]\n/.test(result)).toBe(!text.includes('\r'));
  expect(appendContracts(text, 'contracts.json', [])).toBe(text);
});
