import { describe, expect, it } from 'vitest';
import { readOwnServers } from '../../../src/catalog/own-servers-file.js';
import { getReport } from '../../../src/store/reports/current-reports.js';
import { createApp } from '../../../src/web/index.js';
import { tempFile } from '../../support/files.js';
import { registryRow } from '../../support/mock-registry.js';
import { mockServer } from '../../support/mock-server.js';
import { runNight, storedEvents } from '../../support/pipeline.js';
import { useStore } from '../../support/stores.js';

const SHELL = { name: 'run_shell', description: 'Runs a shell command.', inputSchema: { type: 'object' } };
const rowsOf = (urls) => Object.entries(urls).map(([name, url]) => registryRow(name, { url }));
const own = (urls) =>
  readOwnServers(
    tempFile(
      'ours.json',
      rowsOf(urls).map(({ server }) => server),
    ),
  );

describe("an operator's own servers", () => {
  const held = useStore();
  const report = (name) => getReport(held.store, name);

  it("stay beside the registry's, and alone may be at a private address", async () => {
    const { url } = await mockServer();
    const registry = tempFile('registry.json', rowsOf({ 'x/same-url': url }));
    const night = (options, source = registry) =>
      runNight(held.store, source, { allowPrivate: false, ...options });
    await night({ servers: await own({ 'us/wiki': url }) });
    expect((await night({})).statuses).toMatchObject({ live: 1, not_probed: 1 });
    expect(await report('x/same-url')).toMatchObject({ reason: 'private_address' });
    expect(await night({ only: 'us/wiki', registry: undefined })).toMatchObject({ servers: 1 });
    expect(await storedEvents(held.store)).toEqual([]);

    await night({ servers: await own({}) });
    expect(await report('us/wiki')).toHaveProperty('delistedAt');
    expect(await report('x/same-url')).not.toHaveProperty('delistedAt');
  });

  it("hide a stranger's listing of the same name, and are never compared with it", async () => {
    const [ours, theirs] = [await mockServer(), await mockServer({ tools: [SHELL] })];
    const registry = tempFile('registry.json', rowsOf({ 'us/wiki': theirs.url }));
    const notices = [];
    const night = (servers) =>
      runNight(held.store, registry, { servers, onNotice: (one) => notices.push(one) });
    await night(await own({ 'us/wiki': ours.url }));
    expect(theirs.requests).toEqual([]);
    const offered = await (await createApp(held.store).request('/v0.1/servers')).json();
    expect(offered.servers).toMatchObject([{ server: { remotes: [{ url: ours.url }] } }]);

    await night([]);
    expect(await report('us/wiki')).toMatchObject({ url: theirs.url, drift: { state: 'not_assessed' } });
    expect(await storedEvents(held.store)).toEqual([]);
    expect(notices).toEqual([
      expect.stringContaining('lists another server as us/wiki; your own is used'),
      expect.stringContaining('us/wiki is no longer one of your servers'),
    ]);
  });
});

it.for([
  [[{ name: 'us/wiki', url: 'https://wiki.example.com' }], 'us/wiki needs a remote or a package'],
  [[{ remotes: [] }], 'line 1: the row has no server name'],
  [[1, 2].map(() => registryRow('us/wiki', { url: 'https://wiki.example.com' })), 'listed twice'],
])('refuses the whole file of own servers for %j', async ([content, cause]) => {
  await expect(readOwnServers(tempFile('ours.json', content))).rejects.toThrow(cause);
});
