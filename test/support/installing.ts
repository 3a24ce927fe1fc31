import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ecosystemOf } from '../../src/packages/ecosystems.js';
import { tempDir } from './files.js';

const LIMITS = { timeoutMs: 30_000, bytes: 2 ** 24, files: 1_000 };

/** Resolves and installs with an empty cache and home folder. `listed` needs only what differs from the usual. */
export function installer(registryType, given = {}) {
  const scratch = tempDir();
  const env = { HOME: scratch, npm_config_prefix: scratch };
  const settings = { askedBy: 'census', cacheDir: join(scratch, 'cache'), env, ...given };
  const resolve = (listed, overrides = {}) =>
    ecosystemOf(registryType).resolve(
      { registryType, version: '1.0.0', transport: 'stdio', environmentVariables: [], ...listed },
      { ...settings, ...overrides, limits: { ...LIMITS, ...overrides.limits } },
    );
  const install = async (listed, overrides) => {
    const resolved = await resolve(listed, overrides);
    const folder = join(tempDir(), 'app');
    return { resolved, folder, ...(await resolved.install(folder)) };
  };
  return { home: scratch, cacheDir: settings.cacheDir, resolve, install };
}

/** The error of a promise that must fail, as plain data. */
export const failureOf = (promise) =>
  promise.then(
    () => 'it did not fail',
    ({ outcome, fault, message }) => ({ outcome, fault, message }),
  );

/** A `not_installable` failure. Without a fault, one of our own rules or limits refused it. */
export const notInstallable = (message, fault = undefined) => ({
  outcome: 'not_installable',
  fault,
  message,
});

/** Everything under a folder but its folders, sorted. */
export const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => join(entry.parentPath, entry.name).slice(folder.length + 1))
    .sort();
