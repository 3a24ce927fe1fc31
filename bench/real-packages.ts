// Twelve real npm packages, given no hints: how many list their tools, and what a cold check costs beside npx.
// It installs them from npm's configured registry. Their code runs only in the sandbox.
//   --only NAME       take only those whose name holds this text (repeatable)
//   --reports FOLDER  keep each observation there, for `assay replay`
//   --no-baseline     leave npx out
import { execFile, spawn } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Report } from '../scoring/report.js';
import { ASSAY, machine, measured, reportTarget, scratchFolder } from './support/processes.js';

/** With the variable that each needs, which only the baseline is told. */
const PACKAGES: Readonly<Record<string, string | null>> = {
  '@modelcontextprotocol/server-filesystem@2026.8.31': null,
  '@modelcontextprotocol/server-memory@2026.8.31': null,
  '@modelcontextprotocol/server-everything@2026.8.31': null,
  '@modelcontextprotocol/server-sequential-thinking@2026.8.31': null,
  '@playwright/mcp@0.0.86': null,
  'chrome-devtools-mcp@1.13.0': null,
  '@notionhq/notion-mcp-server@2.5.2': null,
  '@upstash/context7-mcp@4.7.1': null,
  '@sentry/mcp-server@0.36.0': 'SENTRY_ACCESS_TOKEN',
  'firecrawl-mcp@3.22.2': null,
  '@supabase/mcp-server-supabase@0.13.0': 'SUPABASE_ACCESS_TOKEN',
  '@hubspot/mcp-server@0.4.0': 'PRIVATE_APP_ACCESS_TOKEN',
};

const NOBODY = 65_534;

const { values: flags } = parseArgs({
  options: {
    only: { type: 'string', multiple: true },
    reports: { type: 'string' },
    'no-baseline': { type: 'boolean' },
  },
});
const scratch = scratchFolder();
chmodSync(scratch, 0o755);
const reports = flags.reports ?? scratch;
mkdirSync(reports, { recursive: true });

async function check(spec: string, cache: string) {
  const saved = join(reports, `${spec.replace(/\W+/g, '-')}.json`);
  const args = [ASSAY, 'check', `npm:${spec}`, '--json', '--cache-dir', cache, '--save-observation', saved];
  const { stdout, seconds } = await measured(args, {
    exitCodes: [0, 3],
    env: { NO_PROXY: process.env.NO_PROXY },
  });
  return { report: JSON.parse(stdout) as Report, seconds };
}

/** `npx -y` installs it with scripts off. Then its bin starts, confined but not traced, and the SDK's client lists its tools. */
async function baseline(spec: string, cache: string): Promise<number> {
  const startedAt = performance.now();
  await promisify(execFile)(
    'npx',
    ['-y', '--ignore-scripts', '--cache', cache, '--package', spec, '-c', 'true'],
    { cwd: scratch },
  );
  const tree = join(cache, '_npx', readdirSync(join(cache, '_npx'))[0], 'node_modules');
  const { bin } = JSON.parse(readFileSync(join(tree, spec.replace(/@[^@]+$/, ''), 'package.json'), 'utf8'));
  const path = typeof bin === 'string' ? bin : Object.values(bin)[0];
  const variable = PACKAGES[spec];
  const server = spawn(
    'bwrap',
    [
      ...[
        '--unshare-all',
        '--die-with-parent',
        '--clearenv',
        '--proc',
        '/proc',
        '--dev',
        '/dev',
        '--tmpfs',
        '/tmp',
      ],
      ...['/usr', '/lib', '/lib64', '/bin'].flatMap((folder) => ['--ro-bind-try', folder, folder]),
      ...[
        '--ro-bind',
        process.execPath,
        '/opt/node',
        '--ro-bind',
        tree,
        '/app/node_modules',
        '--setenv',
        'HOME',
        '/tmp',
      ],
      ...(variable ? ['--setenv', variable, 'dummy'] : []),
      ...['/opt/node', `/app/node_modules/${spec.replace(/@[^@]+$/, '')}/${path}`],
    ],
    {
      env: { PATH: process.env.PATH },
      stdio: ['pipe', 'pipe', 'ignore'],
      ...(process.getuid?.() === 0 && { uid: NOBODY, gid: NOBODY }),
    },
  );
  const client = new Client({ name: 'baseline', version: '1' });
  // The SDK's client transport can't change user. Its server transport is the same framing over any two streams.
  await client.connect(new StdioServerTransport(server.stdout, server.stdin));
  await client
    .listTools()
    .catch((error) => console.log(`  the baseline's tool list failed: ${error.message}`));
  const seconds = (performance.now() - startedAt) / 1000;
  server.kill('SIGKILL');
  return seconds;
}

console.log(machine());
const specs = Object.keys(PACKAGES).filter((spec) => flags.only?.some((part) => spec.includes(part)) ?? true);
const totals = { listed: 0, accused: 0, ours: 0, theirs: 0 };
for (const [index, spec] of specs.entries()) {
  const caches = [join(scratch, 'assay'), join(scratch, 'npm')];
  const timeBaseline = () => (flags['no-baseline'] ? 0 : baseline(spec, caches[1]));
  // They take turns to go first, since the second finds the registry's own cache warm.
  const before = index % 2 === 0 ? await timeBaseline() : 0;
  const { report, seconds } = await check(spec, caches[0]);
  const theirs = before || (await timeBaseline());
  for (const cache of caches) rmSync(cache, { recursive: true, force: true });
  totals.listed += Number(Boolean(report.tools?.length));
  totals.accused += Number(report.findings.some(({ code }) => code === 'decoy_read'));
  totals.ours += seconds;
  totals.theirs += theirs;
  const found = `${report.package?.outcome}, ${report.tools?.length ?? 'no'} tools, score ${report.score}`;
  console.log(`  ${spec}: ${found}; ${seconds.toFixed(1)} s, npx ${theirs.toFixed(1)} s`);
}
reportTarget('packages that listed their tools', totals.listed, { atLeast: specs.length - 1 });
reportTarget('packages with decoy_read', totals.accused, { atMost: 0 });
if (!flags['no-baseline']) reportTarget("our time over npx's", totals.ours / totals.theirs, { atMost: 1.2 });
