import type { Level } from '../../../scoring/diff/index.js';
import type { GateChange } from '../compare-definitions.js';
import type { GateFinding, Location } from '../findings.js';
import type { Refusal } from '../verify/verification.js';

/** What could not be seen is `unknown`, and never `good`. */
export type SummaryTone = 'good' | 'bad' | 'unknown' | 'neutral';

/** A gate's finding, or one from a server's own report. */
export type SummaryFinding = Omit<GateFinding, 'code'> & { readonly code: string };

export interface GateServerSummary {
  readonly name: string;
  readonly status: string;
  readonly tone: SummaryTone;
  /** One line that explains the status. */
  readonly detail: string;
  /** Why it, or a part of it, could not be read. */
  readonly unchecked?: string;
  /** What its package touched in the sandbox. */
  readonly touched?: string;
  /** Absent for a server that no file describes. */
  readonly location?: Location;
  readonly gained: readonly string[];
  readonly changes: readonly (GateChange & { readonly location?: Location })[];
  readonly findings: readonly SummaryFinding[];
  readonly proxyRefuses: readonly Refusal[];
}

/** The result of `lock`, `verify` or `check`, as the terminal, Markdown and SARIF show it. */
export interface Summary {
  readonly command: 'lock' | 'verify' | 'check';
  readonly headline: string;
  readonly tone: SummaryTone;
  /** The level from which a change fails, where one does. */
  readonly failOn?: Level;
  readonly servers: readonly GateServerSummary[];
  readonly notes: readonly string[];
  /** Holds no text from a server or a file, so it may use Markdown. */
  readonly advice?: readonly string[];
}

export function refusalWords({ tool, reason }: Refusal): string {
  return `${tool} (${reason.replaceAll('_', ' ')})`;
}

/** What a change is to, such as `tool search`. */
export function subjectWords({ subject, tool }: GateChange): string {
  return subject === 'tool' || subject === 'prompt' ? `${subject} ${tool || '(no name)'}` : subject;
}
