import { join, posix, resolve } from 'node:path';
import { digestJson } from '../../../scoring/digest.js';
import type { ListedPackage } from '../../../scoring/observation/listing.js';
import type { PackageFacts } from '../../../scoring/observation/package.js';
import { Allowance } from '../fetching/allowance.js';
import { finishUnpacked, InstallerProgram, withScratch } from '../fetching/programs.js';
import type { Bin, InstalledPackage, InstallSettings, ResolvedPackage } from '../types.js';
import { AnonymousSource } from './anonymous-source.js';
import { type ImageConfig, type ImageSource, type PinnedImage, pinImage } from './manifests.js';
import { type ImageReference, imageReference } from './reference.js';
import { imageFailure, skopeoSource } from './skopeo.js';

const OWNERSHIP_LABEL = 'io.modelcontextprotocol.server.name';
const DESCRIPTION_LABEL = 'org.opencontainers.image.description';

/** Pins an image by its digest. Only its manifests and configuration are read. */
export async function resolveImage(
  listed: ListedPackage,
  settings: InstallSettings,
): Promise<ResolvedPackage> {
  const reference = imageReference(listed, settings);
  const startedAt = performance.now();
  const image = await Allowance.spend(settings, (allowance) =>
    pinImage(reference, sourceOf(reference, settings, allowance)),
  );
  const spentMs = performance.now() - startedAt;
  const version = reference.tag ?? reference.digest ?? 'latest';
  const facts = factsOf(reference, image);

  const install = async (folder: string, allowance: Allowance): Promise<InstalledPackage> => {
    await unpack(image, sourceOf(reference, settings, allowance), folder, settings, allowance);
    const bin = binOf(reference, image.config);
    return { facts, files: { kind: 'image', folder }, bins: bin ? [bin] : [], defaultBin: bin };
  };
  const isMoving = version === 'latest' && !reference.digest;
  return {
    version,
    ...(isMoving && {
      versionNote: `No exact version was given, so the tag latest, ${image.digest}, was taken.`,
    }),
    tree: [{ name: reference.name, version }],
    facts,
    install: (folder) =>
      Allowance.spend(settings, (allowance) => install(resolve(folder), allowance), spentMs),
  };
}

function sourceOf(reference: ImageReference, settings: InstallSettings, allowance: Allowance): ImageSource {
  if (settings.askedBy === 'census') return new AnonymousSource(reference, settings, allowance);
  const skopeo = new InstallerProgram('skopeo', settings);
  return skopeoSource(reference, { skopeo, cacheFolder: resolve(settings.cacheDir, 'oci') }, allowance);
}

function factsOf({ name }: ImageReference, { digest, config }: PinnedImage): PackageFacts {
  const owner = config.Labels?.[OWNERSHIP_LABEL];
  return {
    integrity: digest,
    treeDigest: digestJson([name, digest]),
    description: config.Labels?.[DESCRIPTION_LABEL] ?? '',
    directDependencies: [],
    claimedListings: owner ? [owner] : [],
    installScripts: [],
    deprecation: { state: 'unknown' },
    provenance: { state: 'unknown', detail: 'The signatures of an image are not examined.' },
  };
}

/** skopeo verifies the image and converts it to the OCI layout, from which umoci applies its layers in turn. */
async function unpack(
  image: PinnedImage,
  source: ImageSource,
  folder: string,
  settings: InstallSettings,
  allowance: Allowance,
): Promise<void> {
  const skopeo = new InstallerProgram('skopeo', settings);
  const umoci = new InstallerProgram('umoci', settings);
  allowance.checkDownload(image.blobs.reduce((sum, { size }) => sum + size, 0));
  await withScratch(resolve(settings.cacheDir, 'oci'), async (scratch) => {
    // The digest pins the image. A signature policy would add a file that must exist, and Docker reads none.
    const copy = ['--insecure-policy', '--tmpdir', scratch, 'copy', '--quiet', '--remove-signatures'];
    const args = [...copy, ...(await source.prepareCopy(image, scratch)), 'oci:layout:image'];
    await skopeo.run({ args, scratch, watched: [join(scratch, 'layout')], failure: imageFailure }, allowance);
    const rawUnpack = ['raw', 'unpack', '--rootless', '--image', 'layout:image', folder];
    await umoci
      .run({ args: rawUnpack, scratch, watched: [folder], failure: imageFailure }, allowance)
      .finally(() => finishUnpacked(folder, allowance));
  });
}

/** What `docker run` would start; `null` when the image names no command. */
function binOf({ repository }: ImageReference, config: ImageConfig): Bin | null {
  // An entrypoint of one empty word is how a Dockerfile clears its base image's.
  const entrypoint = config.Entrypoint?.[0] ? config.Entrypoint : [];
  const [command, ...args] = [...entrypoint, ...(config.Cmd ?? [])];
  if (!command) return null;
  const variables = (config.Env ?? []).flatMap((entry) => {
    const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(entry) ?? [];
    return name ? [[name, value] as const] : [];
  });
  const env = { ...homeOf(config.User), ...Object.fromEntries(variables) };
  const cwd = posix.resolve('/', config.WorkingDir ?? '');
  return { name: posix.basename(repository), command, args, entrypoint, env, cwd };
}

/** Docker sets `HOME` for the image's user, and many images keep their programs there. */
function homeOf(user: ImageConfig['User']): { HOME?: string } {
  const [name = ''] = (user ?? '').split(':');
  if (['', '0', 'root'].includes(name)) return { HOME: '/root' };
  return /^[a-z_]/i.test(name) ? { HOME: `/home/${name}` } : {};
}
