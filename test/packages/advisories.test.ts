import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { InputError, UnobservableError } from '../../src/common/errors.js';
import { openAdvisories } from '../../src/packages/advisories/index.js';
import { matchEntries } from '../../src/packages/advisories/match-entries.js';
import { entriesOf, osvRecordSchema } from '../../src/packages/advisories/osv-record.js';
import { tempDir, tempFile } from '../support/files.js';
import { listenOnLoopback } from '../support/mock-server.js';
import { zipOf } from '../support/zip.js';

const range = (...events) => ({ ranges: [{ type: 'ECOSYSTEM', events }] });
const EVERY = range({ introduced: '0' });
const record = (id, affected = EVERY, more = {}) => ({
  id,
  summary: `About ${id}`,
  affected: [{ package: { ecosystem: 'npm', name: 'left' }, ...affected }],
  ...more,
});
const LEFT = [{ name: 'left', version: '1.0.0' }];

function matched(records, version = '1.0.0', ecosystem = 'npm') {
  const entries = records.flatMap((one) => entriesOf(osvRecordSchema.parse(one))).map(({ entry }) => entry);
  return matchEntries(ecosystem, { name: 'left', version }, entries);
}

async function opened(source, settings = {}) {
  const notices = [];
  const onNotice = (notice) => notices.push(notice);
  const database = await openAdvisories(source, { cacheDir: tempDir(), env: {}, onNotice, ...settings });
  const ids = async (ecosystem = 'npm', tree = LEFT) =>
    (await database.match(ecosystem, tree))?.map(({ id }) => id) ?? null;
  return { ids, notices };
}

describe('which versions a record affects', () => {
  const lastKnown = (text) => ({ ...EVERY, database_specific: { last_known_affected_version_range: text } });
  it.each([
    ['npm', EVERY, '0.0.0-a 99.0.0', ''],
    ['npm', { versions: ['1.0.1', 'odd'] }, '1.0.1', '1.0.0 1.0.10'],
    ['npm', range({ introduced: '1.2' }, { fixed: '1.10.0' }), '1.2.0 1.9.0 1.10.0-rc.1', '1.2.0-a 1.10.0'],
    ['npm', range({ introduced: '1.0.0' }, { last_affected: '1.0.0' }), '1.0.0', '0.9.0 1.0.1'],
    [
      'npm',
      range({ fixed: '3.1.0' }, { introduced: '3.0.0' }, { fixed: '2.0.0' }, { introduced: '0' }),
      '1.0.0 3.0.5',
      '2.0.0 2.5.0 3.1.0',
    ],
    ['npm', range({ introduced: '0' }, { fixed: '0.0.0-b' }), '0.0.0-a', '0.0.0-b 1.0.0'],
    ['npm', range({ introduced: '0' }, { limit: '2.0.0' }), '1.9.9', '2.0.0'],
    ['npm', range({ introduced: '0' }, { limit: '*' }), '9.0.0', ''],
    ['npm', lastKnown('<= 1.5.0'), '1.5.0', '1.5.1'],
    ['npm', lastKnown('< 1.5.0'), '1.4.9', '1.5.0'],
    [
      'PyPI',
      range({ introduced: '1.0' }, { fixed: '2.0' }),
      '1.0.post1 2.0rc1 2.0.dev3',
      '1.0a1 2.0.0 1!1.5',
    ],
    ['PyPI', { versions: ['1.0'] }, '1.0.0', '1.0.post1'],
  ])('%s %j', (ecosystem, affected, inside, outside) => {
    const versions = `${inside} ${outside}`.trim().split(' ');
    const isHit = (version) => matched([record('A', affected)], version, ecosystem).advisories.length > 0;
    expect(versions.filter(isHit)).toEqual(inside.split(' '));
  });

  it('ignores a withdrawn record', () => {
    expect(matched([record('MAL-1', EVERY, { withdrawn: '2025-01-01T00:00:00Z' })]).advisories).toEqual([]);
  });

  it('names the next fix of the range that matched', () => {
    const events = [{ introduced: '0' }, { fixed: '0.5.0' }, { introduced: '0.9.0' }, { fixed: '1.0.4' }];
    expect(matched([record('A', range(...events))]).advisories[0].fixedIn).toBe('1.0.4');
  });
});

describe('what a match says', () => {
  const vector = (score) => ({ severity: [{ type: 'CVSS_V3', score }] });
  it.each([
    [{ database_specific: { severity: 'MEDIUM' }, ...vector('AV:N/AC:L/Au:N/C:C/I:C/A:C') }, 'moderate'],
    [vector('CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H'), 'critical'],
    [vector('CVSS:3.0/AV:N/AC:H/PR:N/UI:N/S:U/C:N/I:N/A:L'), 'low'],
    [vector('CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:N/VA:N/SC:N/SI:N/SA:N'), 'high'],
    [vector('CVSS:3.1/AV:N'), 'unknown'],
    [vector('CVSS:4.0/AV:N'), 'unknown'],
    [vector('CVSS:3.1/AV:?/ZZ'), 'unknown'],
    [{}, 'unknown'],
  ])('severity of %j', (more, severity) => {
    expect(matched([record('A', EVERY, more)]).advisories[0].severity).toBe(severity);
  });

  it.each([
    ['MAL-2025-1', {}, 'malware'],
    ['PYSEC-1', { aliases: ['MAL-2025-1'] }, 'malware'],
    ['GHSA-a', { database_specific: { cwe_ids: ['CWE-506'] } }, 'malware'],
    ['GHSA-b', { summary: 'Malware in left' }, 'malware'],
    ['GHSA-c', { summary: 'Malware in uploads is not scanned by left' }, 'vulnerability'],
  ])('kind of %s', (id, more, kind) => {
    expect(matched([record(id, EVERY, more)]).advisories[0].kind).toBe(kind);
  });

  it('reports aliases once, by the gravest', () => {
    const { advisories } = matched([
      record('PYSEC-1', EVERY, { aliases: ['CVE-1'] }),
      record('OTHER-1'),
      record('GHSA-z', EVERY, { aliases: ['CVE-1'], database_specific: { severity: 'HIGH' } }),
    ]);
    expect(advisories.map(({ id }) => id).sort()).toEqual(['GHSA-z', 'OTHER-1']);
  });
});

describe('a source on disk', () => {
  const [one, two] = [record('GHSA-1'), record('MAL-2')].map((value) => JSON.stringify(value));
  const folderOf = (files) => {
    const folder = tempDir();
    mkdirSync(join(folder, 'npm'));
    for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
    return folder;
  };

  it.each([
    ['a list', () => tempFile('a.json', `[${one},${two}]`)],
    ['JSON lines', () => tempFile('a.jsonl', `${one}\r\n${two}\r\n`)],
    ["a reply of OSV's API", () => tempFile('a.json', `{"vulns":[${one},${two}]}`)],
    ['a zip', async () => tempFile('a.zip', await zipOf({ '1.json': one, '2.json': two, '._2.json': '?' }))],
    ['a folder', async () => folderOf({ '1.json': one, 'npm/all.zip': await zipOf({ '2.json': two }) })],
  ])('reads %s, malware first', async (_form, make) => {
    const { ids, notices } = await opened(await make());
    expect(await ids('npm', [...LEFT, ...LEFT, { name: 'right', version: '1.0.0' }])).toEqual([
      'MAL-2',
      'GHSA-1',
    ]);
    expect(notices).toEqual([]);
  });

  it('tells "none found" from "not checked"', async () => {
    const { ids } = await opened(tempFile('a.json', one));
    expect(await ids('npm', [{ name: 'Left', version: '1.0.0' }])).toEqual([]);
    expect([await ids('PyPI'), await ids(null)]).toEqual([null, null]);
    const empty = await opened(tempFile('a.json', '[]'));
    expect([await empty.ids(), empty.notices]).toEqual([null, [expect.stringContaining('no OSV record')]]);
  });

  it('normalises PyPI names', async () => {
    const affected = { ...EVERY, package: { ecosystem: 'PyPI', name: 'Left_Pad' } };
    const { ids } = await opened(tempFile('a.json', record('A', affected)));
    expect(await ids('PyPI', [{ name: 'left.pad', version: '1' }])).toEqual(['A']);
  });

  it.each([
    ['a.json', `${one}\n{"id":"B","afected":[]}`, /line 2: affected: is missing/],
    ['a.json', JSON.stringify(record('A', range({ fixed: '1' }))), /needs an introduced event/],
    ['a.json', one.slice(0, -5), /a\.json, line 1/],
    ['a.zip', one, /cannot read .*a\.zip as a zip/],
  ])('refuses a broken %s', async (name, content, message) => {
    const error = await opened(tempFile(name, content)).catch((error) => error);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });

  it('refuses a missing path, and a folder of other JSON', async () => {
    await expect(opened(join(tempDir(), 'none'))).rejects.toThrow('no such file or folder');
    await expect(opened(folderOf({ 'package.json': '{}' }))).rejects.toThrow('no readable OSV record');
  });

  it('counts the bad entries of a zip, also when the index is cached', async () => {
    const zip = await zipOf({ '1.json': one, '2.json': two, '3.json': '{' }, { compress: false });
    zip.write('MAL-7', zip.indexOf('MAL-2'));
    const [path, cacheDir] = [tempFile('a.zip', zip), tempDir()];
    for (const _ of ['built', 'cached']) {
      const { ids, notices } = await opened(path, { cacheDir });
      expect(await ids()).toEqual(['GHSA-1']);
      expect(notices).toEqual([expect.stringMatching(/skipped 2 unreadable records.*2\.json: its checksum/)]);
    }
  });

  it('gives notice of a record whose versions it cannot compare', async () => {
    const { ids, notices } = await opened(tempFile('a.json', record('A', range({ introduced: 'soon' }))));
    expect([await ids(), notices]).toEqual([[], [expect.stringContaining('A was skipped')]]);
  });

  it('follows a changed file, and survives a cache that is partly cleared', async () => {
    const [path, cacheDir] = [tempFile('a.json', one), tempDir()];
    await opened(path, { cacheDir });
    writeFileSync(path, two);
    const { ids } = await opened(path, { cacheDir });
    expect(await ids()).toEqual(['MAL-2']);
    const shard = readdirSync(cacheDir, { recursive: true }).find((name) => /\/\d{1,3}$/.test(name));
    rmSync(join(cacheDir, shard));
    expect(await ids()).toEqual(['MAL-2']);
  });
});

describe('the source `osv`', () => {
  it('downloads once a day, conditionally, and uses an old copy for a week', async () => {
    const served = { id: 'MAL-1', status: 200, body: undefined };
    const seen = [];
    const server = await listenOnLoopback('127.0.0.1', 0, async ({ path, headers, response }) => {
      const status = served.status === 200 && headers['if-none-match'] === served.id ? 304 : served.status;
      seen.push(`${path} ${status}`);
      const zip = served.body ?? (await zipOf({ 'a.json': JSON.stringify(record(served.id)) }));
      response.writeHead(status, { etag: served.id }).end(zip);
    });
    onTestFinished(server.close);
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(() => vi.useRealTimers());
    const settings = { cacheDir: tempDir(), osvBaseUrl: server.origin };
    const after = async (days) => {
      vi.setSystemTime(Date.now() + days * 86_400_000);
      const { ids, notices } = await opened('osv', settings);
      return [...(await ids()), ...notices];
    };

    expect([await after(0), await after(0.5), await after(0.5)].flat()).toEqual(['MAL-1', 'MAL-1', 'MAL-1']);
    served.id = 'MAL-2';
    expect(await after(1)).toEqual(['MAL-2']);
    expect(seen).toEqual(['/npm/all.zip 200', '/npm/all.zip 304', '/npm/all.zip 200']);

    Object.assign(served, { id: 'MAL-3', body: 'a sign-in page' });
    expect(await after(3)).toEqual(['MAL-2', expect.stringMatching(/as a zip.*using the copy of/)]);
    served.status = 503;
    await expect(after(5)).rejects.toThrow(/HTTP 503, and the cached copy is over 7 days old/);
    settings.cacheDir = tempDir();
    await expect(after(0)).rejects.toThrow(UnobservableError);
  });
});
