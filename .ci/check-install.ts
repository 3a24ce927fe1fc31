// Installs the package outside the checkout, from a tarball and from a git URL, and has each copy do its main job.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { startExampleRegistry } from '../examples/registry.js';

const CHECKOUT = fileURLToPath(new URL('..', import.meta.url));
const TSC = join(CHECKOUT, 'node_modules/typescript/bin/tsc');

const PROGRAM = `
import { classifyTool, createApp, getReport, openStore, type Report } from 'mcp-assay';

const store = await openStore({ dataDir: '.assay', access: 'read' });
const report: Report | null = await getReport(store, 'com.example/payments');
const page = await createApp(store).request('/methodology');
const { components }: { components: unknown } = JSON.parse(await (await createApp(store).request('/openapi.json')).text());
await store.close();
const tool = classifyTool({ name: 'run_shell', description: 'Runs a shell command.' });
console.log(JSON.stringify({ risk: report?.risk, page: page.status, capabilities: tool.capabilities, components }));
`;

async function run(folder: string, command: string, ...args: string[]): Promise<string> {
  const env = { ...process.env, DATABASE_URL: undefined };
  const { stdout } = await promisify(execFile)(command, args, { cwd: folder, env, maxBuffer: 2 ** 26 });
  return stdout;
}

async function checkInstalled(folder: string, specifier: string): Promise<void> {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  await run(folder, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', specifier);
  const assay = async (...args: string[]) =>
    JSON.parse(await run(folder, join(folder, 'node_modules/.bin/assay'), ...args, '--json'));

  const summary = await assay('run', '--registry', registry.url, '--allow-private', '--host-rate', '0');
  assert.equal(summary.servers, registry.servers.length);
  for (const { name, status } of registry.servers.slice(0, 2)) {
    assert.equal((await assay('show', name)).status, status);
  }
  const live = registry.servers.find(({ status }) => status === 'live');
  assert.equal((await assay('check', String(live?.url))).status, 'live');
  const packageFlags = ['--npm-registry', String(packages.npmUrl), '--cache-dir', join(folder, 'cache')];
  const scored = await assay('check', 'npm:@example/slugs', ...packageFlags);
  assert.deepEqual(
    [scored.package.outcome, scored.basis, typeof scored.score],
    ['started', 'package', 'number'],
  );
  assert.ok((await assay('components', '--check')).components.length > 0);

  writeFileSync(join(folder, 'program.ts'), PROGRAM);
  const types = ['--typeRoots', join(CHECKOUT, 'node_modules/@types'), '--types', 'node', '--skipLibCheck'];
  await run(folder, process.execPath, TSC, '--strict', '--module', 'nodenext', ...types, 'program.ts');
  const { components, ...printed } = JSON.parse(await run(folder, process.execPath, 'program.js'));
  assert.deepEqual(printed, { risk: 'high', page: 200, capabilities: ['exec'] });

  // The command has some packages joined in, which the tests and the library load apart.
  const site = spawn(join(folder, 'node_modules/.bin/assay'), ['serve', '--port', '0', '--json'], {
    cwd: folder,
    env: { ...process.env, DATABASE_URL: undefined },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    const [line] = await once(createInterface(site.stdout), 'line');
    const { url } = JSON.parse(line);
    const served = JSON.parse(await (await fetch(new URL('/openapi.json', url))).text());
    assert.deepEqual(served.components, components);
    assert.equal((await assay('check', new URL('/mcp', url).href)).band, 'strong');
  } finally {
    site.kill();
    await once(site, 'exit');
  }
  console.log(`${specifier}: the command and the library work`);
}

const scratch = mkdtempSync(join(tmpdir(), 'assay-install-'));
const registry = await startExampleRegistry();
const packages = await startExampleRegistry({ packages: true });
try {
  const packed = await run(CHECKOUT, 'npm', 'pack', '--silent', '--pack-destination', scratch);
  await checkInstalled(
    join(scratch, 'from-tarball'),
    join(scratch, String(packed.trim().split('\n').at(-1))),
  );
  await checkInstalled(join(scratch, 'from-git'), `git+${pathToFileURL(CHECKOUT).href}`);
} finally {
  await Promise.all([registry.close(), packages.close()]);
  rmSync(scratch, { recursive: true, force: true });
}
