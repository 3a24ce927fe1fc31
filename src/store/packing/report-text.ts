import { randomUUID } from 'node:crypto';
import type { Report } from '../../../scoring/report.js';

// Most of a stored report is served just as it is. Its blob has a line break on each side of those parts, which
// JSON ignores and `JSON.stringify` never writes, so they can be cut out and sent without being parsed.

/** Nothing that happens to a report after it is judged reads or changes these. */
const FIXED_KEYS = new Set(['exposure', 'listing', 'server', 'tools', 'card', 'provenance', 'findings']);
/** Stands for a fixed part. No server can know it, so none can write it. */
const HOLE = `"${randomUUID()}"`;

const fixed = (json: string) => `\n${json}\n`;

/** The report's JSON, with line breaks around its fixed parts. */
export function markFixedParts(report: Report, isMoving: (dimensionId: string) => boolean): string {
  return objectText(report, (key, value) => {
    if (key === 'dimensions') {
      const texts = report.dimensions.map((one) =>
        isMoving(one.id) ? JSON.stringify(one) : fixed(JSON.stringify(one)),
      );
      // Neighbours make one part.
      return `[${texts.join(',').replaceAll('\n,\n', ',')}]`;
    }
    if (key === 'fixes') return `[${report.fixes.map(fixText)}]`;
    return FIXED_KEYS.has(key) && value !== null ? fixed(JSON.stringify(value)) : JSON.stringify(value);
  });
}

/**
 * `JSON.stringify(change(JSON.parse(text)))`, without parsing the parts that are marked as fixed.
 * @param change Gets a placeholder for each fixed part, and must keep them all, in order.
 */
export function changeReportText(text: string, change: (report: Report) => Report): string {
  const pieces = text.split('\n');
  const outline = pieces.map((piece, index) => (index % 2 === 0 ? piece : HOLE)).join('');
  const changed = JSON.stringify(change(JSON.parse(outline))).split(HOLE);
  for (const [index, piece] of changed.entries()) pieces[2 * index] = piece;
  return pieces.join('');
}

function fixText(fix: Report['fixes'][number]): string {
  return objectText(fix, (key, value) =>
    key === 'subjects' ? fixed(JSON.stringify(value)) : JSON.stringify(value),
  );
}

function objectText(object: object, textOf: (key: string, value: unknown) => string): string {
  const members = Object.entries(object).filter(([, value]) => value !== undefined);
  return `{${members.map(([key, value]) => `${JSON.stringify(key)}:${textOf(key, value)}`)}}`;
}
