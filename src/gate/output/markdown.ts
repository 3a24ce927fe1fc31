import { visibleLine } from '../../common/text/visible-text.js';
import type { GateChange } from '../compare-definitions.js';
import { type GateServerSummary, refusalWords, type Summary, subjectWords } from './summary.js';

/** GitHub drops a job summary of over 1 MiB. */
export const MAX_BYTES = 1_000_000;
const MAX_TEXT_LENGTH = 1200;
const CUT_SHORT = 'The rest is left out for length. `--json` has all of it.';
// Markup, HTML, table cells, maths, and whatever makes an address a link or a name a mention.
const MARKUP = /[\\`*[\]<>|~&$@#]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\./gi;

/** A summary for a pull request or a CI job's page. What a server or a file says stays text. */
export function markdownOf({ command, headline, servers, notes, advice = [] }: Summary): string {
  const rows = servers.map(
    ({ name, status, detail }) => `| ${[name, status, detail].map((cell) => text(cell, 200)).join(' | ')} |`,
  );
  const blocks = [
    `## assay ${command}`,
    `**${text(headline)}**`,
    ...(rows.length > 0 ? [['| Server | Status | Detail |', '|---|---|---|', ...rows].join('\n')] : []),
    ...notes.map((note) => `> ${text(note)}`),
    ...advice,
    ...servers.flatMap(serverBlocks),
  ];
  let bytes = 0;
  const fitting = blocks.filter((block) => {
    bytes += Buffer.byteLength(block) + 2;
    return bytes <= MAX_BYTES;
  });
  return `${[...fitting, ...(fitting.length < blocks.length ? [CUT_SHORT] : [])].join('\n\n')}\n`;
}

function serverBlocks({
  name,
  unchecked,
  touched,
  gained,
  proxyRefuses,
  findings,
  changes,
}: GateServerSummary): string[] {
  const labelled = (label: string, items: readonly string[]) =>
    items.length > 0 ? [`**${label}:** ${items.map((item) => text(item)).join(', ')}`] : [];
  const blocks = [
    ...labelled('Unchecked', unchecked === undefined ? [] : [unchecked]),
    ...labelled('Touched', touched === undefined ? [] : [touched]),
    ...labelled('Gained', gained),
    ...labelled('The proxy would refuse', proxyRefuses.map(refusalWords)),
    ...findings.map(({ severity, code, message }) => `- **${severity}** \`${code}\`: ${text(message)}`),
    ...changes.map(changeBlock),
  ];
  return blocks.length > 0 ? [`### ${text(name)}`, ...blocks] : [];
}

function changeBlock(change: GateChange): string {
  const { level, message, before, after } = change;
  const line = `- **${level}** ${text(subjectWords(change))}: ${text(message)}`;
  // Each value is one line behind its sign, so none can close the fence.
  const side = (sign: string, value: unknown) =>
    value === undefined ? [] : [`${sign} ${visibleLine(JSON.stringify(value), MAX_TEXT_LENGTH)}`];
  const sides = [...side('-', before), ...side('+', after)];
  return [line, ...(sides.length > 0 ? ['```diff', ...sides, '```'] : [])].join('\n  ');
}

function text(value: string, maxLength = MAX_TEXT_LENGTH): string {
  return visibleLine(value, maxLength).replace(MARKUP, '\\$&');
}
