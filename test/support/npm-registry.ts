import { onTestFinished } from 'vitest';
import { startNpmRegistry } from '../../examples/hosting/npm-registry.js';

export { npmTarball, startNpmRegistry } from '../../examples/hosting/npm-registry.js';

/** A loopback npm registry that closes when the current test ends. `NpmPackage` describes its packages. */
export async function npmRegistry(packages) {
  const registry = await startNpmRegistry(packages);
  onTestFinished(() => registry.close());
  return registry;
}
