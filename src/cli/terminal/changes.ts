import type { Change, Level } from '../../../scoring/diff/change.js';
import { groupedBy } from '../../common/grouped-by.js';
import { visibleLine } from '../../common/text/visible-text.js';
import type { Style } from '../context.js';
import { paragraph, table } from './layout.js';

const MAX_VALUE_LENGTH = 1200;
const MAX_NAME_LENGTH = 100;
const LEVEL_WIDTH = 'escalation'.length;
const DETAIL_INDENT = ' '.repeat(LEVEL_WIDTH + 4);

const COLOR_OF = {
  none: 'green',
  cosmetic: 'dim',
  notable: 'cyan',
  breaking: 'yellow',
  escalation: 'red',
} as const satisfies Record<Level, string>;

export function renderLevel(level: Level, { colors }: Style): string {
  return colors[COLOR_OF[level]](level);
}

/** The changes under the name of their tool or prompt, each with its level, place, before and after. */
export function renderChanges(changes: readonly Change[], style: Style): string {
  return groupedBy(changes, headingOf)
    .map((group) =>
      [style.colors.bold(headingOf(group[0])), ...group.map((change) => renderChange(change, style))].join(
        '\n',
      ),
    )
    .join('\n\n');
}

function headingOf({ subject, tool }: Change): string {
  return subject === 'instructions'
    ? subject
    : `${subject} ${visibleLine(tool, MAX_NAME_LENGTH) || '(no name)'}`;
}

function renderChange({ level, message, pointer, before, after }: Change, style: Style): string {
  const { colors } = style;
  const label = renderLevel(level, style) + ' '.repeat(LEVEL_WIDTH - level.length);
  const sides = [
    ...(before === undefined ? [] : [[colors.red('before'), valueText(before)]]),
    ...(after === undefined ? [] : [[colors.green('after '), valueText(after)]]),
  ];
  return [
    table([[label, visibleLine(message)]], style, { indent: '  ' }),
    pointer && paragraph(colors.dim(`at ${visibleLine(pointer)}`), style, DETAIL_INDENT),
    table(sides, style, { indent: DETAIL_INDENT }),
  ]
    .filter(Boolean)
    .join('\n');
}

/** A line break is spelled out, as it may be all that changed. */
function valueText(value: unknown): string {
  const text =
    typeof value === 'string' ? value.replaceAll('\n', '\\n').replaceAll('\t', '\\t') : JSON.stringify(value);
  return visibleLine(text, MAX_VALUE_LENGTH);
}
