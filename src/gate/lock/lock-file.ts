import { z } from 'zod';
import { givenCredentialsSchema } from '../given-credentials.js';
import { launchSchema } from '../launch/launch.js';

export const NEWEST_LOCK_VERSION = 2;
export const DEFAULT_LOCK_PATH = 'assay.lock.json';

const digestSchema = z.string().regex(/^[0-9a-f]{64}$/, 'expected 64 hex digits');

const lockedPromptSchema = z.strictObject({
  name: z.string(),
  digest: digestSchema,
  definition: z.unknown(),
});

// Labels are only for the reviewer, so any text is accepted. A comparison classifies both sides again.
const lockedToolSchema = lockedPromptSchema.extend({ effect: z.string(), capabilities: z.array(z.string()) });

/** Paths are relative to the lock file, with forward slashes. */
const sourceSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('command_line') }),
  z.strictObject({ kind: z.literal('tool_list'), path: z.string() }),
  z.strictObject({ kind: z.literal('config'), path: z.string(), entry: z.string() }),
]);

const packageSchema = z.strictObject({
  ecosystem: z.string(),
  name: z.string(),
  version: z.string().nullable(),
  pinned: z.boolean(),
});

/** What was seen of a package that started in the sandbox. */
const installedSchema = z.strictObject({
  version: z.string(),
  integrity: z.string(),
  treeDigest: z.string(),
  installScripts: z.array(z.string()),
  hosts: z.array(z.string()),
});

const lockEntrySchema = z.strictObject({
  name: z
    .string()
    .min(1)
    .describe("The server's name. It is `NAME@FILE` when a config file's name for it is taken."),
  source: sourceSchema.describe('Where it came from: the command line, a config file or a saved tool list.'),
  launch: launchSchema
    .nullable()
    .describe('Its URL or command, without secrets; `null` for a saved tool list.'),
  package: packageSchema
    .optional()
    .describe('The package that its command runs, and whether the version is exact.'),
  credentials: givenCredentialsSchema
    .optional()
    .describe('What `lock` was given for it: names, references and paths, and no secret.'),
});

export const lockedServerSchema = lockEntrySchema.extend({
  installed: installedSchema
    .optional()
    .describe(
      "Its package's version, hash, dependency digest, install scripts and hosts. A server that has this is started only in the sandbox.",
    ),
  clientCapabilities: z
    .array(z.string())
    .optional()
    .describe(
      'What assay declared as a client when it listed the tools. Without it, `verify` compares the list that a plain client gets.',
    ),
  capableOnlyTools: z
    .array(z.string())
    .optional()
    .describe('The tools that a client without those capabilities is not shown.'),
  scopes: z.array(z.string()).describe('The OAuth scopes that were used.'),
  capabilities: z
    .array(z.string())
    .describe(
      'What its tools can do, for the reviewer. `verify` labels both sides afresh, so upgrading assay reports no change.',
    ),
  instructions: z
    .strictObject({ digest: digestSchema, text: z.string() })
    .nullable()
    .describe('Its instructions and their digest.'),
  tools: z.array(lockedToolSchema).describe("Each tool's whole definition, digest and labels."),
  prompts: z
    .array(lockedPromptSchema)
    .nullable()
    .describe("Each prompt's definition and digest; `null` when they could not be read."),
});

export const lockFileSchema = z.strictObject({
  lockfileVersion: z
    .literal([1, NEWEST_LOCK_VERSION])
    .describe(
      '2 if a server has `installed` or `clientCapabilities`, and otherwise 1. Release 0.1.0 refuses version 2.',
    ),
  configs: z.array(z.string()).describe('The config files whose servers must all be in the lock.'),
  servers: z.array(lockedServerSchema).describe('The locked servers.'),
  unread: z
    .array(lockEntrySchema)
    .describe('Config entries whose tools have never been read. Only what starts them is locked.'),
});

export type LockSource = z.infer<typeof sourceSchema>;
export type Package = z.infer<typeof packageSchema>;
export type Installed = z.infer<typeof installedSchema>;
export type LockedPrompt = z.infer<typeof lockedPromptSchema>;
export type LockedTool = z.infer<typeof lockedToolSchema>;
export type LockEntry = z.infer<typeof lockEntrySchema>;
export type LockedServer = z.infer<typeof lockedServerSchema>;
export type LockFile = z.infer<typeof lockFileSchema>;

export const EMPTY_LOCK: LockFile = { lockfileVersion: 1, configs: [], servers: [], unread: [] };

/** The oldest version that holds these servers, so that an earlier release can read a lock that needs nothing newer. */
export function versionFor({ servers }: LockFile): LockFile['lockfileVersion'] {
  return servers.some(({ installed, clientCapabilities }) => installed ?? clientCapabilities)
    ? NEWEST_LOCK_VERSION
    : 1;
}

export function entriesOf(lock: LockFile): LockEntry[] {
  return [...lock.servers, ...lock.unread];
}

export function wasRead(entry: LockEntry | undefined): entry is LockedServer {
  return entry !== undefined && 'tools' in entry;
}
