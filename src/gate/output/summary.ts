import type { Level } from '../../../scoring/diff/index.js';
import type { GateChange } from '../compare-offers.js';
import type { GateFinding, Location } from '../findings.js';
import type { Refusal } from '../verify/verification.js';

/** What could not be seen is `unknown`, and never `good`. */
export type Tone = 'good' | 'bad' | 'unknown' | 'neutral';

/** A gate's finding, or one from a server's own report. */
export type SummaryFinding = Omit<GateFinding, 'code'> & { readonly code: string };

export interface ServerSummary {
  readonly name: string;
  readonly status: string;
  readonly tone: Tone;
  /** What the status rests on, in a line. */
  readonly detail: string;
  /** Why it, or a part of it, could not be read. */
  readonly unchecked?: string;
  readonly location: Location;
  readonly gained: readonly string[];
  readonly changes: readonly (GateChange & { readonly location?: Location })[];
  readonly findings: readonly SummaryFinding[];
  readonly proxyRefuses: readonly Refusal[];
}

/** The result of `lock`, `verify` or a config file's `check`, as the terminal, Markdown and SARIF show it. */
export interface Summary {
  readonly command: 'lock' | 'verify' | 'check';
  readonly headline: string;
  readonly tone: Tone;
  /** The level from which a change fails, where one does. */
  readonly failOn?: Level;
  readonly servers: readonly ServerSummary[];
  readonly notes: readonly string[];
  /** In our own words alone, so it may hold Markdown. */
  readonly advice?: readonly string[];
}

export function refusalWords({ tool, reason }: Refusal): string {
  return `${tool} (${reason.replaceAll('_', ' ')})`;
}

/** What a change is to, such as `tool search`. */
export function subjectWords({ subject, tool }: GateChange): string {
  return subject === 'tool' || subject === 'prompt' ? `${subject} ${tool || '(no name)'}` : subject;
}
