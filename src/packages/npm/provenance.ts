import { z } from 'zod';
import type { PackageFacts } from '../../../scoring/observation/package.js';
import { failedProvenance, signingRepository, subjectsOf } from '../fetching/attestations.js';
import type { InstallSettings } from '../types.js';
import { idOf, type NpmManifest } from './manifest.js';
import { type RegistryClient, requiredHash } from './registry-client.js';

type Provenance = PackageFacts['provenance'];

const attestationsSchema = z.object({
  attestations: z.array(
    z.object({
      predicateType: z.string(),
      bundle: z.looseObject({ dsseEnvelope: z.looseObject({ payload: z.string() }) }),
    }),
  ),
});

/** Verifies the registry's attestation of where a package was built. It never fails: what it can't check is unknown. */
export async function checkProvenance(
  root: NpmManifest,
  client: RegistryClient,
  settings: InstallSettings,
): Promise<Provenance> {
  const url = root.dist.attestations?.url;
  if (!url) return { state: 'unknown', detail: 'The registry offers no attestation.' };
  try {
    const { attestations } = attestationsSchema.parse(await client.attestations(root.name, url));
    const bundle = attestations.find(({ predicateType }) =>
      predicateType.includes('slsa.dev/provenance'),
    )?.bundle;
    if (!bundle) return { state: 'unknown', detail: 'No attestation says where it was built.' };
    if (!isAbout(root, bundle.dsseEnvelope.payload)) {
      return { state: 'invalid', detail: `The attestation is not about the archive of ${idOf(root)}.` };
    }
    return { state: 'verified', repository: await signingRepository(bundle, settings) };
  } catch (error) {
    return failedProvenance(error);
  }
}

function isAbout(root: NpmManifest, payload: string): boolean {
  const subject = subjectsOf(payload);
  const { algorithm, hex } = requiredHash(root);
  if (!subject.some(({ digest }) => digest[algorithm])) throw new Error(`it has no ${algorithm} hash`);
  return subject.some(
    ({ name, digest }) => decodeURIComponent(name) === `pkg:npm/${idOf(root)}` && digest[algorithm] === hex,
  );
}
