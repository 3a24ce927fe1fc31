import type { Level } from '../../../scoring/diff/index.js';
import type { GateChange } from '../compare-definitions.js';
import type { GateFinding, Location } from '../findings.js';
import type { Installed } from '../lock/lock-file.js';
import type { ToolMismatch } from '../tool-mismatches.js';

export type VerifyStatus = 'passed' | 'failed' | 'unchecked';

export interface Refusal {
  readonly tool: string;
  readonly reason: ToolMismatch['kind'] | 'forbidden';
}

export interface VerifiedServer {
  readonly name: string;
  readonly status: VerifyStatus;
  /** Why it, or a part of it, could not be checked. A server that failed may have one too. */
  readonly reason?: string;
  readonly location: Location;
  /** How much was compared; `null` when nothing was compared. */
  readonly compared: { readonly tools: number; readonly prompts: number | null } | null;
  /** What was seen of its package, when that was taken to the sandbox. */
  readonly installed?: Installed;
  readonly score: number | null;
  /** Its worst change; `null` when nothing was compared. */
  readonly level: Level | null;
  readonly gained: string[];
  readonly changes: (GateChange & { readonly location: Location })[];
  readonly findings: (GateFinding & { readonly location: Location })[];
  /** The tools whose calls `assay proxy` would refuse under this lock and policy. */
  readonly proxyRefuses: Refusal[];
}

export interface Verification {
  readonly status: VerifyStatus;
  /** The worst change of any server; `null` when none was compared. */
  readonly level: Level | null;
  readonly failOn: Level;
  readonly lock: string;
  readonly policy: string | null;
  /** The config files and tool lists that the lock names. */
  readonly sources: string[];
  readonly servers: VerifiedServer[];
  readonly warnings: string[];
}
