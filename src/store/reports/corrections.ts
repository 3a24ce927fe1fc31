import type { Capability, Risk } from '../../../classifier/types.js';
import type { Band, Status } from '../../../scoring/report.js';

/** A report as a correction quotes it. */
export interface ReportOutline {
  readonly method: string;
  readonly status: Status;
  readonly score: number | null;
  readonly band: Band | null;
  readonly risk: Risk;
  readonly capabilities: Capability[] | null;
}

export interface LabelChange {
  readonly tool: string;
  readonly label: string;
  readonly change: 'gained' | 'lost';
}

/** A report that differs because we changed our mind, not because the server changed. */
export interface NewCorrection {
  readonly reason: string;
  readonly before: ReportOutline;
  readonly after: ReportOutline;
  readonly labels: LabelChange[];
}
