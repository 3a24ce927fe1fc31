import { z } from 'zod';
import type { PackageFacts } from '../../../scoring/observation/package.js';
import { MEBIBYTE } from '../../common/units.js';
import { failedProvenance, signingRepository, subjectsOf } from '../fetching/attestations.js';
import type { Downloader } from '../fetching/download.js';
import type { InstallSettings } from '../types.js';
import { PUBLIC_INDEX, withoutLogin } from './request.js';
import type { PinnedWheel } from './uv.js';

const PUBLIC_FILE_HOST = 'files.pythonhosted.org';
const MAX_ANSWER_BYTES = 32 * MEBIBYTE;

const pageSchema = z.object({
  files: z.array(z.object({ filename: z.string(), provenance: z.string().nullish() })),
});

const attestationSchema = z.object({
  version: z.literal(1),
  verification_material: z.object({ certificate: z.string(), transparency_entries: z.array(z.unknown()) }),
  envelope: z.object({ statement: z.string(), signature: z.string() }),
});

const provenanceSchema = z.object({
  attestation_bundles: z.array(z.object({ attestations: z.array(attestationSchema) })),
});

/** Verifies the index's attestation of a wheel (PEP 740). It never fails: what it can't check is unknown. */
export async function checkProvenance(
  wheel: PinnedWheel,
  index: string | undefined,
  downloader: Downloader,
  settings: InstallSettings,
): Promise<PackageFacts['provenance']> {
  // The name of a package from the user's private index must not be sent to the public one.
  const asked = index ?? (URL.parse(wheel.url)?.host === PUBLIC_FILE_HOST ? PUBLIC_INDEX : undefined);
  if (!asked) return { state: 'unknown', detail: 'The index was not asked for an attestation.' };
  const read = (url: string, label: string, accept: string) =>
    downloader.fetch(
      { url, label, keeper: 'ours', headers: { accept }, maxBytes: MAX_ANSWER_BYTES },
      (response) => response.json(),
    );
  try {
    const pageUrl = `${withoutLogin(asked)}/${wheel.name}/`;
    const page = pageSchema.safeParse(
      await read(pageUrl, "the index's page", 'application/vnd.pypi.simple.v1+json'),
    );
    const link = page.data?.files.find(({ filename }) => filename === wheel.filename)?.provenance;
    if (!link) return { state: 'unknown', detail: 'The index offers no attestation.' };
    const answer = await read(
      new URL(link, pageUrl).href,
      'the attestation',
      'application/vnd.pypi.integrity.v1+json',
    );
    const [attestation] = provenanceSchema
      .parse(answer)
      .attestation_bundles.flatMap((bundle) => bundle.attestations);
    if (!attestation) return { state: 'unknown', detail: 'The index offers no attestation.' };
    if (!subjectsOf(attestation.envelope.statement).some(({ digest }) => digest.sha256 === wheel.sha256)) {
      return { state: 'invalid', detail: `The attestation is not about ${wheel.filename}.` };
    }
    return {
      state: 'verified',
      repository: await signingRepository(sigstoreBundleOf(attestation), settings),
    };
  } catch (error) {
    return failedProvenance(error);
  }
}

function sigstoreBundleOf({ verification_material: material, envelope }: z.infer<typeof attestationSchema>) {
  return {
    mediaType: 'application/vnd.dev.sigstore.bundle.v0.3+json',
    verificationMaterial: {
      certificate: { rawBytes: material.certificate },
      tlogEntries: material.transparency_entries,
    },
    dsseEnvelope: {
      payload: envelope.statement,
      payloadType: 'application/vnd.in-toto+json',
      signatures: [{ sig: envelope.signature }],
    },
  };
}
