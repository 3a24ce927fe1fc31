import { join } from 'node:path';
import { z } from 'zod';
import type { PackageFacts } from '../../../scoring/observation/package.js';
import { codeOf, messageOf } from '../../common/errors.js';
import type { InstallSettings } from '../types.js';

const TRUST_TIMEOUT_MS = 5_000;
/** The certificate extension in which Sigstore's authority names the source repository. */
const SOURCE_REPOSITORY_OID = '1.3.6.1.4.1.57264.1.12';
/** Errors that show an attestation to be wrong. Any other may come from our trust root or library. */
const DISPROVING_CODES = ['SIGNATURE_ERROR', 'TLOG_BODY_ERROR'];

const statementSchema = z.object({
  subject: z.array(z.object({ name: z.string(), digest: z.record(z.string(), z.string()) })),
});

/** The files that an in-toto statement, in base64, is about. */
export function subjectsOf(payload: string) {
  return statementSchema.parse(JSON.parse(Buffer.from(payload, 'base64').toString())).subject;
}

/** What an error in checking an attestation says of the package. */
export function failedProvenance(error: unknown): PackageFacts['provenance'] {
  if (DISPROVING_CODES.includes(codeOf(error) ?? '')) {
    return { state: 'invalid', detail: `The attestation does not verify: ${messageOf(error)}.` };
  }
  const reason = error instanceof z.ZodError ? 'it is in a form that we do not know' : messageOf(error);
  return { state: 'unknown', detail: `The attestation could not be checked: ${reason}.` };
}

/** The repository is read from the certificate, because the signer can write anything in the statement. */
export async function signingRepository(
  bundle: unknown,
  { cacheDir, sigstoreMirror }: InstallSettings,
): Promise<string> {
  const { createVerifier } = await import('sigstore');
  const verifier = await createVerifier({
    tufCachePath: join(cacheDir, 'sigstore'),
    tufMirrorURL: sigstoreMirror?.url,
    tufRootPath: sigstoreMirror?.rootFile,
    tufForceCache: true,
    timeout: TRUST_TIMEOUT_MS,
    retry: 0,
  });
  const { identity } = verifier.verify(bundle as Parameters<typeof verifier.verify>[0]);
  const value = identity?.oids?.find(({ oid }) => oid?.id.join('.') === SOURCE_REPOSITORY_OID)?.value;
  // The value is a DER string, whose text follows its tag and length.
  const repository = value && /https?:\/\/.+$/.exec(value.toString('latin1'))?.[0];
  if (!repository) throw new Error('its certificate names no repository');
  return repository;
}
