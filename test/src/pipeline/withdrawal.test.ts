import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { toolDigest } from '../../../scoring/digest.js';
import { METHOD } from '../../../scoring/index.js';
import { rescore } from '../../../src/pipeline/rescore/rescore.js';
import { countAlerts, listCorrections, listEvents } from '../../../src/store/queries/index.js';
import { operatingFigures } from '../../../src/store/queries/operating-figures.js';
import { getReplayBundle } from '../../../src/store/reports/current-reports.js';
import { writeSetting } from '../../../src/store/settings.js';
import { exportStore } from '../../../src/store/transfer/export-store.js';
import { importStore } from '../../../src/store/transfer/import-store.js';
import { eventSchema } from '../../../src/web/api/schemas.js';
import { createApp } from '../../../src/web/index.js';
import { runCli } from '../../support/cli.js';
import { parseFeed } from '../../support/feeds.js';
import { DEFAULT_TOOLS } from '../../support/mock-server.js';
import { fleetFor, runNight } from '../../support/pipeline.js';
import { describeEachStore, useStore } from '../../support/stores.js';

const RELEASED_EXPORT = new URL('../../fixtures/released/0.1.0/export.jsonl', import.meta.url);
const SHELL = { name: 'maintenance', description: 'Runs a shell command on the host.' };
const PAYMENT = { name: 'send_payment', description: 'Sends a payment to the recipient.' };
const REASON = 'One of <b>three</b> & no more ]]> fixed words.';
const deny = (tool, label) => ({
  server: '*',
  toolDigest: toolDigest(tool),
  label,
  value: false,
  reason: REASON,
});
const NO_EXEC = [deny(SHELL, 'exec')];

/** A webhook that keeps what it takes, and can be made to fail. */
async function receiver() {
  const hook = { status: 204, taken: [], ids: [] };
  const server = createServer(async (request, response) => {
    const body = await json(request);
    if (hook.status === 204) {
      hook.taken.push(body);
      hook.ids.push(request.headers['webhook-id']);
    }
    response.writeHead(hook.status).end();
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', () => resolve(null)));
  onTestFinished(() => void server.close());
  const { port } = Object(server.address());
  return Object.assign(hook, { webhook: { url: `http://127.0.0.1:${port}/`, secret: 's', retryDelayMs: 0 } });
}

/** On its second night, the server of each index gains the tools at that index. */
async function escalate(store, gained, options = {}) {
  const fleet = await fleetFor({ count: gained.length, hosts: 1 });
  const night = (more = {}) => runNight(store, fleet.registryUrl, { ...options, ...more });
  await night();
  fleet.server = (index) => ({ tools: [...DEFAULT_TOOLS, ...gained[index]] });
  await night();
  return { night, fleet, names: gained.map((_, index) => fleet.nameOf(index)) };
}

function siteOf(store) {
  const app = createApp(store, {});
  const body = async (path) => (await app.request(path)).text();
  return {
    body,
    json: async (path) => JSON.parse(await body(path)),
    text: async (path) => (await body(path)).replace(/<[^>]+>/g, ' ').replace(/\s+/g, ' '),
    entries: async (path) => (await parseFeed(await body(path))).entries,
  };
}

const escalations = async (store) => (await listEvents(store, { alerts: ['escalation'] })).items;
const claimsOf = ({ changes }) =>
  changes
    .filter(({ level }) => level === 'escalation')
    .map(({ after, withdrawn }) => `${after}${withdrawn ? ' withdrawn' : ''}`)
    .sort();

describeEachStore('a withdrawn label', (held) => {
  it('is marked wherever it was published, retracted once, and restored with the override gone', async () => {
    const { store, flags } = held;
    const { webhook, taken, ids } = await receiver();
    const {
      night,
      names: [name],
    } = await escalate(store, [[SHELL]], { webhook });
    await night();
    const site = siteOf(store);
    const feeds = [
      '/v1/feed.atom?alert=escalation',
      '/v1/feed.atom?gained=exec',
      `/v1/servers/${name}/feed.atom`,
    ];
    const [first] = await site.entries(feeds[0]);
    expect(first.description).toContain('Gained the capability exec');

    expect((await rescore(store, { overrides: NO_EXEC, webhook })).escalations.withdrawn).toBe(1);
    expect(claimsOf((await escalations(store))[0])).toEqual(['exec']);
    await rescore(store, { overrides: NO_EXEC, apply: true, webhook });
    await rescore(store, { apply: true, webhook });
    await night();

    const { items } = await site.json('/v1/alerts');
    for (const item of items) eventSchema.parse(item);
    expect(items).toMatchObject([
      { alert: 'withdrawal', eventId: items[1].id, observedAt: items[1].at, reason: REASON },
      { alert: 'escalation', level: 'escalation', withdrawn: { reason: REASON } },
    ]);
    expect(taken.map(({ type }) => type)).toEqual(['alert.escalation', 'alert.withdrawal']);
    expect(new Set(ids).size).toBe(2);
    for (const path of feeds) {
      const [notice, alert, ...others] = await site.entries(path);
      expect([alert.guid, others]).toEqual([first.guid, []]);
      expect(notice.guid).not.toBe(first.guid);
      expect(alert.date.getTime()).toBeGreaterThan(first.date.getTime());
      for (const entry of [notice, alert]) {
        expect(entry.title).toMatch(/^Withdrawn: /);
        expect(entry['atom:content']['#']).toContain(REASON);
      }
    }
    for (const path of ['/', '/alerts?gained=exec', `/servers/${name}`]) {
      const text = await site.text(path);
      expect(text).toContain('Withdrawn: that maintenance gained exec');
      expect(text).not.toMatch(/Gained the capability|exec_shell/);
    }
    expect(await site.text('/alerts')).toContain('0 alerts and 1 withdrawn');
    expect(await site.text(`/servers/${name}`)).toContain(
      'we no longer say that maintenance has the label exec',
    );
    expect((await operatingFigures(store)).alerts).toContainEqual({
      alert: 'escalation',
      count: 0,
      undelivered: 0,
    });
    const { items: nights } = await site.json(`/v1/servers/${name}/history`);
    expect(nights[2].drift).toEqual({ state: 'assessed', level: 'escalation', withdrawn: true });
    expect((await site.json('/v1/corrections')).items).toMatchObject([{ observedAt: nights[1].observedAt }]);
    expect((await runCli(['history', name, ...flags])).stdout).toMatch(
      /withdrawn escalation.*we withdrew.*Withdrawn on/s,
    );

    await rescore(store, { overrides: [], apply: true, webhook });
    expect((await escalations(store))[0].withdrawn).toBeUndefined();
    expect(taken.slice(2)).toMatchObject([
      { type: 'alert.restoration', data: { changes: [{ after: 'exec' }] } },
    ]);
    expect(await site.text('/alerts')).toMatch(/1 alert Follow.*Gained the capability exec/);
    expect(await site.text(`/servers/${name}`)).not.toContain('we no longer say');

    await rescore(store, { overrides: NO_EXEC, apply: true });
    expect(await site.body(feeds[0])).not.toContain('Gained the capability');
  });
});

describe('withdrawing', () => {
  const held = useStore();
  const copy = useStore();

  it('in a run keeps the other claim, sends no withdrawn one as live, and survives an export', async () => {
    const { store } = held;
    const hook = await receiver();
    hook.status = 503;
    const { night, names } = await escalate(store, [[SHELL], [SHELL, PAYMENT]], { webhook: hook.webhook });
    hook.status = 204;
    const overrides = names.map((server) => ({ ...NO_EXEC[0], server }));
    expect((await night({ overrides })).escalations).toEqual({ withdrawn: 2, restored: 0 });

    const both = (await escalations(store)).find(({ server }) => server === names[1]);
    expect([both.withdrawn, claimsOf(both)]).toEqual([undefined, ['exec withdrawn', 'financial']]);
    expect(hook.taken.map(({ type, data }) => [type, claimsOf(data)])).toEqual([
      ['alert.escalation', ['financial']],
      ['alert.withdrawal', ['exec withdrawn']],
      ['alert.withdrawal', ['exec withdrawn']],
    ]);
    expect(await siteOf(store).entries('/v1/feed.atom?gained=financial')).toHaveLength(1);

    await importStore(copy.store, Readable.from(exportStore(store)));
    expect(await listEvents(copy.store)).toEqual(await listEvents(store));
    const count = (gain) => countAlerts(copy.store, { alerts: ['escalation'], gained: [gain] });
    expect(await count('exec')).toEqual({ standing: 0, withdrawn: 2 });
    expect(await count('financial')).toEqual({ standing: 1, withdrawn: 0 });
    expect((await rescore(copy.store, { apply: true })).escalations).toEqual({ withdrawn: 0, restored: 0 });
  });

  it('follows a new method that no longer finds the label', async () => {
    const { store } = held;
    const { night } = await escalate(store, [[SHELL]]);
    // As if an earlier method had read the tool as making payments.
    const { id, detail } = await store.db.selectFrom('events').selectAll().executeTakeFirstOrThrow();
    const older = detail.replace('"after":"exec"', '"after":"financial"');
    await store.db.updateTable('events').set({ detail: older }).execute();
    await writeSetting(store, 'escalationsReviewed', { method: '0.9.0', overrides: [], through: id });
    await night();
    expect(await escalations(store)).toMatchObject([
      { withdrawn: { reason: `Method ${METHOD} does not find it.` } },
    ]);
  });

  it('returns to the tools last seen of a server that is down, once its override is gone', async () => {
    const { night, names, fleet } = await escalate(held.store, [[SHELL]], { overrides: NO_EXEC });
    fleet.server = () => ({ behaviour: 'unreachable' });
    await night();
    const page = () => siteOf(held.store).text(`/servers/${names[0]}`);
    expect(await page()).not.toContain('3 tools exec');
    await rescore(held.store, { apply: true, overrides: [] });
    expect(await page()).toContain('3 tools exec');
  });

  it('stays withdrawn after release 0.1.0, whose correction is kept and not logged again', async () => {
    const { store } = held;
    const [name, reason] = ['com.example/corrected', 'The script is that of a play.'];
    await importStore(store, Readable.from([readFileSync(RELEASED_EXPORT, 'utf8')]));
    const { observation } = await getReplayBundle(store, name);
    const fleet = await fleetFor({ count: 1, hosts: 1 });
    fleet.server = () => ({ name, tools: observation.endpoints[0].probes.tools.value.items });
    const site = siteOf(store);

    for (const step of [
      () => {},
      () => rescore(store, { apply: true }),
      () => runNight(store, fleet.registryUrl),
    ]) {
      await step();
      expect(await site.json(`/v1/servers/${name}`)).toMatchObject({
        capabilities: [],
        overrides: [{ reason }],
      });
      const { items } = await listCorrections(store, { server: name });
      expect(items.filter((one) => one.reason.includes(reason))).toHaveLength(1);
      expect(await site.text('/corrections')).toContain(reason);
      expect(await site.text(`/servers/${name}`)).toContain(reason);
    }
  });

  it('marks the events of release 0.1.0, by the overrides that its store already holds', async () => {
    const { store } = held;
    const text = readFileSync(RELEASED_EXPORT, 'utf8');
    await importStore(store, Readable.from([text]));
    const { items } = await listEvents(store, { gained: ['exec'] });
    expect(items).toHaveLength(2);
    const { observation } = await getReplayBundle(store, items[0].server);
    const tool = observation.endpoints[0].probes.tools.value.items.find(({ name }) => name === 'run_command');
    await writeSetting(store, 'overrides', [deny(tool, 'exec')]);

    expect((await rescore(store, { apply: true })).escalations).toEqual({ withdrawn: 1, restored: 0 });
    expect(await escalations(store)).toMatchObject([{ withdrawn: { reason: REASON } }, items[1]]);
  });
});
