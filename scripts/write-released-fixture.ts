// Saves what this release writes, for the test that every later one opens it: npx tsx scripts/write-released-fixture.ts
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { VERSION } from '../src/common/process/version.js';
import { archiveDatabase } from '../src/store/embedded/empty-database.js';
import { openStore } from '../src/store/open-store.js';
import { runCli } from '../test/support/cli.js';
import { fillStore } from '../test/support/filled-store.js';
import { startMockServer } from '../test/support/mock-server.js';
import { contentsOf } from '../test/support/released.js';

const folder = join('test/fixtures/released', VERSION);
if (existsSync(folder)) throw new Error(`${folder} is there already, and a released fixture never changes`);
mkdirSync(folder, { recursive: true });

async function assay(...args: string[]): Promise<void> {
  const { code, stderr } = await runCli(args);
  if (code !== 0) throw new Error(stderr);
}

const dataDir = mkdtempSync(join(tmpdir(), 'assay-release-'));
const store = await openStore({ dataDir });
await (await fillStore(store)).close();
const now = new Date();
writeFileSync(join(folder, 'contents.json'), JSON.stringify({ now, contents: await contentsOf(store, now) }));
await store.close();
await assay('export', join(folder, 'export.jsonl'), '--data-dir', dataDir);
archiveDatabase(dataDir, join(folder, 'store.tar.gz'));
rmSync(dataDir, { recursive: true });

const server = await startMockServer({
  instructions: 'Ask for a forecast.',
  prompts: [{ name: 'plan_trip' }],
});
await assay('lock', server.url, '--lock', join(folder, 'assay.lock.json'));
await server.close();
