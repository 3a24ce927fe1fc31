import type { Allowance } from '../fetching/allowance.js';
import { ourFault, refused, theirFault } from '../fetching/failures.js';
import { type InstallerProgram, publishable, withScratch } from '../fetching/programs.js';
import { PackageError } from '../types.js';
import type { ImageSource } from './manifests.js';
import type { ImageReference } from './reference.js';

/** Reads an image that the user asked for through skopeo, which knows their logins and mirrors. */
export function skopeoSource(
  { name, origin }: ImageReference,
  { skopeo, cacheFolder }: { skopeo: InstallerProgram; cacheFolder: string },
  allowance: Allowance,
): ImageSource {
  const tlsOption = (flag: string) => (origin.startsWith('http:') ? [`${flag}=false`] : []);
  const image = (tagOrDigest: string) =>
    `docker://${name}${tagOrDigest.includes(':') ? '@' : ':'}${tagOrDigest}`;
  const inspect = (...own: string[]) =>
    withScratch(cacheFolder, async (scratch) => {
      const args = ['inspect', '--raw', ...tlsOption('--tls-verify'), ...own];
      return (await skopeo.run({ args, scratch, failure: imageFailure }, allowance)).stdout;
    });
  return {
    manifest: (tagOrDigest) => inspect(image(tagOrDigest)),
    config: (manifestDigest) => inspect('--config', image(manifestDigest)),
    prepareCopy: async ({ manifestDigest }) => [...tlsOption('--src-tls-verify'), image(manifestDigest)],
  };
}

/** skopeo and umoci have no error codes, so their words are read. Words that we don't know put the fault on us. */
export function imageFailure(stderr: string): PackageError {
  const lastLine = stderr.trim().split('\n').at(-1) ?? '';
  const message = publishable(lastLine.replace(/^.*level=\w+ msg="(.*)"$/, '$1').replaceAll('\\"', '"'));
  if (/no space left|quota exceeded/i.test(lastLine)) return ourFault(message);
  if (/manifest unknown|name unknown|StatusCode: 404/i.test(lastLine)) return theirFault(message);
  if (/unauthorized|denied: |authentication required/i.test(lastLine)) {
    return refused(`the image does not exist, or needs a login (\`skopeo login\`): ${message}`);
  }
  if (/zstd|media ?type/i.test(lastLine)) {
    return new PackageError(
      'unsupported',
      `this machine's skopeo and umoci cannot unpack its layers: ${message}`,
    );
  }
  if (/diffid mismatch|invalid tar header|gzip: invalid/.test(lastLine)) return theirFault(message);
  return ourFault(message);
}
