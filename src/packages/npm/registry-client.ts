import type { FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import PQueue from 'p-queue';
import { z } from 'zod';
import { isObject } from '../../../json/values.js';
import { digestJson, digestText } from '../../../scoring/digest.js';
import { isHttpUrl } from '../../common/text/http-url.js';
import { MEBIBYTE } from '../../common/units.js';
import type { HttpResponse } from '../../net/index.js';
import { readCached, writeCached } from '../cache.js';
import type { Allowance } from '../fetching/allowance.js';
import { type ArchiveHash, type Download, Downloader } from '../fetching/download.js';
import { ourFault, refused } from '../fetching/failures.js';
import type { InstallSettings } from '../types.js';
import { hashOf, idOf, type NpmManifest } from './manifest.js';
import { isOnPublicRegistry, type NpmSources } from './sources.js';

const CONCURRENT_REQUESTS = 16;
const MAX_PACKUMENT_BYTES = 256 * MEBIBYTE;
/** The longest that we cache an answer, whatever the registry allows. */
export const MAX_AGE_SECONDS = 3_600;
const ABBREVIATED = 'application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8';

/** A packument is a registry's list of a package's versions. The abbreviated one has only what installing needs. */
export const packumentRequestSchema = z.object({ name: z.string(), full: z.boolean() });
export type PackumentRequest = z.infer<typeof packumentRequestSchema>;

const packumentSchema = z.object({
  'dist-tags': z.record(z.string(), z.unknown()).default({}),
  versions: z.record(z.string(), z.custom<Record<string, unknown>>(isObject)).default({}),
});
export type Packument = z.infer<typeof packumentSchema>;

/** Kept apart from the packument, so that asking whether it changed reads a few bytes. */
const stampSchema = z.object({
  digest: z.string(),
  etag: z.string().optional(),
  lastModified: z.string().optional(),
  checkedAt: z.number(),
  maxAgeMs: z.number(),
});
type Stamp = z.infer<typeof stampSchema>;

/** `text` is there when the packument was just downloaded. */
interface Answer {
  readonly digest: string;
  readonly text?: string;
}

/** Every request for one npm package. They go through our own HTTP client, so npm's libraries dial nothing. */
export class RegistryClient {
  readonly sources: NpmSources;
  readonly allowance: Allowance;
  readonly #downloader: Downloader;
  readonly #freshSince: number | undefined;
  readonly #queue = new PQueue({ concurrency: CONCURRENT_REQUESTS });
  readonly #answers = new Map<string, Promise<Answer>>();

  #trustsCache = true;

  constructor(sources: NpmSources, settings: InstallSettings, allowance: Allowance) {
    this.sources = sources;
    this.allowance = allowance;
    this.#freshSince = settings.freshSince;
    this.#downloader = new Downloader(settings, allowance, {
      allowedOrigins: sources.trustedOrigins,
      env: sources.env,
    });
  }

  /** From now on the registry is asked about everything, however recent its last answer. */
  distrustCache(): void {
    this.#trustsCache = false;
    this.#answers.clear();
  }

  /** The digest of a packument as it is now. */
  async digestOf(request: PackumentRequest): Promise<string> {
    return (await this.#answerTo(request)).digest;
  }

  async packument(request: PackumentRequest): Promise<{ digest: string; packument: Packument }> {
    let answer = await this.#answerTo(request);
    if (answer.text === undefined) {
      const cached = await readCached(
        this.#bodyPath(request),
        z.tuple([z.literal(answer.digest), packumentSchema]),
      );
      if (cached) return { digest: answer.digest, packument: cached[1] };
      answer = await this.#ask(request, undefined);
    }
    try {
      return { digest: answer.digest, packument: packumentSchema.parse(JSON.parse(answer.text ?? '')) };
    } catch {
      throw ourFault(`the registry's answer for ${request.name} is not a list of versions`);
    }
  }

  /** Gives `read` a package's archive, once it has the hash that the registry gave. */
  async withTarball<Result>(
    manifest: NpmManifest,
    read: (file: FileHandle) => Promise<Result>,
  ): Promise<Result> {
    const { tarball = '' } = manifest.dist;
    if (!isHttpUrl(tarball)) throw refused(`the registry gives no http address for ${idOf(manifest)}`);
    const url = isOnPublicRegistry(tarball) ? this.#onRegistry(manifest.name, tarball) : tarball;
    const download = this.#download(url, `the archive of ${idOf(manifest)}`, 'ours');
    return this.#withArchive({ ...download, hash: requiredHash(manifest) }, read);
  }

  /** Gives `read` what a URL holds now, and its hash. */
  withTarballAt<Result>(url: string, read: (file: FileHandle, hash: ArchiveHash) => Promise<Result>) {
    return this.#withArchive(this.#download(url, url, 'theirs'), read);
  }

  /** Always from the package's own registry, wherever `url` points. */
  attestations(name: string, url: string): Promise<unknown> {
    const download = this.#download(this.#onRegistry(name, url), 'the attestations', 'ours');
    return this.#downloader.fetch({ ...download, maxBytes: MEBIBYTE }, (response) => response.json());
  }

  #withArchive<Result>(
    download: Download & { hash?: ArchiveHash },
    read: (file: FileHandle, hash: ArchiveHash) => Promise<Result>,
  ): Promise<Result> {
    const { cacheFolder } = this.sources;
    return this.#queue.add(() => this.#downloader.withArchive({ ...download, cacheFolder }, read));
  }

  #answerTo(request: PackumentRequest): Promise<Answer> {
    const path = this.#bodyPath(request);
    const answer =
      this.#answers.get(path) ??
      readCached(`${path}.stamp`, stampSchema).then((known) =>
        // The package that was asked for is read in full, and always asked about: it may have just been published.
        known && !request.full && this.#isFresh(known) ? known : this.#ask(request, known),
      );
    this.#answers.set(path, answer);
    return answer;
  }

  #isFresh({ checkedAt, maxAgeMs }: Stamp): boolean {
    if (!this.#trustsCache) return false;
    return checkedAt + maxAgeMs > Date.now() || checkedAt > (this.#freshSince ?? Infinity);
  }

  #ask(request: PackumentRequest, known: Stamp | undefined): Promise<Answer> {
    const path = this.#bodyPath(request);
    const headers = {
      accept: request.full ? 'application/json' : ABBREVIATED,
      ...(known?.etag && { 'if-none-match': known.etag }),
      ...(known?.lastModified && { 'if-modified-since': known.lastModified }),
    };
    const read = async (response: HttpResponse): Promise<Answer> => {
      const body = await response.text();
      const unchanged = response.status === 304 ? known : undefined;
      const { etag, 'last-modified': lastModified } = response.headers;
      const version = unchanged ?? { digest: digestText(body), etag, lastModified };
      const stamp = { ...version, checkedAt: Date.now(), maxAgeMs: maxAgeMsOf(response) };
      if (stamp.digest !== known?.digest) await writeCached(path, `["${stamp.digest}",${body}]`);
      await writeCached(`${path}.stamp`, JSON.stringify(stamp));
      return { digest: stamp.digest, text: unchanged ? undefined : body };
    };
    const download = this.#download(
      this.#packumentUrl(request.name),
      `the package ${request.name}`,
      'theirs',
    );
    return this.#queue.add(() =>
      this.#downloader.fetch({ ...download, headers, maxBytes: MAX_PACKUMENT_BYTES }, read),
    );
  }

  #download(url: string, label: string, keeper: Download['keeper']): Download {
    return { url, label, keeper, credentials: this.sources.credentialsFor(url) };
  }

  #registryOf(name: string): string {
    const { registries } = this.sources;
    return registries[`${name.split('/')[0]}:registry`] ?? registries.registry;
  }

  #packumentUrl(name: string): string {
    return this.#registryOf(name) + name.replace('/', '%2f');
  }

  #onRegistry(name: string, url: string): string {
    const registry = this.#registryOf(name);
    return url.startsWith(registry) ? url : registry + new URL(url).pathname.slice(1);
  }

  /** Another token may see other packages, so it has other entries. */
  #bodyPath({ name, full }: PackumentRequest): string {
    const url = this.#packumentUrl(name);
    const { headers = null } = this.sources.credentialsFor(url);
    return join(this.sources.cacheFolder, `packument-${digestJson([url, full, headers])}`);
  }
}

export function requiredHash(manifest: NpmManifest): ArchiveHash {
  const hash = hashOf(manifest);
  if (!hash) throw refused(`the registry gives no hash for ${idOf(manifest)}, so it cannot be verified`);
  return hash;
}

function maxAgeMsOf({ headers }: HttpResponse): number {
  const control = headers['cache-control'] ?? '';
  const seconds = /no-cache|no-store/.test(control) ? 0 : Number(/max-age=(\d+)/.exec(control)?.[1] ?? 0);
  return 1000 * Math.min(seconds, MAX_AGE_SECONDS);
}
