import { describe, expect, it } from 'vitest';
import { STATUSES } from '../../../../scoring/report.js';
import {
  ALERTS,
  CursorError,
  getHistory,
  getReport,
  getReportJson,
  getStats,
  getSummary,
  getToolDefinitions,
  listCorrections,
  listEvents,
  listRegistryRows,
  lookUpServers,
  SORTS,
  searchServers,
} from '../../../../src/store/queries/index.js';
import { daysAhead, SITE_NAMES } from '../../../support/filled-store.js';
import { DEFAULT_TOOLS } from '../../../support/mock-mcp.js';
import { useSite } from '../../../support/site.js';
import { describeEachStore } from '../../../support/stores.js';

const full = (name) => `com.example/${name}`;
const short = (name) => name.replace('com.example/', '');
const NEXT_WEEK = daysAhead(8)();

async function allPages(readPage) {
  const items = [];
  for (let cursor = ''; cursor !== null; ) {
    const page = await readPage(cursor);
    items.push(...page.items);
    cursor = page.nextCursor;
  }
  return items;
}

// Both stores are filled once, so the tests that add a night come last.
describeEachStore(
  'queries',
  (held) => {
    const site = useSite({}, held);
    const search = async (request, now = undefined) =>
      (await searchServers(site.store, { limit: 100, ...request }, now)).items;
    const found = async (request, now = undefined) =>
      (await search(request, now)).map(({ name }) => short(name)).sort();

    describe('getReportJson', () => {
      it('gives the JSON of each report, stale, expired or delisted, when all are asked for at once', async () => {
        const names = ['com.example/unknown', 'odd "\\,{} \0', ...SITE_NAMES, 'plain'];
        for (const now of [new Date(), NEXT_WEEK]) {
          const texts = await Promise.all(names.map((name) => getReportJson(site.store, name, now)));
          expect(texts.map((text) => JSON.parse(text)?.name)).toEqual([
            undefined,
            undefined,
            ...names.slice(2),
          ]);
          for (const [index, name] of names.entries()) {
            const report = await getReport(site.store, name, now);
            expect(texts[index]).toBe(report && JSON.stringify(report));
          }
        }
      });
    });

    describe('searchServers', () => {
      it('lists every server but the delisted one', async () => {
        expect(await found({})).toEqual(
          SITE_NAMES.map(short)
            .filter((name) => name !== 'delisted')
            .sort(),
        );
      });

      it('ranks the live servers, best first, ahead of a gated one', async () => {
        const servers = await search({});
        const live = servers.filter(({ status }) => status === 'live');
        expect(servers.slice(0, live.length)).toEqual(live);
        expect(live.map(({ score }) => score)).toEqual(live.map(({ score }) => score).sort((a, b) => b - a));
        expect(live.at(-1).name).toBe(full('hostile'));
      });

      it('sorts by name, by tools and by the latest listing', async () => {
        expect((await search({ sort: 'name' })).map(({ name }) => name)).toEqual(
          SITE_NAMES.filter((name) => name !== full('delisted')).sort(),
        );
        const counts = (await search({ sort: 'tools' })).map(({ toolCount }) => toolCount);
        expect([...new Set(counts)]).toEqual([3, 2, 1, 0, null]);
        expect((await search({ sort: 'updated' }))[0].name).toBe(full('weather'));
      });

      it.each(SORTS)('pages by %s with no gap or repeat', async (sort) => {
        for (const now of [new Date(), NEXT_WEEK]) {
          const paged = await allPages((cursor) =>
            searchServers(site.store, { sort, limit: 3, cursor }, now),
          );
          expect(paged).toEqual(await search({ sort }, now));
        }
      });

      it("refuses a made-up cursor, and another sort's", async () => {
        const { nextCursor } = await searchServers(site.store, { limit: 1 });
        const outOfRange = Buffer.from('["score",1e12,"a"]').toString('base64url');
        for (const request of [
          { cursor: 'abc' },
          { cursor: outOfRange },
          { cursor: nextCursor, sort: 'name' },
        ]) {
          await expect(searchServers(site.store, request)).rejects.toThrow(CursorError);
        }
      });

      it.each([
        ['FORECAST Zürich', ['weather']],
        ['forecast payment', []],
        ['payments', ['payments']],
        ['postgres', ['shell']],
        ['zurich', ['weather']],
        ['東京', ['weather']],
        ['scalat', ['escalating']],
        ['com.example/half-seen', ['half-seen']],
        ['io.github.someone/package', ['io.github.someone/package']],
        ['github', []],
        ['delisted', []],
        ['%', []],
        ["' | !:* \0", []],
      ])('finds by the words %j', async (q, names) => expect(await found({ q })).toEqual(names));

      it.each([
        [{ status: ['auth_required', 'empty'] }, ['empty', 'gated']],
        [{ risk: ['high'] }, ['escalating', 'hostile', 'payments', 'shell']],
        [{ band: ['weak'], status: ['live'] }, ['hostile']],
        [{ capability: ['exec'] }, ['escalating', 'hostile', 'shell']],
        [{ capability: ['exec', 'financial'] }, []],
        [{ capability: ['exec'], minScore: 50 }, ['escalating', 'shell']],
        [{ capability: ['exec'], q: 'queries' }, ['shell']],
        [{ finding: ['server_card_schema_drifted'] }, ['drifting']],
      ])('filters by %j', async (filter, names) => expect(await found(filter)).toEqual(names));

      it.each(STATUSES)('finds each %s server among the ranks of its status', async (status) => {
        const all = await search({});
        expect(await search({ status: [status] })).toEqual(all.filter((server) => server.status === status));
      });

      it('takes the least score as inclusive', async () => {
        const { score } = await getSummary(site.store, full('shell'));
        expect(await found({ minScore: score })).toContain('shell');
        expect(await found({ minScore: score + 0.5 })).not.toContain('shell');
      });

      it("counts a gated server's score only when such servers are asked for", async () => {
        expect(await found({ minScore: 1 })).not.toContain('gated');
        expect(await found({ minScore: 1, status: ['auth_required'] })).toEqual(['gated']);
      });

      it('says that a server lacks a capability only if all its tools were seen, and lately', async () => {
        expect(await found({ lacks: ['exec', 'financial'] })).toEqual([
          'corrected',
          'drifting',
          'empty',
          'plain',
          'throttled',
          'x/history',
        ]);
        expect(await found({ lacks: ['exec'] }, NEXT_WEEK)).toEqual([]);
      });

      it('lets a stale score pass a filter for seven days and no longer', async () => {
        for (const filter of [{ minScore: 0 }, { band: ['strong'] }]) {
          expect(await found(filter, daysAhead(6)())).toContain('throttled');
          expect(await found(filter, NEXT_WEEK)).not.toContain('throttled');
          expect(await found(filter, NEXT_WEEK)).toContain('weather');
        }
      });
    });

    describe('lookUpServers', () => {
      it('answers a batch in its order, by any spelling', async () => {
        const results = await lookUpServers(site.store, [
          { by: 'package', value: 'some-package==1.0' },
          { by: 'url', value: `${site.urlOf(full('shell')).replace('http', 'HTTP')}/#top` },
          { by: 'name', value: 'nobody\0\ud800' },
          { by: 'url', value: site.urlOf(full('gated')) },
          { by: 'name', value: full('weather') },
          { by: 'package', value: '@Example/weather@latest' },
        ]);
        expect(results.map(({ servers }) => servers.map(({ name }) => short(name)))).toEqual([
          ['io.github.someone/package'],
          ['shell'],
          [],
          ['half-seen', 'gated'],
          ['weather'],
          ['weather'],
        ]);
      });

      it('finds a delisted server, and says that it is one', async () => {
        const [{ servers }] = await lookUpServers(site.store, [
          { by: 'url', value: site.urlOf(full('delisted')) },
        ]);
        expect(servers).toMatchObject([{ name: full('delisted'), delistedAt: expect.any(String) }]);
        expect((await getReport(site.store, full('delisted'))).delistedAt).toBe(servers[0].delistedAt);
      });
    });

    describe('the past', () => {
      it('marks the nights that were set aside or had nothing to compare with', async () => {
        const history = await allPages((cursor) =>
          getHistory(site.store, full('throttled'), { limit: 2, cursor }),
        );
        expect(history).toMatchObject([
          {
            runId: 3,
            status: 'throttled',
            setAside: 'throttled',
            score: null,
            drift: { state: 'not_assessed' },
          },
          {
            runId: 2,
            status: 'live',
            setAside: null,
            toolCount: 2,
            drift: { state: 'assessed', level: 'none' },
          },
          { runId: 1, status: 'live', drift: { state: 'not_assessed', reason: expect.any(String) } },
        ]);
      });

      it('lists the alerts, newest first', async () => {
        const alerts = await allPages((cursor) =>
          listEvents(site.store, { alerts: ALERTS, limit: 3, cursor }),
        );
        expect(alerts.map(({ server, alert }) => `${short(server)} ${alert}`).sort()).toEqual([
          'drifting card_drift',
          'escalating escalation',
          'fallen outage',
          'hostile escalation',
        ]);
        expect(alerts.map(({ id }) => id)).toEqual(alerts.map(({ id }) => id).sort((a, b) => b - a));
        expect((await listEvents(site.store, { alerts: ['outage'] })).items).toMatchObject([
          { before: 'live', after: 'unreachable' },
        ]);
      });

      it("keeps a delisted server's events out of the overall list alone", async () => {
        expect((await listEvents(site.store, { server: full('delisted') })).items).toMatchObject([
          { kind: 'delisted' },
        ]);
        expect((await listEvents(site.store)).items.map(({ server }) => server)).not.toContain(
          full('delisted'),
        );
      });

      it('lists corrections, overall and by server', async () => {
        const { items } = await listCorrections(site.store);
        expect(items).toMatchObject([
          { server: full('corrected'), labels: [{ label: 'exec', change: 'lost' }] },
        ]);
        expect((await listCorrections(site.store, { server: full('corrected') })).items).toEqual(items);
        expect((await listCorrections(site.store, { server: full('weather') })).items).toEqual([]);
      });

      it("gives the definitions behind a report's tools, a stale one's too", async () => {
        const definitionsOf = async (name) =>
          getToolDefinitions(site.store, await getReport(site.store, full(name)));
        expect(await definitionsOf('half-seen')).toEqual(DEFAULT_TOOLS);
        expect(await definitionsOf('throttled')).toEqual(DEFAULT_TOOLS);
        expect(await definitionsOf('gated')).toBeNull();
      });
    });

    describe('getStats', () => {
      it('counts the listed servers', async () => {
        const strong = await found({ status: ['live'], band: ['strong'] });
        const stats = await getStats(site.store);
        expect(stats).toMatchObject({
          servers: 16,
          stale: 1,
          funnel: {
            discovered: 16,
            hasRemote: 15,
            probed: 15,
            answersMcp: 12,
            toolsListed: 10,
            strong: strong.length,
          },
          statuses: {
            live: 10,
            empty: 1,
            auth_required: 1,
            throttled: 1,
            not_mcp: 1,
            unreachable: 1,
            not_probed: 1,
          },
          notProbed: { package_only: 1 },
          risks: { high: 4 },
          capabilities: { exec: 3, financial: 1 },
          findings: { server_card_schema_drifted: 1 },
          lastRun: { id: 3, state: 'published', secondTries: { tried: 1, overturned: 0 } },
        });
        expect(stats.scores.reduce((sum, count) => sum + count)).toBe(10);
        expect((await getStats(site.store, NEXT_WEEK)).bands.strong).toBe(stats.bands.strong - 1);
      });
    });

    describe('after further runs', () => {
      const changedSince = async (updatedSince) => {
        const request = { limit: 100, updatedSince, includeWithdrawn: true };
        const { items } = await listRegistryRows(site.store, { filter: {}, since: new Date() }, request);
        return items.map(({ summary }) => short(summary.name));
      };

      it('keeps the stats until a run is published, and tells which servers it changed', async () => {
        const [before, at] = [await getStats(site.store), new Date()];
        expect(await getStats(site.store)).toBe(before);
        site.changes[full('payments')] = { behaviour: 'gated' };
        await site.run({ only: full('payments') });
        await site.run({ only: 'io.github.someone/package' });
        expect((await getStats(site.store)).statuses.auth_required).toBe(2);
        expect(await changedSince(at)).toEqual(['payments']);
      });

      it('shows the latest revision of a report, and nothing of an unpublished run', async () => {
        const { db } = site.store;
        const { server_id } = await db
          .selectFrom('current_reports')
          .select('server_id')
          .where('name', '=', 'plain')
          .executeTakeFirst();
        const first = await db
          .selectFrom('reports')
          .selectAll()
          .where('server_id', '=', server_id)
          .where('run_id', '=', 1)
          .executeTakeFirst();
        await db
          .insertInto('reports')
          .values({ ...first, revision: 1, method: 'next' })
          .execute();
        await db.updateTable('runs').set({ state: 'running' }).where('id', '=', 2).execute();
        expect((await getHistory(site.store, 'plain')).items).toMatchObject([
          { runId: 3, revision: 0 },
          { runId: 1, revision: 1, method: 'next' },
        ]);
      });

      it('ranks an expired score after every standing one, before any run withdraws it', async () => {
        await site.store.db
          .updateTable('current_reports')
          .set({ stale: true })
          .where('name', '=', full('weather'))
          .execute();
        const request = { status: ['live'], limit: 4 };
        const ranked = await allPages((cursor) =>
          searchServers(site.store, { ...request, cursor }, NEXT_WEEK),
        );
        expect(ranked.at(-1)).toMatchObject({ name: full('weather'), score: null, band: null, stale: true });
        expect(ranked).toHaveLength(9);
      });
    });
  },
  { keep: true },
);
