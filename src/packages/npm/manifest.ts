import { posix } from 'node:path';
import { z } from 'zod';
import { innerPath } from '../fetching/archives.js';
import type { ArchiveHash } from '../fetching/download.js';

const text = z.string().optional().catch(undefined);
const textsByName = z
  .record(z.string(), z.unknown())
  .transform((all) => Object.fromEntries(Object.entries(all).filter(isTextEntry)))
  .catch({});

/** A `package.json`, or a registry's copy of one. npm installs packages with odd fields, so those are dropped. */
export const manifestSchema = z.object({
  name: z.string().catch(''),
  version: z.string().catch(''),
  description: text,
  keywords: z.array(z.string()).catch([]),
  mcpName: text,
  bin: z.union([z.string(), textsByName]),
  scripts: textsByName,
  gypfile: z.boolean().optional().catch(undefined),
  hasInstallScript: z.boolean().catch(false),
  dependencies: textsByName,
  optionalDependencies: textsByName,
  bundleDependencies: z.array(z.string()).catch([]),
  deprecated: z.union([z.string(), z.boolean()]).optional().catch(undefined),
  dist: z
    .object({
      tarball: text,
      integrity: text,
      shasum: text,
      attestations: z.object({ url: z.string() }).optional().catch(undefined),
    })
    .catch({}),
});

export type NpmManifest = z.infer<typeof manifestSchema>;

/** Strongest first. Packages from before 2017 have only SHA-1. */
const ALGORITHMS = ['sha512', 'sha384', 'sha256', 'sha1'];

/** The strongest hash that the registry gives for an archive. */
export function hashOf({ dist }: NpmManifest): ArchiveHash | undefined {
  const given = dist.integrity?.split(/\s+/) ?? [];
  for (const algorithm of ALGORITHMS) {
    const base64 = given.find((one) => one.startsWith(`${algorithm}-`))?.slice(algorithm.length + 1);
    if (base64) return { algorithm, hex: Buffer.from(base64, 'base64').toString('hex') };
  }
  return /^[\da-f]{40}$/.test(dist.shasum ?? '') ? { algorithm: 'sha1', hex: dist.shasum ?? '' } : undefined;
}

export function integrityOf({ algorithm, hex }: ArchiveHash): string {
  return `${algorithm}-${Buffer.from(hex, 'hex').toString('base64')}`;
}

export const idOf = ({ name, version }: NpmManifest) => `${name}@${version}`;

/** Each bin's file by its name. Neither can lead out of the package's folder. */
export function binsOf({ name, bin }: NpmManifest): Map<string, string> {
  const bins = new Map<string, string>();
  for (const [key, target] of Object.entries(typeof bin === 'string' ? { [name]: bin } : bin)) {
    const binName = innerPath(key, 0)?.split('/').at(-1);
    const file = innerPath(posix.join('/', target), 0);
    if (binName && file) bins.set(binName, file);
  }
  return bins;
}

/** The content of a `package.json`, or nothing when it is not a JSON object. */
export function parsePackageJson(bytes: Buffer): Record<string, unknown> {
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    return {};
  }
}

function isTextEntry(entry: [string, unknown]): entry is [string, string] {
  return typeof entry[1] === 'string';
}
