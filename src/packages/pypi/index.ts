import { mkdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import pep440 from '@renovatebot/pep440';
import PQueue from 'p-queue';
import { digestJson } from '../../../scoring/digest.js';
import type { ListedPackage } from '../../../scoring/observation/listing.js';
import type { PackageFacts } from '../../../scoring/observation/package.js';
import { isHttpUrl } from '../../common/text/http-url.js';
import { Allowance } from '../fetching/allowance.js';
import { readZip } from '../fetching/archives.js';
import { chunksOf, Downloader } from '../fetching/download.js';
import { refused } from '../fetching/failures.js';
import { finishUnpacked, withScratch } from '../fetching/programs.js';
import type { InstalledPackage, InstallSettings, ResolvedPackage } from '../types.js';
import { MAX_METADATA_BYTES, type MetadataFacts, metadataFacts, readInstalled } from './contents.js';
import { normalizedPypiName } from './names.js';
import { checkProvenance } from './provenance.js';
import { type PypiRequest, pypiRequest } from './request.js';
import { type PinnedWheel, Uv } from './uv.js';

const PARALLEL_DOWNLOADS = 8;
const UNREAD_METADATA: MetadataFacts = { description: '', directDependencies: [], claimedListings: null };

interface Resolution {
  readonly request: PypiRequest;
  readonly settings: InstallSettings;
  readonly uv: Uv;
  readonly root: PinnedWheel;
  readonly wheels: readonly PinnedWheel[];
}

export async function resolvePypi(
  listed: ListedPackage,
  settings: InstallSettings,
): Promise<ResolvedPackage> {
  const request = pypiRequest(listed, settings);
  const uv = new Uv(request, settings);
  const startedAt = performance.now();
  return Allowance.spend(settings, async (allowance) => {
    const wheels = await uv.lock(allowance);
    const root = wheels.find(({ name }) => name === normalizedPypiName(request.name));
    // `==1.0` also admits a local version such as `1.0+other`.
    if (!root || (request.version && pep440.ne(root.version, request.version))) {
      throw refused(`the index does not give exactly ${request.requirement}`);
    }
    const resolution = { request, settings, uv, root, wheels };
    const facts = { ...factsOf(resolution), ...(await servedMetadata(resolution, allowance)) };
    const spentMs = performance.now() - startedAt;
    return {
      version: root.version,
      ...(!request.version && {
        versionNote: `No exact version was given, so the newest, ${root.version}, was taken.`,
      }),
      tree: wheels.map(({ name, version }) => ({ name, version })),
      facts,
      install: (folder) =>
        Allowance.spend(settings, (rest) => install(resolution, resolve(folder), rest), spentMs),
    };
  });
}

function factsOf({ root, wheels }: Resolution): PackageFacts {
  const message = root.yanked?.reason ? `Yanked: ${root.yanked.reason}` : 'Yanked.';
  return {
    integrity: `sha256:${root.sha256}`,
    treeDigest: digestJson(wheels.map(({ name, version, sha256 }) => `${name} ${version} ${sha256}`).sort()),
    ...UNREAD_METADATA,
    // A wheel has no way to run code while it is installed.
    installScripts: [],
    deprecation: root.yanked ? { state: 'deprecated', message } : { state: 'current' },
    provenance: { state: 'unknown', detail: 'Attestations are checked when the package is installed.' },
  };
}

function downloaderOf({ request, settings, root }: Resolution, allowance: Allowance): Downloader {
  // The user's own uv settings chose where the wheel is.
  const chosen = [request.index, settings.askedBy === 'user' ? root.url : undefined];
  const allowedOrigins = [...chosen, ...(settings.allowedRegistries ?? [])].flatMap((url) =>
    url && isHttpUrl(url) ? [url] : [],
  );
  return new Downloader(settings, allowance, { allowedOrigins });
}

/** Most indexes serve a wheel's metadata beside it (PEP 658). With the others it is read after installing. */
async function servedMetadata(resolution: Resolution, allowance: Allowance): Promise<MetadataFacts> {
  const url = `${resolution.root.url}.metadata`;
  return downloaderOf(resolution, allowance)
    .fetch({ url, label: 'its metadata', keeper: 'ours', maxBytes: MAX_METADATA_BYTES }, (response) =>
      response.text(),
    )
    .then(
      (text) => (/^Metadata-Version:/im.test(text) ? metadataFacts(text) : UNREAD_METADATA),
      () => UNREAD_METADATA,
    );
}

async function install(
  resolution: Resolution,
  folder: string,
  allowance: Allowance,
): Promise<InstalledPackage> {
  const { request, settings, uv, root, wheels } = resolution;
  allowance.checkDownload(wheels.reduce((sum, { size }) => sum + size, 0));
  const downloader = downloaderOf(resolution, allowance);
  const provenance = checkProvenance(root, request.index, downloader, settings);
  await withScratch(uv.cacheFolder, async (scratch) => {
    // Only uv knows a user's logins, so for them it does the downloading too.
    const wheelFolder = settings.askedBy === 'census' ? join(scratch, 'wheels') : undefined;
    if (wheelFolder) await downloadWheels(resolution, wheelFolder, downloader, allowance);
    await uv.install(wheels, { folder, scratch, wheelFolder }, allowance);
  });
  await finishUnpacked(folder, allowance);
  const { metadata, bins } = await readInstalled(folder, root.name);
  const named = (name: string) => bins.find((bin) => bin.name === name);
  return {
    facts: { ...factsOf(resolution), ...metadataFacts(metadata), provenance: await provenance },
    files: { kind: 'tree', folder },
    bins,
    // uvx runs the command that has the name it was given, even when there is only one command.
    defaultBin: named(request.name) ?? null,
  };
}

/** Each wheel's hash is verified, and its files are counted, before uv sees it. */
async function downloadWheels(
  { uv, wheels }: Resolution,
  folder: string,
  downloader: Downloader,
  allowance: Allowance,
): Promise<void> {
  await mkdir(folder);
  const queue = new PQueue({ concurrency: PARALLEL_DOWNLOADS });
  const download = ({ url, filename, sha256 }: PinnedWheel) =>
    downloader.withArchive(
      {
        url,
        label: filename,
        keeper: 'ours',
        hash: { algorithm: 'sha256', hex: sha256 },
        cacheFolder: uv.cacheFolder,
      },
      async (file) => {
        await readZip(file, { label: filename, allowance, receive: () => undefined });
        await writeFile(join(folder, filename), chunksOf(file));
      },
    );
  await queue.addAll(wheels.map((wheel) => () => download(wheel)));
}
