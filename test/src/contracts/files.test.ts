import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Validator } from '@cfworker/json-schema';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { FAULTS } from '../../../examples/contracts/bookings.js';
import { startBookings } from '../../../examples/contracts/start-bookings.js';
import { contractsJsonSchema } from '../../../src/contracts/file/schema.js';
import { runCli } from '../../support/cli.js';
import { tempDir, tempFile } from '../../support/files.js';
import { data, error, run, serve } from './testing.js';

const inProject = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
const EXAMPLE = inProject('examples/contracts/contracts.yaml');
const smallest = (url, rest = '') => `server: { url: "${url}" }
contracts:
  - tool: get_forecast
    arguments: { town: Tromsø }
    expect: { keys: [sky], types: { sky: string } }
${rest}`;
const forecasts = () =>
  serve({ get_forecast: ({ town }) => (town === 'Tromsø' ? data({ sky: 'grey' }) : error('?')) });

describe('the example', () => {
  const CAUGHT = {
    lost_write: 'side_effect_missing',
    ghost_item: 'still_present',
    open_tool: 'wrong_tier_accepted',
    schema_drift: 'schema_drift',
  };

  it.for([[[]], ...FAULTS.map((fault) => [[fault]])])(
    'with the faults %j fails for those alone',
    async ([faults]) => {
      const site = await startBookings(0, faults);
      onTestFinished(site.close);
      const { code, json } = await runCli(['test', EXAMPLE, '--json', '--require-all', '--no-history'], {
        env: { BOOKINGS: site.origin },
      });
      const failures = json().results.flatMap(({ problems }) => problems.map(({ outcome }) => outcome));
      expect([code, failures, site.ledger.bookings.size]).toEqual([
        faults.length,
        faults.map((fault) => CAUGHT[fault]),
        0,
      ]);
    },
  );

  it('fits the published schema, which is up to date', () => {
    const published = JSON.parse(readFileSync(inProject('schemas/contracts.schema.json'), 'utf8'));
    expect(published).toEqual(contractsJsonSchema());
    const isValid = (text) => new Validator(published, '7').validate(parse(text)).valid;
    expect(
      [readFileSync(EXAMPLE, 'utf8'), smallest('u'), smallest('u', '    expct: {}')].map(isValid),
    ).toEqual([true, true, false]);
  });
});

describe('a contracts file', () => {
  it.for([
    ['plain', (text) => text],
    ['with a BOM and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['in UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['in Windows-1252', (text) => Buffer.from(text, 'latin1')],
  ])('is read %s', async ([, save]) => {
    const { code, stdout } = await runCli([
      'test',
      tempFile('c.yaml', save(smallest((await forecasts()).url))),
    ]);
    expect([code, stdout]).toEqual([
      0,
      expect.stringContaining('1 passed, 0 failed, 0 skipped. Strict pass rate 100%.'),
    ]);
  });

  it.for([
    ['  - tool: x\n    expct: {}', /line 7: contracts\[1\]\.expct: unknown key/],
    ['  - tool: x\n    expect: { status: error }', /line 7: .*must also assert its message or keys/],
    ['  - tool: x\n    expect:\n      types: { a: text }', /line 8: .*must be one of string/],
    ['  - tool: x\n    tier: boss', /line 7: .*there is no tier boss/],
    ['  - tool: x\n    arguments: { id: "{{id}}" }', /line 7: .*\{\{id\}\} has no value here/],
    ['  - tool: x\n    arguments: { id: "$' + '{UNSET}" }', /line 7: .*UNSET is not set/],
    ['  - tool: x\n    skip: true', /line 7: .*must be the reason/],
    ['  - tool: x\n   bad: [', /line 7: not valid YAML/],
  ])('with %j is refused before any request', async ([rest, words]) => {
    const server = await forecasts();
    const { code, stderr } = await runCli(['test', tempFile('c.yaml', smallest(server.url, rest))]);
    expect([code, stderr.trimEnd().split('\n'), server.requests]).toEqual([
      2,
      [expect.stringMatching(words)],
      [],
    ]);
  });

  it('may start a command, which is started anew after a crash', async () => {
    const script = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method, params } = JSON.parse(line);
      if (params?.name === 'crash') process.exit(1);
      const result = {
        initialize: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } },
        'tools/list': { tools: [{ name: 'crash' }, { name: 'whoami' }] },
        'tools/call': { content: [{ type: 'text', text: process.env.ROLE ?? 'Unauthorized' }], isError: !process.env.ROLE },
      }[method];
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32601, message: 'no' } }) }));
    });`;
    const { outcomes } = await run(
      {},
      {
        server: { command: process.execPath, args: [tempFile('server.cjs', script)] },
        tiers: { boss: { env: { ROLE: 'boss' } } },
        defaults: { tier: 'boss' },
        concurrency: 1,
        contracts: [
          { tool: 'crash', wrongTiers: false, expect: { status: 'success' } },
          { tool: 'whoami', expect: { text: 'boss' } },
        ],
      },
    );
    expect(outcomes).toEqual(['no_answer', 'healthy']);
  });
});

describe.for(['c.yaml', 'c.json'])('--init %s', (name) => {
  const calls = {
    get_forecast: () =>
      data({ sky: 'grey', wind: { knots: 3 }, days: [{ high: 1 }], 'a.b': null, '{{x}}': 1 }),
    get_broken: () => error('it wants a town'),
    delete_town: () => data({}),
  };

  it('calls only reads, and writes a file that then passes', async () => {
    const [server, path] = [await serve(calls), join(tempDir(), name)];
    const { json } = await runCli(['test', '--init', path, server.url, '--json']);
    expect(json()).toMatchObject({ drafted: ['get_forecast'], skipped: ['get_broken', 'delete_town'] });
    expect(server.called().sort()).toEqual(['get_broken', 'get_forecast']);
    expect(parse(readFileSync(path, 'utf8')).contracts[0].expect.types).toMatchObject({
      sky: 'string',
      'wind.knots': 'number',
      days: 'array',
    });
    expect((await runCli(['test', path, '--json', '--require-all'])).json()).toMatchObject({
      passed: 1,
      failed: 0,
      skipped: 2,
    });
    server.set({ calls: { ...calls, get_forecast: () => data({ sky: 1 }) } });
    expect((await runCli(['test', path])).code).toBe(1);
  });

  it('escapes hidden characters, and reads them back', async () => {
    const odd = 'get_\u009B2J\u007F\u202E\u{E0041}\u001B';
    const server = await serve({ [odd]: () => data({ [odd]: 1 }) });
    const folder = tempDir();
    const [path, metrics] = [join(folder, name), join(folder, 'metrics.prom')];
    await runCli(['test', '--init', path, server.url]);
    expect(parse(readFileSync(path, 'utf8')).contracts[0].tool).toBe(odd);
    await runCli(['test', path, '--prometheus', metrics]);
    expect(readFileSync(metrics, 'utf8')).toContain('tool="get_\\\\u{9B}2J');
    for (const file of [path, metrics]) expect(readFileSync(file, 'utf8')).not.toMatch(/[^\n -~]/);
  });

  it('run twice at once, with two servers, lets only one make the file', async () => {
    const [first, second, path] = [await serve(calls), await serve(calls), join(tempDir(), name)];
    const results = await Promise.all(
      [first, second].map(({ url }) => runCli(['test', '--init', path, url])),
    );
    expect(results.map(({ code }) => code).sort()).toEqual([0, 2]);
  });

  it('adds to a file, whose contracts, comments and variables stay', async () => {
    const server = await serve(calls);
    const own = `{"server": {"url": "$${'{URL}'}"}, "contracts": [{"tool": "get_forecast", "expect": {"keys": ["own"]}}]}`;
    const path = tempFile(name, `${name.endsWith('json') ? '//' : '#'} mine\n${own}`);
    const { json } = await runCli(['test', '--init', path, '--json'], { env: { URL: server.url } });
    expect([json().kept, server.called()]).toEqual([['get_forecast'], ['get_broken']]);
    expect(readFileSync(path, 'utf8')).toMatch(/mine.*\$\{URL\}.*own.*delete_town/s);
    expect((await runCli(['test', '--init', path, server.url])).stderr).toContain('is there already');
  });
});

describe('output', () => {
  it("keeps a server's words as text in the terminal, JUnit and Prometheus", async () => {
    const odd = 'get_"x"\n<b>';
    const server = await serve({
      [odd]: () => error('</failure>\u001B[2J\u0000 & more'),
      get_fine: () => data({ a: 1 }),
    });
    const contracts = [odd, 'get_fine'].map((tool) => ({ tool, expect: { keys: ['a'] } }));
    const path = tempFile('c.json', {
      server: { url: server.url },
      contracts: [...contracts, { tool: 'x', skip: 'later' }],
    });
    const [junit, prometheus] = ['junit.xml', 'metrics.prom'].map((file) => join(tempDir(), file));
    const { stdout, stderr } = await runCli(['test', path, '--junit', junit, '--prometheus', prometheus], {
      tty: true,
      env: { NO_COLOR: '1' },
    });
    expect(stdout).not.toContain('\u001B');
    expect(stderr).toContain('Testing: 3 of 3, 1 failed');
    const xml = readFileSync(junit, 'utf8');
    expect(xml).toContain('tests="3" failures="1" errors="0" skipped="1"');
    expect([xml.match(/<\/failure>/g).length, /<b>|\p{Cc}(?<!\n)/u.test(xml)]).toEqual([1, false]);
    const samples = readFileSync(prometheus, 'utf8')
      .split('\n')
      .filter((line) => /^[^#]/.test(line));
    for (const line of samples) expect(line).toMatch(/^assay_test_\w+\{(\w+="([^"\\]|\\.)*",?)+\} [\d.e-]+$/);
    expect(samples).toContain(`assay_test_pass_ratio{target="${server.url}"} ${1 / 3}`);
  });

  it('never replaces the contracts', async () => {
    const server = await forecasts();
    const path = tempFile('c.yaml', smallest(server.url));
    const { code, stderr } = await runCli(['test', path, '--junit', path]);
    expect([code, stderr, server.requests]).toEqual([2, expect.stringContaining('would overwrite'), []]);
  });
});
