import { createHash } from 'node:crypto';
import { type FileHandle, open, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf } from '../../common/errors.js';
import {
  createHttp,
  type Http,
  type HttpOptions,
  type HttpRequest,
  type HttpResponse,
  NetError,
  netError,
} from '../../net/index.js';
import { draftOf, markUsed } from '../cache.js';
import { type InstallSettings, PackageError } from '../types.js';
import type { Allowance } from './allowance.js';
import { ourFault, refused } from './failures.js';

export interface Download extends Pick<HttpRequest, 'headers' | 'credentials' | 'maxBytes'> {
  readonly url: string;
  /** What is fetched, for messages. The URL is left out of them, as it may be the operator's private one. */
  readonly label: string;
  /** Who is at fault when it is not there, or has the wrong hash. */
  readonly keeper: 'theirs' | 'ours';
  /** Further statuses whose answers the caller reads itself. */
  readonly alsoRead?: readonly number[];
}

export interface ArchiveHash {
  readonly algorithm: string;
  readonly hex: string;
}

const PASSING_CAUSES = ['reset', 'server_error'];
const GUARD_CAUSES = ['private_address', 'too_large', 'too_deep', 'too_many_redirects'];

/** Fetches through the address guard and within an allowance. It is closed when the allowance ends. */
export class Downloader {
  readonly #http: Http;
  readonly #allowance: Allowance;

  constructor(
    { allowPrivate, env }: InstallSettings,
    allowance: Allowance,
    options: Pick<HttpOptions, 'allowedOrigins' | 'env'> = {},
  ) {
    const { signal } = allowance;
    const unlimited = { timeoutMs: Infinity, maxBytes: Infinity, hostRate: 0 };
    this.#http = createHttp({ allowPrivate, env, signal, ...unlimited, ...options });
    this.#allowance = allowance;
    signal.addEventListener('abort', () => void this.#http.close());
  }

  /** Gives `read` an answer of 200 or 304. A dropped connection or a server's error gets a second try. */
  async fetch<Result>(
    download: Download,
    read: (response: HttpResponse) => Promise<Result>,
  ): Promise<Result> {
    for (let tries = 1; ; tries++) {
      try {
        return await read(await this.#request(download, tries === 1));
      } catch (error) {
        this.#allowance.signal.throwIfAborted();
        if (!(error instanceof NetError)) throw error;
        if (tries === 1 && PASSING_CAUSES.includes(error.failure.cause)) continue;
        const fail = GUARD_CAUSES.includes(error.failure.cause) ? refused : ourFault;
        throw fail(`${download.label} could not be fetched: ${error.message}`);
      }
    }
  }

  /**
   * Gives `read` an archive whose hash was just checked, from the cache if it is there. An open file stays
   * readable when another process trims the cache. Without a hash to expect, it is fetched afresh.
   */
  async withArchive<Result>(
    download: Download & { readonly hash?: ArchiveHash; readonly cacheFolder: string },
    read: (file: FileHandle, hash: ArchiveHash) => Promise<Result>,
  ): Promise<Result> {
    const { hash, cacheFolder } = download;
    const { file, found } = (hash && (await openCached(cacheFolder, hash))) ?? (await this.#save(download));
    try {
      return await read(file, found);
    } finally {
      await file.close();
    }
  }

  async #request(download: Download, mayRetry: boolean) {
    const { url, label, keeper, headers, credentials, maxBytes, alsoRead } = download;
    const onBytes = (bytes: number) => this.#allowance.addDownloaded(bytes);
    const response = await this.#http.request(url, { headers, credentials, maxBytes, onBytes });
    const { status } = response;
    if (status === 200 || status === 304 || alsoRead?.includes(status)) return response;
    response.discard();
    if (status >= 500 && mayRetry) throw netError('server_error', `HTTP ${status}`);
    if (status !== 404 && status !== 410) throw ourFault(`${label} could not be fetched: HTTP ${status}`);
    throw new PackageError('not_installable', `${label} was not found (HTTP ${status})`, keeper);
  }

  #save(download: Download & { readonly hash?: ArchiveHash; readonly cacheFolder: string }) {
    const { hash: expected, cacheFolder, label, keeper } = download;
    const algorithm = expected?.algorithm ?? 'sha512';
    return this.fetch(download, async (response) => {
      const draft = await draftOf(join(cacheFolder, 'download'));
      const file = await open(draft, 'wx+');
      try {
        const hash = createHash(algorithm);
        for await (const chunk of response.chunks()) {
          hash.update(chunk);
          await file.appendFile(chunk);
        }
        const found = { algorithm, hex: hash.digest('hex') };
        if (expected && found.hex !== expected.hex) {
          const message = `${label} has the wrong ${algorithm} hash: ${found.hex}, not ${expected.hex}`;
          throw new PackageError('not_installable', message, keeper);
        }
        await rename(draft, cachedPath(cacheFolder, found));
        return { file, found };
      } catch (error) {
        await file.close();
        await rm(draft, { force: true });
        throw error;
      }
    });
  }
}

/** A file's content from its start. Unlike a read stream, stopping early leaves the file open. */
export async function* chunksOf(file: FileHandle): AsyncIterable<Buffer> {
  for (let position = 0; ; ) {
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.allocUnsafe(64 * 1024), position });
    if (bytesRead === 0) return;
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}

function cachedPath(cacheFolder: string, { algorithm, hex }: ArchiveHash): string {
  return join(cacheFolder, `${algorithm}-${hex}`);
}

async function openCached(cacheFolder: string, expected: ArchiveHash) {
  const path = cachedPath(cacheFolder, expected);
  const file = await open(path).catch((error) => {
    if (codeOf(error) !== 'ENOENT') throw error;
  });
  if (!file) return undefined;
  const hash = createHash(expected.algorithm);
  for await (const chunk of chunksOf(file)) hash.update(chunk);
  if (hash.digest('hex') !== expected.hex) return void (await file.close());
  await markUsed(path);
  return { file, found: expected };
}
