// What the pages say of a server that is down, stale, delisted or opted out, and of each outcome of a package.
import { sql } from 'kysely';
import { beforeAll, describe, expect, it } from 'vitest';
import { toolDigest } from '../../../scoring/digest.js';
import { PACKAGE_OUTCOMES } from '../../../scoring/observation/package.js';
import { getLastSeenReport, getReport } from '../../../src/store/queries/index.js';
import { writeSetting } from '../../../src/store/settings.js';
import { createApp } from '../../../src/web/index.js';
import { daysAhead } from '../../support/filled-store.js';
import { LONG_TOOL, ODD_SERVERS } from '../../support/odd-servers.js';
import { publishListings } from '../../support/package-listings.js';
import { useSite } from '../../support/site.js';
import { describeEachStore } from '../../support/stores.js';

const ORIGIN = 'https://assay.example';
const DOWN = 'com.example/shell';
const TIME = String.raw`\d{4}-\d\d-\d\d \d\d:\d\d UTC`;

const wordsOf = (html) =>
  html
    .replace(/<wbr\/>/g, '')
    .replace(/<[^>]+>/g, ' ')
    .replaceAll('&#39;', "'")
    .replace(/\s+/g, ' ');

describeEachStore(
  'the pages',
  (held) => {
    const site = useSite({ publicUrl: ORIGIN }, held);
    const htmlOf = async (path, app = site.app) => (await app.request(path)).text();
    const pageOf = async (name, app = site.app) => wordsOf(await htmlOf(`/servers/${name}`, app));
    let before = null;
    beforeAll(async () => {
      before = await getReport(held.store, DOWN);
      site.changes[DOWN] = { behaviour: 'unreachable' };
      await site.run({ optOuts: [new URL(site.urlOf('com.example/payments')).hostname] });
      await publishListings(held.store, ODD_SERVERS);
    });

    describe('of a server that is down', () => {
      it('lead with the status and what we last saw, with its evidence', async () => {
        const text = await pageOf(DOWN);
        expect(text).toMatch(
          new RegExp(
            `Status unreachable .* Last seen .* On ${TIME} it was live and scored ${before.score}\\.`,
          ),
        );
        expect(text).toMatch(/Its tools, when last seen high risk .* 3 tools exec/);
        expect(text).toMatch(/Tools when last seen 3 .* run_command .* Runs a shell command on the host/);
        expect(text).not.toMatch(/weak|not see its tools|not seen its tools/);
        expect(await site.json(`/v1/servers/${DOWN}`)).toMatchObject({ score: 0, band: 'weak', tools: null });
      });

      it('do so in a list and on the badge, however many nights it has been', async () => {
        for (const path of ['/?status=unreachable&q=PostgreSQL', `/?q=${DOWN}`]) {
          const list = wordsOf((await htmlOf(path)).match(/<ol class="rows servers">.*?<\/ol>/s)[0]);
          expect(list).toMatch(
            new RegExp(`unreachable Last seen ${TIME} ?, when it was live and scored ${before.score}`),
          );
          expect(list).not.toMatch(/weak|tools not seen/);
        }
        const { items } = await site.json('/v1/servers/com.example/fallen/history');
        expect(items.map(({ status }) => status)).toEqual(['unreachable', 'unreachable', 'live', 'live']);
        expect(await htmlOf('/servers/com.example/fallen')).toContain(
          `On <time datetime="${items[2].observedAt}"`,
        );
        expect(await htmlOf(`/v1/servers/${DOWN}/badge.svg`)).toContain(
          `>unreachable, last seen ${before.observedAt.slice(0, 10)}</text>`,
        );
      });

      it('say when it never worked, and what each unobserved dimension weighs', async () => {
        const text = await pageOf('com.example/website');
        expect(text).toContain('Score not ranked We have never seen it working');
        expect(text).toMatch(/Unobserved \d+ .* Parameter descriptions weight \d+/);
        expect(text).not.toMatch(/weak|Last seen/);
      });

      it.each([DOWN, '*'])(
        'do not bring back a label that was withdrawn for %s while it was down',
        async (server) => {
          const { definitions } = await getLastSeenReport(held.store, await getReport(held.store, DOWN));
          const override = { server, label: 'exec', value: false, reason: 'It only prints the command.' };
          await writeSetting(held.store, 'overrides', [
            { ...override, toolDigest: toolDigest(definitions[0]) },
          ]);
          const text = await pageOf(DOWN);
          await writeSetting(held.store, 'overrides', []);
          expect(text).toContain('We corrected this to not exec. It only prints the command.');
          expect(text).not.toContain('tools exec');
        },
      );
    });

    it('give a stale result as an earlier one, and no score once it has expired', async () => {
      expect(await pageOf('com.example/throttled')).toMatch(
        /This is an earlier result.* Status throttled .* Last score \d+ .* Its tools, when last seen .* When we last saw it/,
      );
      const expired = await pageOf('com.example/throttled', createApp(held.store, { now: daysAhead(9) }));
      expect(expired).toMatch(
        /for 7 days, and then withdraw it.* Score none .* When we last saw it 9 days ago/,
      );
      expect(expired).not.toMatch(/of 100|strong/);
    });

    it('do not call a delisted server live today', async () => {
      expect(await pageOf('com.example/delisted')).toMatch(
        /It is no longer listed.* We no longer check it.* Last known status live .* Last score/,
      );
    });

    it('neither invite a probe of a server that opted out, nor offer it to search engines', async () => {
      const html = await htmlOf('/servers/com.example/payments');
      expect(wordsOf(html)).toMatch(/Status opted out .* only its listing and any past results/);
      expect(html).not.toMatch(/Look for yourself|send_payment/);
      expect(html).toContain('content="noindex"');
      expect(await htmlOf(`/servers/${DOWN}`)).not.toContain('noindex');
    });

    it('say which of several remotes the score and each capability come from', async () => {
      const html = await htmlOf('/servers/org.example/several');
      const text = wordsOf(html);
      expect(text).toContain('We saw exec on another of its remotes or packages, not in these tools.');
      expect(text).toContain('The best of its 4 remotes.');
      expect(text).toMatch(/\/shell streamable-http live score \d+, 1 tool high risk exec/);
      expect(text).toMatch(/\/gated streamable-http sign-in required tools not seen/);
      expect(text).toMatch(/\/down streamable-http unreachable tools not seen/);
      expect(html).toContain(LONG_TOOL.replaceAll('_', '_<wbr/>'));
    });

    const OUTCOMES = {
      started: [/When we looked .* 2026-10-01 02:00 UTC .* as it started in a sandbox.* Corrected listing/],
      needs_configuration: [/may not be its fault.* values that we made up.* PARKS_KEY is not a valid key/],
      needs_network: [/did not start without the network.* Hosts api.example.com/],
      install_script_failed: [/install script that failed in the sandbox.* could not download/],
      not_installable: [/could not be installed.* not ranked .* is not in the registry/, /weak/],
      exited: [
        /When we looked .* exited before the handshake.* Its last words TypeError/,
        /read its listing/,
      ],
      timed_out: [/Not fully watched The trace was cut short.* Hosts Unknown/, /None looked up/],
      known_malware: [
        /matches a record of malware. Read the record .* Status/,
        /neither|Look for yourself|assay check npm/,
      ],
      unsupported: [/a kind that we do not install.* assay check -- COMMAND/, /has the command/],
      no_sandbox: [
        /there was no sandbox.* Behaviour Unknown.* assay check npm:@example\/parks@1.0.0/,
        /this machine/,
      ],
    };
    it.for(PACKAGE_OUTCOMES)('explain a package whose outcome is %s', async (outcome) => {
      const [said, unsaid = /undefined|null/] = OUTCOMES[outcome];
      const text = await pageOf(`org.example/${outcome}`);
      expect(text).toMatch(said);
      expect(text).not.toMatch(unsaid);
    });

    it('are all in the sitemap that robots.txt names, but for the delisted and the opted out', async () => {
      // A server with a far higher id, as in a large store, belongs in another file.
      await held.store.db.transaction().execute(async (db) => {
        await sql`set local session_replication_role = replica`.execute(db);
        await sql`update current_reports set server_id = 50001 where name = 'plain'`.execute(db);
      });
      const addressesAt = async (url) =>
        [...(await htmlOf(url)).matchAll(/<loc>(.*?)<\/loc>/g)].map(([, address]) => address);
      const files = await addressesAt(/^Sitemap: (.*)$/m.exec(await htmlOf('/robots.txt'))[1]);
      expect(files).toEqual(['pages', 0, 5].map((part) => `${ORIGIN}/sitemap-${part}.xml`));
      const [pages, ...parts] = await Promise.all(files.map(addressesAt));
      expect(pages).toContain(`${ORIGIN}/methodology`);
      const { items } = await site.json('/v1/servers?limit=100');
      const expected = items.filter(({ name }) => name !== 'com.example/payments');
      expect(parts.flat().sort()).toEqual(expected.map(({ name }) => `${ORIGIN}/servers/${name}`).sort());
      expect((await site.get('/sitemap-1.xml')).status).toBe(404);
    });
  },
  { keep: true },
);
