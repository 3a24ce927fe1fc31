import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import PQueue from 'p-queue';
import { z } from 'zod';
import { isHttpUrl } from '../../common/text/http-url.js';
import { MEBIBYTE } from '../../common/units.js';
import { parseWwwAuthenticate } from '../../mcp/index.js';
import type { Credentials, HttpResponse } from '../../net/index.js';
import type { Allowance } from '../fetching/allowance.js';
import { chunksOf, type Download, Downloader } from '../fetching/download.js';
import { ourFault, refused } from '../fetching/failures.js';
import type { InstallSettings } from '../types.js';
import type { BlobDescriptor, ImageSource, PinnedImage } from './manifests.js';
import type { ImageReference } from './reference.js';

const MANIFEST_TYPES = [
  'application/vnd.oci.image.index.v1+json',
  'application/vnd.oci.image.manifest.v1+json',
  'application/vnd.docker.distribution.manifest.list.v2+json',
  'application/vnd.docker.distribution.manifest.v2+json',
].join(', ');
const MAX_JSON_BYTES = 4 * MEBIBYTE;
const PARALLEL_DOWNLOADS = 3;
const DENIED = [401, 403];

const tokenSchema = z.object({ token: z.string(), access_token: z.string() }).partial();

/**
 * Reads a stranger's image with no login. A registry can send its client anywhere, for a token or a layer, and
 * skopeo would follow. So the downloading is done here, through the address guard.
 */
export class AnonymousSource implements ImageSource {
  readonly #reference: ImageReference;
  readonly #downloader: Downloader;
  readonly #cacheFolder: string;
  #token: string | undefined;

  constructor(reference: ImageReference, settings: InstallSettings, allowance: Allowance) {
    const allowed = (settings.allowedRegistries ?? []).filter(isHttpUrl);
    const allowedOrigins = reference.isChosen ? [reference.origin, ...allowed] : [];
    this.#reference = reference;
    this.#downloader = new Downloader(settings, allowance, { allowedOrigins });
    this.#cacheFolder = join(settings.cacheDir, 'oci');
  }

  manifest(tagOrDigest: string): Promise<Buffer> {
    const label = `${this.#reference.name}${tagOrDigest.includes(':') ? '@' : ':'}${tagOrDigest}`;
    const download = { label, headers: { accept: MANIFEST_TYPES }, maxBytes: MAX_JSON_BYTES };
    return this.#signedIn(`manifests/${tagOrDigest}`, download);
  }

  config(_manifestDigest: string, { digest }: BlobDescriptor): Promise<Buffer> {
    return this.#signedIn(`blobs/${digest}`, {
      label: "the image's configuration",
      maxBytes: MAX_JSON_BYTES,
    });
  }

  /** Lays the image out as skopeo's `dir:` transport reads it. */
  async prepareCopy({ manifest, manifestDigest, blobs }: PinnedImage, scratch: string): Promise<string[]> {
    const folder = join(scratch, 'downloaded');
    await mkdir(folder);
    await writeFile(join(folder, 'manifest.json'), manifest);
    // This brings a fresh token.
    await this.manifest(manifestDigest);
    const sizes = new Map(blobs.map(({ digest, size }) => [digest, size]));
    const save = ([digest, size]: [string, number]) => {
      const hex = digest.replace('sha256:', '');
      const download = this.#download(`blobs/${digest}`, { label: `the layer ${digest}`, maxBytes: size });
      return this.#downloader.withArchive(
        { ...download, keeper: 'ours', hash: { algorithm: 'sha256', hex }, cacheFolder: this.#cacheFolder },
        (file) => writeFile(join(folder, hex), chunksOf(file)),
      );
    };
    await new PQueue({ concurrency: PARALLEL_DOWNLOADS }).addAll([...sizes].map((blob) => () => save(blob)));
    return [`dir:${folder}`];
  }

  #download(path: string, download: Omit<Download, 'url' | 'keeper'>): Download {
    const { origin, repository } = this.#reference;
    const credentials: Credentials = { origin, bearer: async () => this.#token };
    return { url: `${origin}/v2/${repository}/${path}`, keeper: 'theirs', credentials, ...download };
  }

  /** Public registries turn a first request away, and say where anyone can get a token. */
  async #signedIn(path: string, options: Omit<Download, 'url' | 'keeper'>): Promise<Buffer> {
    const download = { ...this.#download(path, options), alsoRead: DENIED };
    const read = async (response: HttpResponse) => ({
      isDenied: DENIED.includes(response.status),
      challenge: response.headers['www-authenticate'] ?? '',
      bytes: await response.bytes(),
    });
    let answer = await this.#downloader.fetch(download, read);
    if (answer.isDenied) {
      this.#token = await this.#anonymousToken(answer.challenge);
      if (this.#token) answer = await this.#downloader.fetch(download, read);
    }
    if (answer.isDenied) throw refused(`${this.#reference.name} does not exist, or needs a login`);
    return answer.bytes;
  }

  async #anonymousToken(challenge: string): Promise<string | undefined> {
    const bearer = parseWwwAuthenticate(challenge).find(({ scheme }) => scheme === 'bearer');
    const realm = URL.parse(bearer?.parameters.realm ?? '');
    if (!bearer || !realm) return undefined;
    if (realm.protocol !== 'https:' && !this.#reference.origin.startsWith(realm.protocol)) {
      throw refused('the registry hands out its tokens without HTTPS');
    }
    if (bearer.parameters.service) realm.searchParams.set('service', bearer.parameters.service);
    realm.searchParams.set('scope', `repository:${this.#reference.repository}:pull`);
    const label = "the registry's token";
    const download = {
      url: realm.href,
      label,
      keeper: 'ours',
      maxBytes: MAX_JSON_BYTES,
      alsoRead: DENIED,
    } as const;
    return this.#downloader.fetch(download, async (response) => {
      const answer = tokenSchema.safeParse(await response.json()).data;
      if (DENIED.includes(response.status)) return undefined;
      const token = answer?.token ?? answer?.access_token;
      if (!token) throw ourFault(`${label} could not be read`);
      return token;
    });
  }
}
