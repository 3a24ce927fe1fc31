import { stripVTControlCharacters } from 'node:util';
import picocolors from 'picocolors';
import stringWidth from 'string-width';
import { describe, expect, it } from 'vitest';
import { judge } from '../../../../scoring/index.js';
import { table } from '../../../../src/cli/terminal/layout.js';
import { renderReport } from '../../../../src/cli/terminal/report.js';
import { renderReportList } from '../../../../src/cli/terminal/report-list.js';
import {
  advisory,
  deadObservation,
  execTool,
  failed,
  gatedEndpoint,
  gatedObservation,
  handshake,
  healthyEndpoint,
  healthyObservation,
  listedPackage,
  listing,
  observationOf,
  ok,
  packageFacts,
  packageObservation,
  poisonedTool,
  readTool,
  startTry,
  touching,
  unprobedEndpoint,
} from '../../../support/observations.js';

const styleOf = (width, coloured = false) => ({ width, colors: picocolors.createColors(coloured) });
const PLAIN = styleOf(110);

/** On one line, so that a test does not depend on where the text wraps. */
const wordsOf = (report, options) => renderReport(report, PLAIN, options).replace(/\s+/g, ' ');
const cardOf = (tools) =>
  ok([{ url: 'https://mcp.example.com/card', location: 'endpoint', body: { tools } }]);

const PACKAGE = {
  registryType: 'npm',
  identifier: 'parks-mcp',
  transport: 'stdio',
  environmentVariables: [{ name: 'PARKS_KEY', isRequired: true, isSecret: true }],
};

const REPORTS = {
  live: judge(healthyObservation()),
  risky: judge(healthyObservation({ tools: [readTool(), execTool(), poisonedTool()] })),
  empty: judge(healthyObservation({ tools: [] })),
  gated: judge(gatedObservation()),
  throttled: judge(deadObservation({ cause: 'throttled' })),
  notMcp: judge(deadObservation({ cause: 'not_mcp' })),
  dead: judge(deadObservation()),
  unlisted: judge(healthyObservation({ probes: { tools: failed() } })),
  templated: judge(observationOf([unprobedEndpoint('templated_url')])),
  packaged: judge(observationOf([], { listing: listing({ remotes: [], packages: [PACKAGE] }) })),
};

describe("a package's report", () => {
  const lastOutput = 'Error: SHOP_URL is required';
  const failedTry = { ...startTry([], 'exited'), lastOutput };
  const withVariable = startTry([{ kind: 'variable', name: 'SHOP_URL' }]);

  it.each([
    [{}, /Rests on The package npm:@example\/parks 1\.0\.0.*on the first try.*A quiet start proves little/],
    [
      { tries: [failedTry, withVariable] },
      /Try 1 .*SHOP_URL is required Try 2 With the variable SHOP_URL, it started.*Corrected listing.*"name": "SHOP_URL"/,
    ],
    [{ outcome: 'exited', detail: lastOutput, tries: [failedTry] }, /Its last words \| Error: SHOP_URL/],
    [
      { outcome: 'no_sandbox', detail: 'Install bubblewrap.', advisories: null },
      /Detail \| Install bubblewrap\. Behaviour Unknown: we did not run it\. Advisories Not checked.*Provenance Unknown/,
    ],
    [{ outcome: 'unsupported', facts: null }, /Supply chain Unknown/],
    [touching('ssh', 'opened', ['a.example']), /Hosts a\.example .*Decoy credentials opened ~\/\.ssh\/key/],
    [
      { outcome: 'known_malware', advisories: [advisory({ kind: 'malware' })] },
      /Risk high\. A package of it matches a record of malware.*GHSA-test \(malware\) in wire/,
    ],
  ])('tells what happened: %#', (fields, words) => {
    expect(wordsOf(judge(packageObservation(fields)))).toMatch(words);
  });

  it('says that a remote tells nothing of a package that was not run', () => {
    const report = judge(healthyObservation({ listing: listing({ packages: [listedPackage()] }) }));
    expect(wordsOf(report)).toContain('That says nothing of its package, which we did not run.');
  });

  it("lets none of a package's text drive the terminal or pass for a line of ours", () => {
    const text = 'a\u001B[2J\u202E\r\u0007\nScore 100';
    const report = judge(
      packageObservation({
        version: text,
        detail: text,
        tries: [
          { ...failedTry, command: [text], variables: [text], lastOutput: `${text}!` },
          startTry([{ kind: 'variable', name: text }]),
        ],
        behaviour: {
          hosts: [text],
          programs: [text],
          decoys: [{ path: text, service: 'ssh', how: 'echoed', quote: text }],
        },
        advisories: [advisory({ id: text, summary: text, fixedIn: text })],
        facts: packageFacts({
          integrity: text,
          claimedListings: [text],
          installScripts: [{ name: text, version: text, script: text }],
          deprecation: { state: 'deprecated', message: text },
          provenance: { state: 'verified', repository: text },
        }),
      }),
    );
    expect(renderReport(report, PLAIN).replaceAll('\n', '\u2424')).not.toMatch(
      /[\p{Cc}\u202E]|\u2424Score 100/u,
    );
  });
});

describe('a report', () => {
  it('opens with the status, then the score with its ceiling and coverage', () => {
    const { score, ceiling, band } = REPORTS.live;
    expect(wordsOf(REPORTS.live)).toMatch(
      new RegExp(
        `Status live\\..*Score ${score} of 100, ${band}, ceiling ${ceiling}, coverage \\d+%.*Observed 2026-10-01 02:00 UTC`,
      ),
    );
  });

  it.each([
    ['empty', /Status empty\..*Score none.*It lists no tools/],
    ['gated', /Status sign-in required\..*of 100, not ranked/],
    ['throttled', /Status throttled\..*Score none/],
    ['notMcp', /Status not MCP\./],
    ['dead', /Status unreachable\..*It refused the connection/],
    ['unlisted', /Status live\..*error list_failed/],
    ['templated', /Status not probed\. Its address has blanks/],
    ['packaged', /only as a package.*PARKS_KEY \(secret\).*parks-mcp \(npm, stdio\)/],
  ])('says what happened to a server that is %s', (kind, words) => {
    expect(wordsOf(REPORTS[kind])).toMatch(words);
  });

  it.each(['gated', 'throttled', 'dead', 'unlisted', 'packaged'])(
    'admits that it saw no tools when %s',
    (kind) => {
      expect(wordsOf(REPORTS[kind])).toContain('Risk unknown. We did not see its tools');
    },
  );

  it('quotes the text behind each accusation', () => {
    const words = wordsOf(REPORTS.risky);
    const evidence = REPORTS.risky.tools.flatMap((tool) => tool.evidence);
    for (const label of ['exec', 'poisoned']) {
      const { text, pointer, rule } = evidence.find((item) => item.label === label);
      expect(words).toContain(`${label}: "${text}" at ${pointer}, rule ${rule}`);
    }
    expect(words).toMatch(/Capped at 49.*Risk high\. Its tools can run code or commands/);
  });

  it('sets unobserved and excluded dimensions apart from those that were judged', () => {
    const groups = renderReport(REPORTS.gated, PLAIN).split('\n\n');
    const titles = { judged: 'Dimensions judged', unobserved: 'Unobserved', excluded: 'Excluded' };
    for (const [state, title] of Object.entries(titles)) {
      const group = groups.find((text) => text.startsWith(title));
      for (const { id } of REPORTS.gated.dimensions.filter((dimension) => dimension.state === state)) {
        expect(group).toContain(id);
      }
      expect(/\d\/4/.test(group)).toBe(state === 'judged');
    }
  });

  it('does not let a category that was not seen look like one that failed', () => {
    expect(wordsOf(REPORTS.gated)).toContain('Tool definitions 0 unobserved');
  });

  it('says that a result is stale, and why', () => {
    const lastAttempt = { at: '2026-10-03T02:00:00Z', cause: 'local_network' };
    expect(wordsOf({ ...REPORTS.live, stale: true, lastAttempt })).toContain(
      'Stale This is an earlier result. The attempt of 2026-10-03 02:00 UTC told us nothing: our own network failed.',
    );
  });

  it('shows both sides of a card that has drifted', () => {
    const inputSchema = { type: 'object', properties: { region: { type: 'integer' } }, required: ['region'] };
    const report = judge(
      healthyObservation({ probes: { cards: cardOf([readTool('list_parks', { inputSchema })]) } }),
    );
    expect(wordsOf(report)).toMatch(
      /Card against live.*error list_parks .*"region": card .*integer.*, live .*string/,
    );
  });

  it('shows each of several remotes', () => {
    const report = judge(
      observationOf([healthyEndpoint(), gatedEndpoint({ url: 'https://mcp.example.com/pro' })]),
    );
    expect(wordsOf(report)).toMatch(/Remotes.*sign-in required \d+ not seen .*\/pro/);
  });

  it('keeps the riskiest tools when it shortens the list, and all of them when verbose', () => {
    const tools = [...Array.from({ length: 40 }, (_, n) => readTool(`list_area_${n}`)), execTool()];
    const report = judge(healthyObservation({ tools }));
    expect(wordsOf(report)).toMatch(/Tools \(41\) Name Risk Effect Labels run_command.*and 16 more/);
    expect(wordsOf(report, { verbose: true })).toContain('list_area_39 low');
  });

  it.each(Object.keys(REPORTS))(
    'says no more in colour than without, and fits 80 columns, when %s',
    (kind) => {
      const plain = renderReport(REPORTS[kind], styleOf(80));
      expect(stripVTControlCharacters(renderReport(REPORTS[kind], styleOf(80, true)))).toBe(plain);
      expect(plain.split('\n').filter((line) => stringWidth(line) > 80)).toEqual([]);
      expect(plain).not.toMatch(/undefined|null|NaN|\[object/);
    },
  );
});

it("lets no stranger's text drive the terminal or start a line", () => {
  const hostile = 'x\u001B[2J\u009B1m\u202E\u0007\r\nStatus forged';
  const named = {
    title: hostile,
    description: hostile,
    version: hostile,
    websiteUrl: hostile,
    statusMessage: hostile,
  };
  const observation = healthyObservation({
    name: hostile,
    url: `https://example.com/${hostile}`,
    listing: listing({ ...named, status: 'deprecated', packages: [{ ...PACKAGE, identifier: hostile }] }),
    tools: [execTool(hostile), readTool('list_parks', { description: hostile })],
    probes: {
      handshake: handshake({
        serverInfo: { name: hostile, version: `2${hostile}` },
        protocolVersion: hostile,
      }),
      cards: cardOf([
        { name: `2${hostile}` },
        readTool('list_parks', { inputSchema: { properties: { [hostile]: {} } } }),
      ]),
    },
  });
  const report = judge(observation);
  const text = `${renderReport(report, PLAIN, { verbose: true })}\n${renderReportList([report], PLAIN)}`;
  expect(text).toContain('x\\u{1B}[2J');
  expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202E]/u);
  expect(text).not.toMatch(/^Status forged/m);
});

describe('a list', () => {
  const lineOf = (report) =>
    renderReportList([report], styleOf(40)).split('\n').slice(1).join('\n').replace(/ +/g, ' ');

  it.each([
    ['risky', /^com\.example\/parks live 49 49 \d+% weak high \(exec.*\)$/],
    ['gated', /sign-in required \d+ \d+ \d+% not ranked unknown \(tools not seen\)$/],
    ['packaged', /package only - - - no score unknown \(tools not seen\)$/],
  ])('gives one line to a server that is %s', (kind, line) => {
    expect(lineOf(REPORTS[kind])).toMatch(line);
  });

  it('marks a stale result', () => {
    expect(lineOf({ ...REPORTS.live, stale: true })).toContain('live (stale)');
  });
});

it('aligns wide characters, and lets one huge cell move only its own row', () => {
  const huge = 'x'.repeat(70);
  const rows = [
    ['日本', 'a'],
    ['abc', 'b'],
    [huge, 'c'],
  ];
  expect(table(rows, PLAIN)).toBe(`日本  a\nabc   b\n${huge}  c`);
});
