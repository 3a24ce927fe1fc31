import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { removeAbandonedFolders, withInstallFolder } from '../../../../src/probes/packages/install-folder.js';
import { tempDir } from '../../../support/files.js';

it('removes the folder of a killed process, and never one in use, however old', async () => {
  const scratch = tempDir();
  vi.stubEnv('TMPDIR', scratch);
  onTestFinished(() => void vi.unstubAllEnvs());
  const abandoned = join(scratch, `assay-install-${spawnSync('true').pid}-a`);
  mkdirSync(abandoned);
  await withInstallFolder(async (inUse) => {
    for (const folder of [abandoned, inUse]) utimesSync(folder, 0, 0);
    await removeAbandonedFolders();
    expect(readdirSync(scratch)).toEqual([basename(inUse)]);
  });
  expect(readdirSync(scratch)).toEqual([]);
});
