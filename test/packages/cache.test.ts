import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { trimCache } from '../../src/packages/cache.js';
import { tempDir } from '../support/files.js';
import { filesUnder } from '../support/installing.js';

it('removes whole entries, oldest first, and spares advisories and downloads under way', async () => {
  const cacheDir = tempDir();
  const minutesOld = {
    'advisories/index': 500,
    'npm/abandoned.draft': 100,
    'oci/image/layer': 50,
    'npm/old': 40,
    'npm/under-way.draft': 30,
    'mcpb/recent': 20,
  };
  for (const [file, minutes] of Object.entries(minutesOld)) {
    mkdirSync(dirname(join(cacheDir, file)), { recursive: true });
    writeFileSync(join(cacheDir, file), Buffer.alloc(10_000));
    const time = new Date(Date.now() - minutes * 60_000);
    utimesSync(join(cacheDir, ...file.split('/').slice(0, 2)), time, time);
  }
  expect(await trimCache(cacheDir, 35_000)).toBe(30_000);
  expect(filesUnder(cacheDir)).toEqual(['advisories/index', 'mcpb/recent', 'npm/old', 'npm/under-way.draft']);
  expect(await trimCache(cacheDir, 0)).toBe(10_000);
  expect(await trimCache(join(cacheDir, 'missing'), 0)).toBe(0);
});
