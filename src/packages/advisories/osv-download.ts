import { rm, writeFile } from 'node:fs/promises';
import { messageOf, UnobservableError } from '../../common/errors.js';
import { moment } from '../../common/text/wording.js';
import { DAY_MS, MEBIBYTE } from '../../common/units.js';
import { createHttp } from '../../net/index.js';
import type { AdvisorySettings } from './index.js';
import { readZip } from './read-records.js';
import { buildIndex, type IndexSummary, readSummary, writeSummary } from './record-index.js';

export const OSV_BASE_URL = 'https://storage.googleapis.com/osv-vulnerabilities';

/** Under a day, so that a nightly run never takes last night's copy as fresh. */
export const REFRESH_AFTER_MS = 20 * 60 * 60 * 1000;
export const MAX_AGE_DAYS = 7;
const DOWNLOAD_TIMEOUT_MS = 15 * 60 * 1000;
const MAX_ZIP_BYTES = 2048 * MEBIBYTE;

/** Brings the index of one of OSV's zips up to date. If that fails, a recent index will do, with a notice. */
export async function refreshDownload(
  url: string,
  folder: string,
  settings: AdvisorySettings,
): Promise<IndexSummary> {
  const cached = await readSummary(folder);
  const age = cached ? Math.abs(Date.now() - cached.checkedAt) : Number.POSITIVE_INFINITY;
  if (cached && age < REFRESH_AFTER_MS) return cached;
  try {
    return await download(url, folder, cached, settings);
  } catch (error) {
    settings.signal?.throwIfAborted();
    const failure = `cannot download advisories from ${url}: ${messageOf(error)}`;
    if (cached && age <= MAX_AGE_DAYS * DAY_MS) {
      settings.onNotice?.(
        `${failure}; using the copy of ${moment(new Date(cached.checkedAt).toISOString())}`,
      );
      return cached;
    }
    const copy = cached ? `the cached copy is over ${MAX_AGE_DAYS} days old` : 'there is no cached copy';
    throw new UnobservableError(`${failure}, and ${copy}`, { cause: error });
  }
}

async function download(
  url: string,
  folder: string,
  cached: IndexSummary | undefined,
  { env, signal }: AdvisorySettings,
): Promise<IndexSummary> {
  const zip = `${folder}.zip`;
  const http = createHttp({ allowedOrigins: [url], env, signal, obeyRetryAfter: false });
  try {
    const response = await http.request(url, {
      headers: cached?.version ? { 'if-none-match': cached.version } : {},
      timeoutMs: DOWNLOAD_TIMEOUT_MS,
      maxBytes: MAX_ZIP_BYTES,
    });
    if (cached && response.status === 304)
      return await writeSummary(folder, { ...cached, checkedAt: Date.now() });
    if (response.status !== 200) throw new Error(`it answered HTTP ${response.status}`);
    await writeFile(zip, response.chunks());
    const name = 'the download';
    const version = response.headers.etag ?? '';
    return await buildIndex(folder, { name, version, records: readZip(zip, name) }, signal);
  } finally {
    await http.close();
    await rm(zip, { force: true });
  }
}
