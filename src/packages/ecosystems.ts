import { quoted } from '../common/text/wording.js';
import { type Ecosystem, PackageError } from './types.js';

/** Each is loaded when it is first used, so that no other command waits for its libraries. */
const ECOSYSTEMS: ReadonlyMap<string, Ecosystem> = new Map([
  ['npm', onDemand('npm', async () => (await import('./npm/index.js')).resolveNpm)],
  ['pypi', onDemand('PyPI', async () => (await import('./pypi/index.js')).resolvePypi)],
  ['oci', onDemand(null, async () => (await import('./oci/index.js')).resolveImage)],
  ['mcpb', onDemand(null, async () => (await import('./mcpb/index.js')).resolveBundle)],
]);

/** The ecosystem of a listing's `registryType`. For any other type, `resolve` fails as `unsupported`. */
export function ecosystemOf(type: string): Ecosystem {
  const unsupported = async () => {
    throw new PackageError('unsupported', `packages of type ${quoted(type, 40)} are not supported`);
  };
  return ECOSYSTEMS.get(type.toLowerCase()) ?? { osvName: null, resolve: unsupported };
}

function onDemand(osvName: string | null, load: () => Promise<Ecosystem['resolve']>): Ecosystem {
  return { osvName, resolve: async (listed, settings) => (await load())(listed, settings) };
}
