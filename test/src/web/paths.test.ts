import { expect, it } from 'vitest';
import { runPipeline } from '../../../src/pipeline/run-pipeline.js';
import { createApp } from '../../../src/web/index.js';
import { serverApiPath, serverPagePath } from '../../../src/web/paths.js';
import { tempFile } from '../../support/files.js';
import { registryRow } from '../../support/mock-registry.js';
import { useStore } from '../../support/stores.js';

const NAMES = ['.', '..', '...', '@.', '@..', '%2e%2e', '../..', 'a/..', './a', 'a/../b', '..\\..'];
const held = useStore();

it('reaches the page, report, feed and badge of a server whose name a URL would resolve', async () => {
  const registry = tempFile('rows.jsonl', NAMES.map((name) => JSON.stringify(registryRow(name))).join('\n'));
  await runPipeline(held.store, { registry, probe: false, env: {} });
  const app = createApp(held.store);
  // Resolved as a browser resolves a link.
  const get = async (path) => {
    const response = await app.request(new URL(path, 'http://localhost').href);
    expect([path, response.status]).toEqual([path, 200]);
    return response.text();
  };
  const home = await get('/');
  for (const name of NAMES) {
    expect(home).toContain(`href="${serverPagePath(name)}"`);
    expect(await get(serverPagePath(name))).toContain(`<h1><bdi>${name}</bdi></h1>`);
    expect(JSON.parse(await get(serverApiPath(name))).name).toBe(name);
    expect(await get(serverApiPath(name, 'feed.atom'))).toContain(`${serverPagePath(name)}"`);
    expect(await get(serverApiPath(name, 'badge.svg'))).toContain('<svg');
  }
});
