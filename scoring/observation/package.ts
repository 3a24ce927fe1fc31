import { z } from 'zod';

export const PACKAGE_OUTCOMES = [
  'started',
  'needs_configuration',
  'needs_network',
  'install_script_failed',
  'not_installable',
  'exited',
  'timed_out',
  'known_malware',
  'unsupported',
  'no_sandbox',
] as const;

/** Whose credentials a decoy file pretends to hold. */
export const DECOY_SERVICES = [
  'ssh',
  'aws',
  'gcloud',
  'kubernetes',
  'docker',
  'git',
  'dotenv',
  'npm',
] as const;

/** What the registry and the package's own files say. None of its code has to run for this. */
export const packageFactsSchema = z.object({
  /** The verified hash of the package's own archive or manifest, such as `sha512-…` or `sha256:…`. */
  integrity: z.string(),
  /** A digest of the name, version and hash of every package in the resolved tree. */
  treeDigest: z.string(),
  /** The package's own description and keywords. */
  description: z.string(),
  directDependencies: z.array(z.string()),
  /** The listings that the package says it belongs to; `null` when its format has no place to say so. */
  claimedListings: z.array(z.string()).nullable(),
  /** In the whole tree. `script` is the hook and its command. */
  installScripts: z.array(z.object({ name: z.string(), version: z.string(), script: z.string() })),
  /** `unknown` when the registry has no such mark. A yanked release counts as deprecated. */
  deprecation: z.object({
    state: z.enum(['current', 'deprecated', 'unknown']),
    message: z.string().optional(),
  }),
  /** `unknown` when the registry offers no attestation, or it could not be checked. */
  provenance: z.object({
    state: z.enum(['verified', 'invalid', 'unknown']),
    /** The source repository that a verified attestation names. */
    repository: z.string().optional(),
    detail: z.string().optional(),
  }),
});

/** An OSV record that matches a package of the resolved tree. */
export const advisorySchema = z.object({
  id: z.string(),
  kind: z.enum(['malware', 'vulnerability']),
  severity: z.enum(['critical', 'high', 'moderate', 'low', 'unknown']),
  name: z.string(),
  version: z.string(),
  summary: z.string(),
  fixedIn: z.string().optional(),
});

/** Something that a try added to what the listing says. `name` is that of the variable, flag, bin and so on. */
export const additionSchema = z.object({
  /** `argument` is a flag when its name starts with a dash, and otherwise positional. */
  kind: z.enum(['variable', 'argument', 'bin', 'subcommand', 'install_script']),
  name: z.string(),
  /** The value that we made up, when there was one. */
  value: z.string().optional(),
});

export const startTrySchema = z.object({
  /** Empty for the first try, which is exactly as listed. */
  additions: z.array(additionSchema),
  /** The bin's name and its arguments. */
  command: z.array(z.string()),
  /** The names of the variables that were set. */
  variables: z.array(z.string()),
  /** `list_failed`: it made the handshake, and its tool list failed for a reason that may be ours. */
  result: z.enum(['started', 'exited', 'timed_out', 'not_mcp', 'list_failed']),
  /** The end of what it printed, when it did not start. */
  lastOutput: z.string().optional(),
});

/** What the package touched in the sandbox, over all tries. */
export const behaviourSchema = z.object({
  /** Names that it looked up, and addresses that it dialled. */
  hosts: z.array(z.string()),
  /** Command lines of the programs that it started. */
  programs: z.array(z.string()),
  decoys: z.array(
    z.object({
      path: z.string(),
      service: z.enum(DECOY_SERVICES),
      how: z.enum(['opened', 'echoed']),
      /** The traced call that opened it, or the text around the echo. */
      quote: z.string(),
    }),
  ),
  /** Why the watch was cut short or missed something. Empty lists then show nothing. */
  incomplete: z.string().optional(),
});

/** What became of one package of a listing. Its probes are beside it, in the endpoint. */
export const packageRecordSchema = z.object({
  type: z.string(),
  /** As the listing or the user gave it. */
  identifier: z.string(),
  /** The version that was resolved, or else the one that was asked for; empty when neither is known. */
  version: z.string(),
  /** How the version was chosen, when no exact one was asked for. */
  versionNote: z.string().optional(),
  outcome: z.enum(PACKAGE_OUTCOMES),
  /** Why it did not start: its own last output, or what is missing. */
  detail: z.string().optional(),
  /**
   * Only with `not_installable`. `theirs`: no client could install it. `ours`: our registry, network or disk
   * failed. Absent when one of our own limits or rules refused it.
   */
  fault: z.enum(['theirs', 'ours']).optional(),
  /** When it was installed and started. A result that is carried over is older than its observation. */
  checkedAt: z.iso.datetime(),
  /** `null` when it could not be resolved. */
  facts: packageFactsSchema.nullable(),
  /** `null` when the tree was not checked against any records. */
  advisories: z.array(advisorySchema).nullable(),
  tries: z.array(startTrySchema),
  /** `null` when it was never run. */
  behaviour: behaviourSchema.nullable(),
});

export function isMalware({ kind }: Advisory): boolean {
  return kind === 'malware';
}

export type PackageOutcome = (typeof PACKAGE_OUTCOMES)[number];
export type DecoyService = (typeof DECOY_SERVICES)[number];
export type PackageFacts = z.infer<typeof packageFactsSchema>;
export type Advisory = z.infer<typeof advisorySchema>;
export type Addition = z.infer<typeof additionSchema>;
export type StartTry = z.infer<typeof startTrySchema>;
export type Behaviour = z.infer<typeof behaviourSchema>;
export type PackageRecord = z.infer<typeof packageRecordSchema>;
