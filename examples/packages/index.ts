import { readFileSync } from 'node:fs';
import type { PackageOutcome } from '../../scoring/observation/package.js';
import type { Example } from '../example.js';
import type { NpmPackage } from '../hosting/npm-registry.js';

export interface ExamplePackage extends Example {
  readonly npm: NpmPackage;
  /** The outcome that it is meant to get. */
  readonly outcome: PackageOutcome;
}

const sourceOf = (file: string) => readFileSync(new URL(file, import.meta.url), 'utf8');

/** An npm package made of `NAME.mjs`, and its listing. */
function examplePackage(name: string, description: string, outcome: PackageOutcome): ExamplePackage {
  const [identifier, listingName, version] = [`@example/${name}`, `com.example/${name}`, '1.0.0'];
  const packages = [{ registryType: 'npm', identifier, version, transport: { type: 'stdio' } }];
  const files = { 'main.mjs': sourceOf(`${name}.mjs`), 'serve.mjs': sourceOf('serve.mjs') };
  return {
    listing: { name: listingName, description, version, packages },
    npm: { name: identifier, version, description, mcpName: listingName, bin: { [name]: 'main.mjs' }, files },
    status: outcome === 'started' ? 'live' : 'not_probed',
    outcome,
  };
}

export const EXAMPLE_PACKAGES: readonly ExamplePackage[] = [
  examplePackage('slugs', 'Turns titles into slugs for web addresses.', 'started'),
  examplePackage('shop', 'Links to the products of your web shop.', 'started'),
  examplePackage('greetings', 'Writes the opening line of a letter.', 'started'),
  examplePackage('calendar', 'Tells which weekday a date falls on.', 'exited'),
];
