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
  name: z.string().min(1),
  source: sourceSchema,
  /** Without its secrets; `null` for a saved tool list. */
  launch: launchSchema.nullable(),
  package: packageSchema.optional(),
  /** What `lock` was given for it: names, references and paths, and no secret. */
  credentials: givenCredentialsSchema.optional(),
});

const lockedServerSchema = lockEntrySchema.extend({
  /** A server that has this is only ever started in the sandbox. */
  installed: installedSchema.optional(),
  /** What we declared as a client when we read it. Absent for nothing, and for a saved tool list. */
  clientCapabilities: z.array(z.string()).optional(),
  /** The tools that a client without those capabilities is not shown. */
  capableOnlyTools: z.array(z.string()).optional(),
  scopes: z.array(z.string()),
  capabilities: z.array(z.string()),
  instructions: z.strictObject({ digest: digestSchema, text: z.string() }).nullable(),
  tools: z.array(lockedToolSchema),
  /** `null` when they could not be read. */
  prompts: z.array(lockedPromptSchema).nullable(),
});

export const lockFileSchema = z.strictObject({
  lockfileVersion: z.literal([1, NEWEST_LOCK_VERSION]),
  /** Client config files. Every server in them must be in the lock. */
  configs: z.array(z.string()),
  servers: z.array(lockedServerSchema),
  /** Servers of those files whose tools have never been read. Only what starts them is locked. */
  unread: z.array(lockEntrySchema),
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
