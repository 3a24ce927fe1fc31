import { chmod } from 'node:fs/promises';
import { join } from 'node:path';
import { digestJson } from '../../../scoring/digest.js';
import type { ListedPackage } from '../../../scoring/observation/listing.js';
import type { PackageFacts } from '../../../scoring/observation/package.js';
import { codeOf } from '../../common/errors.js';
import { isHttpUrl } from '../../common/text/http-url.js';
import { quoted } from '../../common/text/wording.js';
import { Allowance } from '../fetching/allowance.js';
import { innerPath, readZip } from '../fetching/archives.js';
import { Downloader } from '../fetching/download.js';
import { refused } from '../fetching/failures.js';
import { EXECUTABLE, FolderWriter } from '../fetching/folder-writer.js';
import { type InstalledPackage, type InstallSettings, PackageError, type ResolvedPackage } from '../types.js';
import { binOfBundle, readBundleManifest } from './manifest.js';

const LABEL = 'the bundle';

/** An mcpb bundle is a zip archive that holds its dependencies. Its hash pins all of it, so nothing is fetched yet. */
export async function resolveBundle(
  listed: ListedPackage,
  settings: InstallSettings,
): Promise<ResolvedPackage> {
  const { identifier: url, version = '' } = listed;
  const hex = listed.fileSha256?.toLowerCase() ?? '';
  if (!isHttpUrl(url)) throw refused(`${quoted(url)} is not the URL of a bundle`);
  if (!/^[\da-f]{64}$/.test(hex))
    throw refused('the listing has no valid fileSha256, so the bundle cannot be verified');
  const facts: PackageFacts = {
    integrity: `sha256:${hex}`,
    treeDigest: digestJson([url, version, hex]),
    description: '',
    directDependencies: [],
    claimedListings: null,
    installScripts: [],
    deprecation: { state: 'unknown' },
    provenance: { state: 'unknown', detail: 'The registry offers no attestation of a bundle.' },
  };

  const install =
    (folder: string) =>
    async (allowance: Allowance): Promise<InstalledPackage> => {
      const writer = new FolderWriter(folder, allowance);
      const hash = { algorithm: 'sha256', hex };
      await new Downloader(settings, allowance).withArchive(
        { url, hash, label: LABEL, keeper: 'theirs', cacheFolder: join(settings.cacheDir, 'mcpb') },
        (file) => readZip(file, { label: LABEL, allowance, receive: (archived) => writer.create(archived) }),
      );
      const manifest = await readBundleManifest(folder);
      const bin = binOfBundle(manifest);
      if (bin.command.startsWith('/app/')) await makeExecutable(folder, bin.command);
      const description = [manifest.description, ...manifest.keywords].filter(Boolean).join(' ');
      return {
        facts: { ...facts, description },
        files: { kind: 'tree', folder },
        bins: [bin],
        defaultBin: bin,
      };
    };
  return {
    version,
    tree: [{ name: url, version }],
    facts,
    install: (folder) => Allowance.spend(settings, install(folder)),
  };
}

/** A zip archive made on Windows has no modes. */
async function makeExecutable(folder: string, command: string): Promise<void> {
  const path = innerPath(command, 2);
  if (!path) throw refused(`the bundle's command ${quoted(command)} leads out of it`);
  await chmod(join(folder, path), EXECUTABLE).catch((error) => {
    throw codeOf(error) === 'ENOENT'
      ? new PackageError('unsupported', `the bundle has no ${quoted(path)} to start on Linux`)
      : error;
  });
}
