import { chmod, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { PackageFacts } from '../../../scoring/observation/package.js';

import type { ArchivedFile } from '../fetching/archives.js';
import { asPackageError } from '../fetching/failures.js';
import { EXECUTABLE, FolderWriter } from '../fetching/folder-writer.js';
import type { Bin, InstalledPackage } from '../types.js';
import { scriptFacts, type UnpackedPackage, writeScriptRunner } from './install-scripts.js';
import { binsOf, idOf, manifestSchema, type NpmManifest } from './manifest.js';
import { readPackageArchive } from './package-contents.js';
import type { RegistryClient } from './registry-client.js';
import type { NpmTree, PlacedPackage } from './tree.js';

type InstalledTree = Omit<InstalledPackage, 'facts'> & Pick<PackageFacts, 'installScripts'>;

/** Downloads, verifies and unpacks each package of a tree, and links its bins. */
export async function installTree(
  tree: NpmTree,
  folder: string,
  client: RegistryClient,
): Promise<InstalledTree> {
  const { allowance } = client;
  const writer = new FolderWriter(folder, allowance);
  const locations = [...tree.packages, ...tree.links].map(({ location }) => location);
  const unpackOne = (placed: PlacedPackage) =>
    unpack(placed, { locations, writer, client }).catch((error) => allowance.fail(asPackageError(error)));
  // All are awaited, so that nothing writes to the folder once this has failed.
  const results = await Promise.allSettled(tree.packages.map(unpackOne));
  allowance.signal.throwIfAborted();
  const unpacked = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));

  const runInstallScripts = writeScriptRunner(unpacked, writer);
  const firstLines = await linkBins(unpacked, folder, writer);
  for (const { location, target } of tree.links) writer.link(location, target);
  const bins = [...binsOf(tree.root)].map(([name, file]) => binOf(name, file, firstLines));
  return {
    files: { kind: 'tree', folder },
    bins,
    defaultBin: bins.find(({ name }) => name === defaultBinName(tree.root)) ?? null,
    installScripts: scriptFacts(unpacked),
    ...(runInstallScripts && { runInstallScripts }),
  };
}

/** Gives the packages that it bundles, and then itself. */
async function unpack(
  { location, manifest, optional }: PlacedPackage,
  {
    locations,
    writer,
    client,
  }: { locations: readonly string[]; writer: FolderWriter; client: RegistryClient },
): Promise<UnpackedPackage[]> {
  const nested = locations.filter((other) => other.startsWith(`${location}/`));
  const receive = ({ path: inner, executable }: ArchivedFile) => {
    const path = `${location}/${inner}`;
    // An archive may not write over a verified dependency, nor where our links go.
    const isTaken =
      nested.some((other) => `${path}/`.startsWith(`${other}/`)) ||
      `${path}/`.includes('/node_modules/.bin/');
    return isTaken ? undefined : writer.create({ path, executable });
  };
  const reading = { label: idOf(manifest), allowance: client.allowance, receive };
  const packed = await client.withTarball(manifest, (file) => readPackageArchive(file, reading));

  const own = packed.get('');
  packed.delete('');
  const bundled = [...packed].map(([inner, { packageJson, hasGypFile }]) => {
    const place = `${location}/${inner.slice(0, -1)}`;
    return { location: place, manifest: manifestSchema.parse(packageJson), hasGypFile, optional };
  });
  // A publisher writes the registry's copy and the archive's apart, so either may hold a script.
  const { scripts, gypfile } = manifestSchema.parse(own?.packageJson ?? {});
  const merged = { ...manifest, gypfile, scripts: { ...scripts, ...manifest.scripts } };
  return [...bundled, { location, manifest: merged, hasGypFile: own?.hasGypFile ?? false, optional }];
}

/** Gives the first line of each bin by its link. Of two with one name, the later package's is linked. */
async function linkBins(packages: readonly UnpackedPackage[], folder: string, writer: FolderWriter) {
  const targets = new Map<string, string>();
  for (const { location, manifest } of packages) {
    const binFolder = `${location.slice(0, location.lastIndexOf('node_modules/'))}node_modules/.bin`;
    for (const [name, file] of binsOf(manifest)) targets.set(`${binFolder}/${name}`, `${location}/${file}`);
  }
  const firstLines = new Map<string, string>();
  for (const [link, target] of targets) firstLines.set(link, await makeRunnable(join(folder, target)));
  for (const [link, target] of targets) writer.link(link, target);
  return firstLines;
}

/** As npm does, it sets the file's mode and takes a carriage return off its `#!` line. Gives that line. */
async function makeRunnable(path: string): Promise<string> {
  // An install script may make the file later.
  const content = await readFile(path).catch(() => undefined);
  if (!content) return '';
  await chmod(path, EXECUTABLE);
  const line = /^#!.*\r?/.exec(content.toString('latin1', 0, 256))?.[0] ?? '';
  if (line.endsWith('\r'))
    await writeFile(path, [content.subarray(0, line.length - 1), content.subarray(line.length)]);
  return line.trim();
}

/** A Node script is given to the sandbox's Node, wherever its first line looks for one. */
function binOf(name: string, file: string, firstLines: ReadonlyMap<string, string>): Bin {
  const link = `node_modules/.bin/${name}`;
  const firstLine = firstLines.get(link);
  const isNode = firstLine ? /[/ ]node$/.test(firstLine) : /\.[cm]?js$/.test(file);
  return isNode
    ? { name, command: 'node', args: [`/app/${link}`] }
    : { name, command: `/app/${link}`, args: [] };
}

/** npx takes the only distinct bin, or else the one named like the package. */
function defaultBinName(root: NpmManifest): string | undefined {
  const bins = binsOf(root);
  return new Set(bins.values()).size === 1 ? [...bins.keys()][0] : root.name.split('/').at(-1);
}
