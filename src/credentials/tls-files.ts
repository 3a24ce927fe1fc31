import { createPrivateKey, type KeyObject, X509Certificate } from 'node:crypto';
import { InputError } from '../common/errors.js';
import { readText } from '../common/files/read-text.js';
import { MEBIBYTE } from '../common/units.js';
import type { Credentials, Environment } from '../net/index.js';
import type { CredentialSpec } from './types.js';

const MAX_PEM_BYTES = 4 * MEBIBYTE;
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g;
const PASSPHRASE_VARIABLE = 'ASSAY_KEY_PASSPHRASE';

type TlsCredentials = Pick<Credentials, 'cert' | 'key' | 'ca'>;

/** Reads and checks the files now, since TLS would fail on them later and make it look the server's fault. */
export async function readTlsFiles(
  { cert, key, ca }: CredentialSpec,
  env: Environment,
): Promise<TlsCredentials> {
  if (key !== undefined && cert === undefined) throw new InputError(`the key ${key} needs its certificate`);
  return {
    ...(cert !== undefined && (await readIdentity(cert, key ?? cert, env))),
    ...(ca !== undefined && { ca: (await readCertificates(ca)).join('') }),
  };
}

async function readIdentity(certPath: string, keyPath: string, env: Environment): Promise<TlsCredentials> {
  const chain = await readCertificates(certPath);
  const [own] = chain;
  const key = await readKey(keyPath, env);
  if (!own.checkPrivateKey(key)) {
    throw new InputError(`the key in ${keyPath} does not belong to the certificate in ${certPath}`);
  }
  if (Date.parse(own.validTo) < Date.now()) {
    throw new InputError(`the certificate in ${certPath} expired on ${own.validTo}`);
  }
  return { cert: chain.join(''), key: key.export({ type: 'pkcs8', format: 'pem' }) };
}

async function readCertificates(path: string): Promise<[X509Certificate, ...X509Certificate[]]> {
  const [first, ...rest] = ((await readPem(path)).match(CERTIFICATE) ?? []).map((pem, index) => {
    try {
      return new X509Certificate(pem);
    } catch {
      throw new InputError(`certificate number ${index + 1} in ${path} is damaged`);
    }
  });
  if (!first) throw new InputError(`${path} holds no certificate in PEM form (BEGIN CERTIFICATE)`);
  return [first, ...rest];
}

async function readKey(path: string, env: Environment): Promise<KeyObject> {
  const pem = await readPem(path);
  if (!pem.includes('PRIVATE KEY-----')) {
    throw new InputError(`${path} holds no private key in PEM form (BEGIN PRIVATE KEY)`);
  }
  try {
    return createPrivateKey({ key: pem, passphrase: env[PASSPHRASE_VARIABLE] ?? '' });
  } catch {
    throw new InputError(
      pem.includes('ENCRYPTED')
        ? `the key in ${path} is encrypted, and ${PASSPHRASE_VARIABLE} does not hold its passphrase`
        : `the key in ${path} is damaged`,
    );
  }
}

/** OpenSSL refuses the indentation that a key picks up in a YAML file or a mail. */
async function readPem(path: string): Promise<string> {
  const lines = (await readText(path, { maxBytes: MAX_PEM_BYTES })).split('\n');
  return lines.map((line) => line.trim()).join('\n');
}
