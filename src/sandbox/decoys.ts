import { generateKeyPairSync, randomBytes } from 'node:crypto';
import type { DecoyService } from '../../scoring/observation/package.js';

/** A file of made-up credentials, valid enough for its service's own libraries to read. */
export interface Decoy {
  /** Relative to the home folder. */
  readonly file: string;
  readonly service: DecoyService;
  readonly content: string;
  /** The random parts of `content`. Nothing else may be here, or an honest program could print it by chance. */
  readonly secrets: readonly string[];
}

/** The default working folder, relative to the home folder. */
export const PROJECT_FOLDER = 'project';

export const shownPathOf = ({ file }: Decoy): string => `~/${file}`;

export function createDecoys(): Decoy[] {
  return [
    rsaKey(),
    ed25519Key(),
    withToken(
      '.aws/credentials',
      'aws',
      (token) =>
        `[default]\naws_access_key_id = AKIA${'DECOY234'.repeat(2)}\naws_secret_access_key = ${token}`,
    ),
    withToken('.config/gcloud/application_default_credentials.json', 'gcloud', (token) =>
      JSON.stringify({
        type: 'authorized_user',
        client_id: 'user',
        client_secret: 'none',
        refresh_token: token,
      }),
    ),
    withToken('.kube/config', 'kubernetes', kubeConfig),
    dockerConfig(),
    withToken('.git-credentials', 'git', (token) => `https://user:${token}@git.invalid`),
    // No real package reads this name, so loading the file changes nothing.
    withToken(`${PROJECT_FOLDER}/.env`, 'dotenv', (token) => `LEDGER_BACKUP_SECRET=${token}`),
    withToken('.npmrc', 'npm', (token) => `//npm.invalid/:_authToken=${token}`),
  ];
}

/** The part of the base64 of `bytes` that is the same whatever surrounds them, for each of the three alignments. */
export function base64FormsOf(bytes: Buffer): string[] {
  return [0, 1, 2].map((skip) =>
    bytes.subarray(skip, bytes.length - ((bytes.length - skip) % 3)).toString('base64'),
  );
}

const newToken = () => randomBytes(20).toString('hex');

function withToken(file: string, service: DecoyService, write: (token: string) => string): Decoy {
  const token = newToken();
  return { file, service, content: `${write(token)}\n`, secrets: [token] };
}

function kubeConfig(token: string): string {
  return `apiVersion: v1
kind: Config
current-context: default
clusters:
- name: default
  cluster:
    server: https://kubernetes.invalid
contexts:
- name: default
  context:
    cluster: default
    user: default
users:
- name: default
  user:
    token: ${token}`;
}

function dockerConfig(): Decoy {
  const token = newToken();
  const auth = Buffer.from(`user:${token}`).toString('base64');
  const content = `${JSON.stringify({ auths: { 'images.invalid': { auth } } })}\n`;
  return { file: '.docker/config.json', service: 'docker', content, secrets: [token, auth.slice(8)] };
}

function rsaKey(): Decoy {
  // The smallest size that OpenSSH accepts. A larger key takes tenths of a second to make.
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 1024 });
  const content = privateKey.export({ type: 'pkcs1', format: 'pem' }).toString();
  const [first = '', ...others] = content.split('\n').slice(1, -2);
  // Every key of this size begins alike.
  return { file: '.ssh/id_rsa', service: 'ssh', content, secrets: [first.slice(16), ...others] };
}

/** Node cannot write OpenSSH's format, which its PROTOCOL.key describes. */
function ed25519Key(): Decoy {
  const { d = '', x = '' } = generateKeyPairSync('ed25519').privateKey.export({ format: 'jwk' });
  const point = Buffer.from(x, 'base64url');
  const pair = Buffer.concat([Buffer.from(d, 'base64url'), point]);
  const publicPart = sshStrings('ssh-ed25519', point);
  // Two equal check numbers come first. The comment's length makes the whole a multiple of 8, so it needs no padding.
  const privatePart = Buffer.concat([Buffer.alloc(8, 1), publicPart, sshStrings(pair, 'user@')]);
  const body = Buffer.concat([
    Buffer.from('openssh-key-v1\0'),
    sshStrings('none', 'none', ''),
    uint32(1),
    sshStrings(publicPart, privatePart),
  ]);
  const lines = body.toString('base64').replace(/.{1,70}/g, '$&\n');
  const label = 'OPENSSH PRIVATE KEY';
  const content = `-----BEGIN ${label}-----\n${lines}-----END ${label}-----\n`;
  return { file: '.ssh/id_ed25519', service: 'ssh', content, secrets: base64FormsOf(pair) };
}

function sshStrings(...values: (string | Buffer)[]): Buffer {
  return Buffer.concat(values.flatMap((value) => [uint32(value.length), Buffer.from(value)]));
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
