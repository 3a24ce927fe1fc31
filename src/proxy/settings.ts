import type { Level } from '../../scoring/diff/index.js';
import type { LabelOverride } from '../../scoring/report.js';
import type { LockedServer, Policy } from '../gate/index.js';
import type { Target } from '../mcp/index.js';
import type { Environment } from '../net/index.js';
import type { LogSink } from './log/log-sink.js';

export const DRIFT_POLICIES = ['fail_closed', 'warn_only'] as const;
export type DriftPolicy = (typeof DRIFT_POLICIES)[number];

/** What the guard holds a server to. */
export interface ProxyRules {
  /** Without it, drift is not checked. */
  readonly locked?: LockedServer;
  readonly policy: Policy;
  /** The name by which the policy's exceptions know the server. */
  readonly serverName: string;
  /** The least level of mismatch that refuses a tool. Without it, any does. */
  readonly failOn?: Level;
  readonly driftPolicy: DriftPolicy;
  /** Refuse calls while the server's tools cannot be listed. */
  readonly requireCheck: boolean;
  /** The team's corrections to the labels of this server's tools. */
  readonly overrides?: readonly LabelOverride[];
}

export interface ProxySettings {
  readonly target: Target;
  readonly rules: ProxyRules;
  readonly logSink: LogSink;
  readonly logArguments: boolean;
  /** Written on every line of the log. */
  readonly logIdentity?: { readonly user: string; readonly host: string };
  /** The longest silence of the server on one request. */
  readonly timeoutMs: number;
  /** How many more times a read is sent after a time-out or a 5xx. */
  readonly retries: number;
  readonly checkIntervalMs: number;
  readonly env: Environment;
  /** A line for the operator. It may quote a server. */
  readonly onWarning: (text: string) => void;
  /** What a command writes to standard error. */
  readonly onStderr: (text: string) => void;
}
