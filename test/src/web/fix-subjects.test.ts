import { expect, it } from 'vitest';
import { judge } from '../../../scoring/index.js';
import { fixesSection as inTerminal } from '../../../src/cli/terminal/report-sections/findings.js';
import { fixesSection as onPage } from '../../../src/web/pages/server/fixes.js';
import { getter } from '../../scoring/spoilings.js';
import { healthyObservation } from '../../support/observations.js';

const names = Array.from({ length: 30 }, (_, at) => `get_park_${at + 10}`);
const tools = names.map((name) => getter(name, `Gets ${name}.`, '<b>\u001B[2J_id', undefined));
const report = judge(healthyObservation({ tools }));
const ADVICE = 'Name the tool that returns this id';

it('the page names every tool beside its fix, as text', () => {
  const html = String(onPage(report).body);
  for (const text of [...names, ADVICE, '&lt;b&gt;']) expect(html).toContain(text);
  expect(html).not.toContain('<b>');
});

it('the page names examples for a stored fix that lists no tools', () => {
  const fixes = report.fixes.map(({ subjects: _subjects, ...fix }) => fix);
  expect(String(onPage({ ...report, fixes }).body)).toContain(`<code>${names[0]}</code>`);
});

it('the terminal names the first tools, and all of them when verbose', () => {
  const colors = new Proxy({}, { get: () => String });
  const [short, verbose] = [false, true].map((verbose) =>
    inTerminal(report, { colors, width: 2000, verbose } as Parameters<typeof inTerminal>[1]),
  );
  for (const text of [names[0], ADVICE, 'and 18 more']) expect(short).toContain(text);
  for (const name of names) expect(verbose).toContain(name);
  expect(verbose).not.toContain('\u001B');
});
