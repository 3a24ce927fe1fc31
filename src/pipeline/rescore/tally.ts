import { HIGH_RISK_CAPABILITIES } from '../../../classifier/index.js';
import type { LabelOverride, Report } from '../../../scoring/report.js';
import type { LabelChange, NewCorrection } from '../../store/reports/corrections.js';
import { overrideKey } from '../../store/server-memory.js';

/** The lists are bounded, so that memory stays flat however many reports change. The counts are whole. */
const MAX_LISTED_LABELS = 1000;
const MAX_LISTED_MOVES = 20;

const ACCUSATORY_LABELS: ReadonlySet<string> = new Set([...HIGH_RISK_CAPABILITIES, 'poisoned']);

export interface ScoreMove {
  readonly server: string;
  readonly before: number | null;
  readonly after: number | null;
}

export interface RescoreTally {
  /** Observations replayed. */
  readonly examined: number;
  /** Servers with a report that differs. */
  readonly changed: number;
  /** Reports that differ; more than `changed` only with history. */
  readonly changedReports: number;
  /** Reports that differ in the method's version alone. They get the new version and no correction. */
  readonly restamped: number;
  /** Reports left as they were, because our own code failed on them. */
  readonly errors: number;
  /** Overrides that fit no tool that was replayed: mistyped, lapsed, or of a server that was not read. */
  readonly unusedOverrides: LabelOverride[];
  readonly scores: {
    readonly up: number;
    readonly down: number;
    /** Over the reports whose score moved. */
    readonly meanChange: number;
    readonly bandChanges: number;
    readonly largest: ScoreMove[];
  };
  /** `exec`, `financial` and `poisoned`. */
  readonly accusations: {
    readonly gained: number;
    readonly lost: number;
    readonly labels: (LabelChange & { readonly server: string })[];
  };
}

/** Adds up a rescoring. A server's reports must arrive together. */
export class Tally {
  readonly counts = { examined: 0, changed: 0, changedReports: 0, restamped: 0, errors: 0 };
  readonly #scores = { up: 0, down: 0, bandChanges: 0 };
  readonly #accusations = { gained: 0, lost: 0 };
  readonly #labels: RescoreTally['accusations']['labels'] = [];
  readonly #labelsOfServer = new Set<string>();
  readonly #unused: Map<string, LabelOverride>;
  #largest: ScoreMove[] = [];
  #totalChange = 0;
  #server: string | undefined;

  constructor(overrides: readonly LabelOverride[]) {
    this.#unused = new Map(overrides.map((override) => [keyOf(override), override]));
  }

  examine(report: Report | undefined): void {
    this.counts.examined++;
    for (const override of report?.overrides ?? []) this.#unused.delete(keyOf(override));
  }

  add(server: string, { before, after, labels }: NewCorrection): void {
    this.counts.changedReports++;
    if (server !== this.#server) {
      this.#server = server;
      this.#labelsOfServer.clear();
      this.counts.changed++;
    }
    if (before.band !== after.band) this.#scores.bandChanges++;
    if (before.score !== after.score) this.#addMove({ server, before: before.score, after: after.score });
    for (const label of labels) if (ACCUSATORY_LABELS.has(label.label)) this.#addLabel(server, label);
  }

  result(): RescoreTally {
    const moved = this.#scores.up + this.#scores.down;
    const meanChange = moved === 0 ? 0 : Math.round((10 * this.#totalChange) / moved) / 10;
    return {
      ...this.counts,
      unusedOverrides: [...this.#unused.values()],
      scores: { ...this.#scores, meanChange, largest: this.#largest },
      accusations: { ...this.#accusations, labels: this.#labels },
    };
  }

  #addMove(move: ScoreMove): void {
    const sizeOf = ({ before, after }: ScoreMove) => (after ?? 0) - (before ?? 0);
    this.#scores[sizeOf(move) > 0 ? 'up' : 'down']++;
    this.#totalChange += sizeOf(move);
    this.#largest = [...this.#largest, move]
      .sort((one, other) => Math.abs(sizeOf(other)) - Math.abs(sizeOf(one)))
      .slice(0, MAX_LISTED_MOVES);
  }

  #addLabel(server: string, label: LabelChange): void {
    const key = `${label.change} ${label.label} ${label.tool}`;
    if (this.#labelsOfServer.has(key)) return;
    this.#labelsOfServer.add(key);
    this.#accusations[label.change]++;
    if (this.#labels.length < MAX_LISTED_LABELS) this.#labels.push({ server, ...label });
  }
}

function keyOf(override: LabelOverride): string {
  return `${override.server} ${overrideKey(override)}`;
}
