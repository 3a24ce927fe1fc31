// Published words describe evidence and draw no conclusion about a stranger's server.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { CAPABILITY_TABLE } from '../../classifier/capabilities/index.js';
import { PACKAGE_ROOT } from '../../registry/check.js';
import { buildComponents } from '../../registry/components.js';

const CONCLUSORY =
  /\b(?:(?:un)?safe(?:ly|r|st)?|malicious(?:ly)?|(?:un)?approved|block(?:s|ed)?|dangerous|harmless|insecure|(?:un)?trustworthy|certified|malware|scam|fraudulent)\b/gi;

/** Every module that writes a label or a message about a server. */
const PUBLISHERS = [
  'scoring',
  'classifier/effect',
  'classifier/flags.ts',
  'classifier/poisoning/rules.ts',
  'src/common/text',
  'src/cli/terminal',
  'src/web',
];
const COMMENT = /\/\*[\s\S]*?\*\/|(?<=^|\s)\/\/.*/g;
const CSS_USE = /display: ?(?:inline-)?block|-block\b|\bblock-(?:size|start|end)/g;

/** Malware is named only as what a public record says, and as the code for that. */
const ATTRIBUTED = /\b(?:known|records? of) malware|(['"])malware\1|^ *malware:/gim;

const conclusionsIn = (text) => text.replace(ATTRIBUTED, '').match(CONCLUSORY) ?? [];

function sourcesUnder(path) {
  if (/\.tsx?$/.test(path)) return [path];
  const files = readdirSync(join(PACKAGE_ROOT, path), { recursive: true, encoding: 'utf8' });
  return files.filter((file) => /\.tsx?$/.test(file)).map((file) => join(path, file));
}

it('finds conclusory words, and not their relatives', () => {
  expect(conclusionsIn('Safe and approved; block the malicious one.')).toHaveLength(4);
  expect(conclusionsIn('It is malware, and matches a record of malware.')).toHaveLength(1);
  expect(conclusionsIn('interactive_flow_safety has safeguards')).toEqual([]);
});

it('the registry has none', () => {
  expect(conclusionsIn(JSON.stringify(buildComponents()))).toEqual([]);
});

it.for(PUBLISHERS)('%s has none outside its comments', (path) => {
  const found = sourcesUnder(path).flatMap((file) => {
    const code = readFileSync(join(PACKAGE_ROOT, file), 'utf8').replace(COMMENT, '').replace(CSS_USE, '');
    return conclusionsIn(code).map((word) => `${file}: ${word}`);
  });
  expect(found).toEqual([]);
});

it.each(CAPABILITY_TABLE)('the published words of $id have none', ({ summary, rubric, rules }) => {
  expect(conclusionsIn(JSON.stringify([summary, rubric, rules]))).toEqual([]);
});
