import { describe, expect, it } from 'vitest';
import { DEFAULT_PAGE_SIZE } from '../../../src/store/queries/index.js';
import { parseFeed } from '../../support/feeds.js';
import { useSite } from '../../support/site.js';

const site = useSite({ publicUrl: 'https://assay.example' });
const bodyOf = async (path) => (await site.get(path)).text();
const serversOn = (html) =>
  [...html.matchAll(/href="\/servers\/com\.example\/(\w+)#/g)].map(([, name]) => name).sort();
const linkOf = (html, text) =>
  new RegExp(`href="([^"#]*)[^"]*">${text}<`).exec(html)?.[1].replaceAll('&amp;', '&');

describe('alerts', () => {
  it.each([
    ['', ['drifting', 'escalating', 'fallen', 'hostile']],
    ['?gained=exec&alert=', ['escalating', 'hostile']],
    ['?gained=financial&gained=poisoned', ['hostile']],
    ['?alert=outage', ['fallen']],
    ['?alert=outage&gained=exec', []],
  ])('are the same on the page, in its feed and in its JSON: %s', async (query, servers) => {
    const html = await bodyOf(`/alerts${query}`);
    expect(serversOn(html)).toEqual(servers);
    const { meta, entries } = await parseFeed(await bodyOf(linkOf(html, 'Follow these alerts by Atom')));
    expect(meta['#type']).toBe('atom');
    expect(entries.map(({ link }) => link.split('/').at(-1)).sort()).toEqual(servers);
    const { items } = await site.json(linkOf(html, 'As JSON'));
    expect(items.map(({ server }) => server.split('/')[1]).sort()).toEqual(servers);
  });

  it('show a tool before and after', async () => {
    const text = (await bodyOf('/alerts?gained=exec')).replace(/<[^>]+>/g, ' ').replace(/\s+/g, ' ');
    expect(text).toContain('Before After run_command no such tool Runs a shell command');
  });

  it.each(['/alerts', '/v1/alerts', '/v1/feed.atom'])('refuse an unknown gain at %s', async (path) => {
    const response = await site.get(`${path}?gained=magic`);
    expect([response.status, await response.text()]).toEqual([400, expect.stringContaining('gained')]);
  });

  it("reach a feed reader with a stranger's markup as text", async () => {
    const { entries } = await parseFeed(await bodyOf('/v1/servers/com.example/hostile/feed.atom'));
    expect(entries).toHaveLength(1);
    expect(entries[0]['atom:content']).toEqual({
      '@': { type: 'text' },
      '#': expect.stringContaining('<img src=x onerror=alert(1)>\\u{202E}\\u{0}'),
    });
  });

  it('are paged, and the next page keeps the filter', async () => {
    const { db } = site.store;
    const { id: _id, ...row } = await db
      .selectFrom('events')
      .selectAll()
      .where('alert', '=', 'escalation')
      .executeTakeFirstOrThrow();
    await db.insertInto('events').values(Array(DEFAULT_PAGE_SIZE).fill(row)).execute();
    const first = await bodyOf('/alerts?gained=exec');
    expect(first).toContain(`${DEFAULT_PAGE_SIZE + 2} alerts`);
    expect(serversOn(first)).toHaveLength(DEFAULT_PAGE_SIZE);
    const second = await bodyOf(linkOf(first, 'Older alerts'));
    expect([serversOn(second), linkOf(second, 'Older alerts')]).toEqual([
      ['escalating', 'hostile'],
      undefined,
    ]);
  });
});
