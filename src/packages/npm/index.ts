import npa from 'npm-package-arg';
import semver from 'semver';
import { digestJson } from '../../../scoring/digest.js';
import type { ListedPackage } from '../../../scoring/observation/listing.js';
import type { PackageFacts } from '../../../scoring/observation/package.js';
import { quoted } from '../../common/text/wording.js';
import { Allowance } from '../fetching/allowance.js';
import { refused } from '../fetching/failures.js';
import type { InstallSettings, ResolvedPackage } from '../types.js';
import { installTree } from './install.js';
import { scriptFacts } from './install-scripts.js';
import { idOf, integrityOf, type NpmManifest } from './manifest.js';
import { checkProvenance } from './provenance.js';
import { RegistryClient, requiredHash } from './registry-client.js';
import { npmSources } from './sources.js';
import { type NpmTree, resolveTree, type WantedPackage } from './tree.js';

export async function resolveNpm(listed: ListedPackage, settings: InstallSettings): Promise<ResolvedPackage> {
  const wanted = wantedPackage(listed, settings);
  const startedAt = performance.now();
  const { sources, tree } = await Allowance.spend(settings, async (allowance) => {
    const sources = await npmSources(listed.registryBaseUrl, settings);
    return {
      sources,
      tree: await resolveTree(wanted, new RegistryClient(sources, settings, allowance), settings),
    };
  });
  const spentMs = performance.now() - startedAt;
  const { root } = tree;
  const members = tree.packages.flatMap(({ manifest, bundled }) => [manifest, ...bundled]).reverse();
  const facts = factsOf(tree, members);

  const install = (folder: string) => async (allowance: Allowance) => {
    const client = new RegistryClient(sources, settings, allowance);
    const [{ installScripts, ...installed }, provenance] = await Promise.all([
      installTree(tree, folder, client),
      checkProvenance(root, client, settings),
    ]);
    return { ...installed, facts: { ...facts, installScripts, provenance } };
  };
  return {
    version: root.version,
    ...(!semver.valid(wanted.spec, true) && { versionNote: versionNote(wanted, root) }),
    tree: [...new Map(members.map((one) => [idOf(one), { name: one.name, version: one.version }])).values()],
    facts,
    install: (folder) => Allowance.spend(settings, install(folder), spentMs),
  };
}

function wantedPackage(
  { identifier: name, version }: ListedPackage,
  { askedBy }: InstallSettings,
): WantedPackage {
  if (name.startsWith('-') || !name || specType(name, 'latest') !== 'tag') {
    throw refused(`${quoted(name)} is not the name of an npm package`);
  }
  const spec = version?.trim() || 'latest';
  const accepted = askedBy === 'user' ? ['version', 'tag', 'range'] : ['version', 'tag'];
  if (!accepted.includes(specType(name, spec)))
    throw refused(`${quoted(spec)} is not one version of ${name}`);
  return { name, spec };
}

/** How npm would read `name@spec`. It takes some valid names, such as `a.tgz`, for files. */
function specType(name: string, spec: string): string {
  try {
    const parsed = npa(`${name}@${spec}`);
    return parsed.name === name ? parsed.type : 'invalid';
  } catch {
    return 'invalid';
  }
}

function versionNote({ spec }: WantedPackage, { version }: NpmManifest): string {
  const what = semver.validRange(spec, true) ? `the best match for ${spec}` : `the version tagged ${spec}`;
  return `No exact version was given, so ${version} was taken, ${what}.`;
}

function factsOf({ root, packages }: NpmTree, members: readonly NpmManifest[]): PackageFacts {
  const pinned = packages.map(({ manifest }) => `${idOf(manifest)} ${integrityOf(requiredHash(manifest))}`);
  const message = typeof root.deprecated === 'string' ? { message: root.deprecated } : {};
  return {
    integrity: integrityOf(requiredHash(root)),
    treeDigest: digestJson([...new Set(pinned)].sort()),
    description: [root.description, ...root.keywords].filter(Boolean).join(' '),
    directDependencies: Object.keys({ ...root.dependencies, ...root.optionalDependencies }).sort(),
    claimedListings: root.mcpName ? [root.mcpName] : [],
    installScripts: scriptFacts(members.map((manifest) => ({ manifest, hasGypFile: false }))),
    deprecation: root.deprecated ? { state: 'deprecated', ...message } : { state: 'current' },
    provenance: {
      state: 'unknown',
      detail: root.dist.attestations
        ? 'It is checked when the package is installed.'
        : 'The registry offers no attestation.',
    },
  };
}
