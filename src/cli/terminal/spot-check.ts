import type { Classification } from '../../../classifier/index.js';
import { visibleLine } from '../../common/text/visible-text.js';
import { counted } from '../../common/text/wording.js';
import type { Style } from '../context.js';
import { paragraph, table } from './layout.js';

const MAX_NAME_WIDTH = 40;

interface Sample {
  readonly file: string;
  readonly seed: string;
  readonly entries: readonly (Pick<Classification, 'name' | 'effect' | 'capabilities'> & {
    readonly server: string;
  })[];
}

interface TakenBack {
  readonly into: string;
  readonly entries: number;
  readonly corrected: number;
  readonly confirmed: number;
}

export function renderSample({ file, seed, entries }: Sample, style: Style): string {
  const rows = entries.map(({ server, name, effect, capabilities }) => [
    visibleLine(server, MAX_NAME_WIDTH),
    visibleLine(name, MAX_NAME_WIDTH),
    [effect, ...capabilities].join(', '),
  ]);
  const advice =
    `Wrote ${counted(entries.length, 'tool')} with their evidence to ${file} (seed ${seed}). ` +
    'Where a label is wrong, edit "effect" or "capabilities"; to keep a right one as a test, set "confirmed" to true. Then:';
  return [
    table(rows, style, { header: ['SERVER', 'TOOL', 'LABELS'] }),
    `${paragraph(advice, style)}\n  assay spot-check ${file} --import`,
  ].join('\n\n');
}

export function renderTakenBack({ into, entries, corrected, confirmed }: TakenBack, style: Style): string {
  const text =
    corrected + confirmed === 0
      ? `Nothing was added: of ${counted(entries, 'tool')}, none is corrected or has "confirmed" set to true.`
      : `Of ${counted(entries, 'tool')}, ${corrected} corrected and ${confirmed} confirmed are now in ${into}. ` +
        '`npm run evaluate` scores the classifier on them.';
  return paragraph(text, style);
}
