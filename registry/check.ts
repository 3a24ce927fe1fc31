import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { METHOD, METHOD_VERSIONS } from '../scoring/method.js';
import { buildComponents, SCHEMA_FILE } from './components.js';
import shipped from './components.json' with { type: 'json' };
import { definitionsDigest, sourceFingerprint } from './fingerprint.js';
import { PINS, type Pins } from './pins.js';
import { componentsJsonSchema } from './schema.js';

const REGENERATE = 'run `npm run components`';

const above = dirname(dirname(fileURLToPath(import.meta.url)));
/** The checkout or the installed package, whether this runs from source or from `dist/`. */
export const PACKAGE_ROOT = basename(above) === 'dist' ? dirname(above) : above;

/** The generated files of `registry/`, by name. */
export function generatedFiles(pins: Pins): Record<string, object> {
  return { 'components.json': buildComponents(pins), [SCHEMA_FILE]: componentsJsonSchema() };
}

/**
 * What is wrong with the registry under `root`; nothing when it is up to date. An installed package has no
 * source to fingerprint, so there the definitions that run are held to those that were pinned and shipped.
 */
export function checkRegistry(root = PACKAGE_ROOT, pins = PINS): string[] {
  const isCheckout = existsSync(join(root, 'scoring'));
  const pin = pins[METHOD];
  if (!pin) return [`method ${METHOD} has no pinned fingerprint: ${REGENERATE}`];
  const sameDefinitions = pin.definitions === definitionsDigest(buildComponents(pins));
  const unchanged = sameDefinitions && (!isCheckout || pin.fingerprint === sourceFingerprint(root));

  const stale = Object.entries(generatedFiles(pins)).filter(([name, content]) => {
    if (isCheckout) return !isDeepStrictEqual(readJson(join(root, 'registry', name)), content);
    return name !== SCHEMA_FILE && !isDeepStrictEqual(shipped, content);
  });
  return [
    ...(unchanged ? [] : [changedWithoutVersion()]),
    ...stale.map(([name]) => `registry/${name} is stale: ${REGENERATE}`),
  ];
}

export function changedWithoutVersion(): string {
  const when = METHOD_VERSIONS[0].released ? 'if no report can differ' : 'as it is not yet released';
  return (
    `the rules, weights or classifier changed, but the method is still ${METHOD}: ` +
    `add a version to scoring/method.ts or, ${when}, run \`npm run components -- --repin\``
  );
}

function readJson(path: string): unknown {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch {
    return undefined;
  }
}
