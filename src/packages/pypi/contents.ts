import { open, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { PackageFacts } from '../../../scoring/observation/package.js';
import { MEBIBYTE } from '../../common/units.js';
import { theirFault } from '../fetching/failures.js';
import type { Bin } from '../types.js';
import { normalizedPypiName } from './names.js';

export const MAX_METADATA_BYTES = 4 * MEBIBYTE;
const BIN_FOLDER = '/app/bin';
/** How uv begins a Python script in an environment that may be moved. */
const SCRIPT_OPENING = "#!/bin/sh\n'''exec'";
const ENVIRONMENT = { VIRTUAL_ENV: '/app', PATH: `${BIN_FOLDER}:/opt/node/bin:/usr/local/bin:/usr/bin:/bin` };

export type MetadataFacts = Pick<PackageFacts, 'description' | 'directDependencies' | 'claimedListings'>;

/** Reads a wheel's METADATA: headers as in an email, then the README. */
export function metadataFacts(metadata: string): MetadataFacts {
  const [headers = ''] = metadata.split(/\r?\n\r?\n/, 1);
  const values = (name: string) =>
    [...headers.matchAll(new RegExp(`^${name}:(.*)`, 'gim'))].map(([, value = '']) => value.trim());
  const required = values('Requires-Dist').filter((requirement) => !/\bextra\s*==/.test(requirement));
  const claims = [...metadata.matchAll(/mcp-name:\s{0,8}([\w.-]{1,200}\/[\w.-]{0,200}\w)/g)];
  return {
    description: [...values('Summary'), ...values('Keywords')].filter(Boolean).join(' '),
    directDependencies: [
      ...new Set(required.map((text) => normalizedPypiName(text.replace(/[^\w.-].*/, '')))),
    ].sort(),
    claimedListings: [...new Set(claims.flatMap(([, name]) => name ?? []))],
  };
}

/** What one project put into a virtual environment: its metadata, and its own commands. */
export async function readInstalled(
  folder: string,
  name: string,
): Promise<{ metadata: string; bins: Bin[] }> {
  const distInfo = await distInfoOf(folder, name);
  const record = await readStart(join(distInfo, 'RECORD'), MAX_METADATA_BYTES);
  const commands = new Set(
    [...record.matchAll(/^(?:\.\.\/){3}bin\/(\w[^/,\n]*),/gm)].flatMap(([, bin]) => bin ?? []),
  );
  const present = (await readdir(join(folder, 'bin'))).filter((bin) => commands.has(bin)).sort();
  const bins: Bin[] = [];
  for (const bin of present) bins.push(await binOf(folder, bin));
  return { metadata: await readStart(join(distInfo, 'METADATA'), MAX_METADATA_BYTES), bins };
}

async function distInfoOf(folder: string, name: string): Promise<string> {
  const python = (await readdir(join(folder, 'lib'))).filter((entry) => /^python3\.\d+t?$/.test(entry));
  for (const sitePackages of python.map((entry) => join(folder, 'lib', entry, 'site-packages'))) {
    const found = (await readdir(sitePackages)).find(
      (entry) =>
        normalizedPypiName(entry.replace(/-[^-]+\.dist-info$/, '')) === name && entry.endsWith('.dist-info'),
    );
    if (found) return join(sitePackages, found);
  }
  throw theirFault(`the wheel of ${name} has no metadata under that name`);
}

/** A script is handed to Python directly, or its shell opening would be reported as programs that it started. */
async function binOf(folder: string, name: string): Promise<Bin> {
  const path = `${BIN_FOLDER}/${name}`;
  const isScript = (await readStart(join(folder, 'bin', name), SCRIPT_OPENING.length)) === SCRIPT_OPENING;
  const line = isScript ? { command: `${BIN_FOLDER}/python`, args: [path] } : { command: path, args: [] };
  return { name, ...line, env: ENVIRONMENT };
}

async function readStart(path: string, length: number): Promise<string> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.allocUnsafe(length) });
    return buffer.toString('utf8', 0, bytesRead);
  } finally {
    await file.close();
  }
}
