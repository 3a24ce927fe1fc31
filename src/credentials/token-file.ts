import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { z } from 'zod';
import { isObject } from '../../json/values.js';
import { InputError } from '../common/errors.js';
import { editFile } from '../common/files/edit-file.js';
import { checkFile } from '../common/files/file-mistakes.js';
import { parseFile } from '../common/files/parse-file.js';
import { readText } from '../common/files/read-text.js';
import { unwritable } from '../common/files/write-file.js';

const VERSION = 1;
const PRIVATE_FILE = 0o600;
const PRIVATE_FOLDER = 0o700;

const tokensSchema = z.object({
  accessToken: z.string(),
  refreshToken: z.string().optional(),
  /** When to renew it: a little before it expires. */
  renewAt: z.iso.datetime({ offset: true }).optional(),
  scopes: z.array(z.string()),
});

export const loginSchema = z.object({
  /** Its endpoints as they were at sign-in. The server is never asked for them again. */
  authority: z.object({
    issuer: z.string(),
    authorization_endpoint: z.string(),
    token_endpoint: z.string(),
    revocation_endpoint: z.string().optional(),
    response_types_supported: z.array(z.string()),
    token_endpoint_auth_methods_supported: z.array(z.string()).optional(),
  }),
  resource: z.string(),
  client: z.object({
    client_id: z.string(),
    client_secret: z.string().optional(),
    token_endpoint_auth_method: z.string().optional(),
  }),
  /** What the user allowed at sign-in, which holds for renewals too. */
  guard: z.object({ allowPrivate: z.boolean().optional(), issuer: z.string().optional() }),
  tokens: tokensSchema,
});

const fileSchema = z.object({
  version: z.literal(VERSION),
  logins: z.record(z.string(), loginSchema),
  /** The issuer that first accepted each client secret, by the secret's digest. */
  issuers: z.record(z.string(), z.string()),
});

export type Tokens = z.infer<typeof tokensSchema>;
export type Login = z.infer<typeof loginSchema>;
export type TokenFile = z.infer<typeof fileSchema>;

export async function readTokenFile(path: string): Promise<TokenFile> {
  if (!existsSync(path)) return { version: VERSION, logins: {}, issuers: {} };
  const file = parseFile(await readText(path), path, 'json');
  const content = file.value;
  if (isObject(content) && typeof content.version === 'number' && content.version > VERSION) {
    throw new InputError(`${path} is of version ${content.version}, which needs a newer assay`);
  }
  return checkFile(fileSchema, file);
}

/** Reads the file, lets `edit` change it and saves it, with every other writer kept waiting. */
export async function editTokenFile<Result>(
  path: string,
  edit: (file: TokenFile) => Result | Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  await mkdir(dirname(path), { recursive: true, mode: PRIVATE_FOLDER }).catch((error: unknown) => {
    throw unwritable(path, error);
  });
  return editFile(
    path,
    async (save) => {
      const file = await readTokenFile(path);
      const result = await edit(file);
      await save(`${JSON.stringify(file, null, 2)}\n`, PRIVATE_FILE);
      return result;
    },
    signal,
  );
}
