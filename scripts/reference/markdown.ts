import { figure } from '../../src/common/text/wording.js';

/** What is limited, the limit, and what happens past it. */
export type Limit = readonly [what: string, limit: string, past: string];

export function page(title: string, ...paragraphs: string[]): string {
  const notice = '<!-- Written by `npm run reference`. Edit scripts/reference instead. -->';
  return `${[notice, `# ${title}`, ...paragraphs].join('\n\n')}\n`;
}

/** Columns are padded as Biome pads them, so that formatting leaves a generated page alone. */
export function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const escaped = [head, ...rows].map((cells) => cells.map((cell) => cell.replaceAll('|', '\\|')));
  const widths = head.map((_, at) => Math.max(3, ...escaped.map((cells) => cells[at]?.length ?? 0)));
  const rule = widths.map((width) => '-'.repeat(width));
  const line = (cells: readonly string[]) =>
    `| ${cells.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(' | ')} |`;
  return escaped.toSpliced(1, 0, rule).map(line).join('\n');
}

/** A page with a table of limits under each heading. */
export function limitsPage(title: string, sections: Readonly<Record<string, readonly Limit[]>>): string {
  const parts = Object.entries(sections).flatMap(([heading, limits]) => [
    `## ${heading}`,
    table(['What', 'Limit', 'Past the limit'], limits),
  ]);
  return page(title, ...parts);
}

export function bytes(count: number): string {
  return inLargestUnit(count, { GiB: 2 ** 30, MiB: 2 ** 20, KiB: 2 ** 10, bytes: 1 });
}

export function duration(ms: number): string {
  return inLargestUnit(ms, { days: 86_400_000, h: 3_600_000, min: 60_000, s: 1000, ms: 1 });
}

function inLargestUnit(amount: number, units: Readonly<Record<string, number>>): string {
  const [unit, size] = Object.entries(units).find(([, one]) => amount % one === 0) ?? ['', 1];
  return `${figure(amount / size)} ${amount === size && unit === 'days' ? 'day' : unit}`;
}

export function code(text: string): string {
  return `\`${text}\``;
}
