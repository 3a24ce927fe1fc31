import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { digestJson } from '../../../scoring/digest.js';

import { figure, quoted } from '../../common/text/wording.js';
import { readCached, writeCached } from '../cache.js';
import type { Allowance } from '../fetching/allowance.js';
import { innerPath } from '../fetching/archives.js';
import { refused } from '../fetching/failures.js';
import { type InstallSettings, PackageError } from '../types.js';
import { type ArboristNode, library, type NpmOptions } from './libraries.js';
import { explained } from './library-errors.js';
import { idOf, manifestSchema, type NpmManifest } from './manifest.js';
import { readPackageArchive } from './package-contents.js';
import { Packuments } from './packuments.js';
import { packumentRequestSchema, type RegistryClient, requiredHash } from './registry-client.js';

export const MAX_PACKAGES = 5_000;
/** Raise it when the same packuments would give another tree, so that no cached one is reused. */
const TREE_FORMAT = 1;

const placedSchema = z.object({
  /** Its folder, such as `node_modules/a/node_modules/b`. */
  location: z.string(),
  manifest: manifestSchema,
  optional: z.boolean(),
  /** The packages that its archive carries. */
  bundled: z.array(manifestSchema),
});

const treeSchema = z.object({
  root: manifestSchema,
  /** Each comes after those that it depends on, so the root is last. */
  packages: z.array(placedSchema),
  links: z.array(z.object({ location: z.string(), target: z.string() })),
});

const cachedTreeSchema = z.object({
  inputs: z.array(packumentRequestSchema.extend({ digest: z.string().nullable() })),
  tree: treeSchema,
});

export type PlacedPackage = z.infer<typeof placedSchema>;
export type NpmTree = z.infer<typeof treeSchema>;

export interface WantedPackage {
  readonly name: string;
  /** A version, a tag or a range. */
  readonly spec: string;
}

/** The tree that npm would install. It is worked out again only when a packument that it came from has changed. */
export async function resolveTree(
  wanted: WantedPackage,
  client: RegistryClient,
  settings: InstallSettings,
): Promise<NpmTree> {
  const { registries, cacheFolder } = client.sources;
  const machine = [process.version, process.platform, process.arch];
  const key = digestJson([TREE_FORMAT, wanted, registries, settings.allowedRegistries ?? [], machine]);
  const path = join(cacheFolder, `tree-${key}`);
  const cached = await readCached(path, cachedTreeSchema);
  if (cached && (await areUnchanged(cached.inputs, client))) return cached.tree;

  const build = async () => {
    const packuments = new Packuments(wanted.name, client, settings);
    const tree = await buildTree(wanted, packuments, client);
    if (packuments.areAllInputs) await writeCached(path, JSON.stringify({ inputs: packuments.inputs, tree }));
    return tree;
  };
  return build().catch((error) => {
    if (!isTheirFault(error)) throw error;
    // What seems to be missing may have been published since we last asked.
    client.distrustCache();
    return build();
  });
}

function isTheirFault(error: unknown): boolean {
  return error instanceof PackageError && error.fault === 'theirs';
}

async function areUnchanged(inputs: z.infer<typeof cachedTreeSchema>['inputs'], client: RegistryClient) {
  const notFound = (error: unknown) => (isTheirFault(error) ? null : undefined);
  const digests = await Promise.all(inputs.map((input) => client.digestOf(input).catch(notFound)));
  return inputs.every(({ digest }, index) => digest === digests[index]);
}

async function buildTree(
  wanted: WantedPackage,
  packuments: Packuments,
  client: RegistryClient,
): Promise<NpmTree> {
  const root = await packuments.manifest(wanted.name, wanted.spec).catch((error) => {
    throw explained(error, `version ${wanted.spec} was asked for`);
  });
  const fetchingAhead = packuments.fetchAhead(root);
  const top = await idealTree(root, packuments.options, client.allowance);
  await fetchingAhead;
  await packuments.throwOwnFailure();

  const nodes = inDependencyOrder(top);
  for (const { location } of nodes) {
    if (innerPath(location, 0) !== location)
      throw refused(`a dependency would be put at ${quoted(location)}`);
  }
  const place = async ({ location, optional, package: fields }: ArboristNode): Promise<PlacedPackage> => {
    const manifest = manifestSchema.parse(fields);
    requiredHash(manifest);
    if (manifest.hasInstallScript) manifest.scripts = await packuments.scriptsOf(manifest);
    return { location, optional, manifest, bundled: await bundledIn(manifest, client) };
  };
  return {
    root,
    packages: await Promise.all(nodes.filter(({ isLink }) => !isLink).map(place)),
    links: nodes
      .filter(({ isLink }) => isLink)
      .map(({ location, target }) => ({ location, target: target.location })),
  };
}

async function idealTree(
  root: NpmManifest,
  options: NpmOptions,
  allowance: Allowance,
): Promise<ArboristNode> {
  class LimitedArborist extends library('@npmcli/arborist') {
    /** Arborist takes no signal, but calls this after each package that it places. */
    override finishTracker(...names: unknown[]): void {
      super.finishTracker(...names);
      allowance.check();
      if ((this.idealTree?.inventory.size ?? 0) <= MAX_PACKAGES) return;
      allowance.fail(refused(`its tree is over the limit of ${figure(MAX_PACKAGES)} packages`));
    }
  }
  // Arborist starts from a project's folder. An empty one holds no settings to obey.
  const path = await realpath(await mkdtemp(join(tmpdir(), 'assay-npm-')));
  const arborist = new LimitedArborist({ ...options, path });
  try {
    return await arborist.buildIdealTree({ add: [idOf(root)] });
  } catch (error) {
    const failed = [...(arborist.idealTree?.inventory.values() ?? [])].find(({ errors }) =>
      errors.includes(error),
    );
    const [edge] = failed?.edgesIn ?? [];
    throw explained(error, edge && `${edge.from.pkgid} depends on ${quoted(`${edge.name}@${edge.spec}`)}`);
  } finally {
    await rm(path, { recursive: true, force: true });
  }
}

function inDependencyOrder(top: ArboristNode): ArboristNode[] {
  const seen = new Set([top]);
  const ordered: ArboristNode[] = [];
  const visitDependencies = (node: ArboristNode) => {
    for (const { to } of node.edgesOut.values()) {
      for (const next of to ? [to, to.target] : []) {
        if (next.inert || seen.has(next)) continue;
        seen.add(next);
        visitDependencies(next);
        ordered.push(next);
      }
    }
  };
  visitDependencies(top);
  return ordered;
}

/** Only its archive says what a package bundles, and advisories must be checked against those too. */
async function bundledIn(manifest: NpmManifest, client: RegistryClient): Promise<NpmManifest[]> {
  if (manifest.bundleDependencies.length === 0) return [];
  const reading = { label: idOf(manifest), allowance: client.allowance };
  const packed = await client.withTarball(manifest, (file) => readPackageArchive(file, reading));
  packed.delete('');
  return [...packed.values()].map(({ packageJson }) => manifestSchema.parse(packageJson));
}
