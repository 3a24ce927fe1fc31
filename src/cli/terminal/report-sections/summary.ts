import type { Report } from '../../../../scoring/report.js';
import { basisSentence } from '../../../common/text/package-words.js';
import {
  capSentence,
  carriedSentence,
  riskSentences,
  signInSentence,
  staleSentence,
  statusSentence,
} from '../../../common/text/report-words.js';
import { visibleLine } from '../../../common/text/visible-text.js';
import { moment, percent, quoted } from '../../../common/text/wording.js';
import { paragraph, table } from '../layout.js';
import { bandMark, riskMark, statusMark } from '../marks.js';
import type { View } from './view.js';

export function titleSection({ name, url, listing }: Report, view: View): string {
  const lines = [view.colors.bold(visibleLine(name))];
  if (url !== null && url !== name) lines.push(visibleLine(url));
  if (listing?.description) lines.push(paragraph(view.colors.dim(quoted(listing.description, 300)), view));
  return lines.join('\n');
}

export function summarySection(report: Report, view: View): string {
  const rows = Object.entries({
    Status: statusOf(report, view),
    'Sign-in': signInSentence(report),
    Stale: stalenessOf(report, view),
    Listing: withdrawalOf(report, view),
    Score: scoreOf(report, view),
    Capped: report.caps.map(({ id, limit }) => `at ${limit}. ${capSentence(id)}`).join('\n'),
    Risk: riskOf(report, view),
    'Rests on': basisSentence(report),
    Server: serverOf(report),
    Observed: `${moment(report.observedAt)}, judged by method ${visibleLine(report.method)}`,
    Earlier: carriedSentence(report),
  });
  return table(
    rows.filter(([, text]) => text !== ''),
    view,
  );
}

function statusOf(report: Report, view: View): string {
  return `${view.colors.bold(statusMark(report.status, view))}. ${statusSentence(report)}`;
}

function stalenessOf(report: Report, view: View): string {
  return report.stale ? `${view.colors.yellow('This is an earlier result.')} ${staleSentence(report)}` : '';
}

function withdrawalOf({ listing }: Report, view: View): string {
  if (!listing || listing.status === 'active') return '';
  const message = listing.statusMessage ? `: ${quoted(listing.statusMessage)}` : '';
  return `${view.colors.yellow(listing.status)} in its registry${message}`;
}

function scoreOf({ score, ceiling, coverage, band, stale }: Report, view: View): string {
  if (score === null)
    return stale ? 'none: there is no recent result to go by' : 'none, which is neither good nor bad';
  const figures = [`${view.colors.bold(`${score} of 100`)}, ${band ? bandMark(band, view) : 'not ranked'}`];
  if (ceiling !== null) figures.push(`ceiling ${ceiling}`);
  if (coverage !== null) figures.push(`coverage ${percent(coverage)}`);
  const gap = view.colors.dim('\nWhat we could not observe earns nothing. The ceiling gives it full marks.');
  return figures.join(', ') + (ceiling !== null && ceiling > score ? gap : '');
}

function riskOf(report: Report, view: View): string {
  return [`${view.colors.bold(riskMark(report.risk, view))}.`, ...riskSentences(report)].join(' ');
}

function serverOf({ server }: Report): string {
  if (!server) return '';
  const identity = [server.name, server.version].filter(Boolean).join(' ');
  const protocol = `MCP ${visibleLine(server.protocolVersion, 40)} over ${visibleLine(server.transport, 40)}`;
  return identity ? `${quoted(identity, 100)}, ${protocol}` : protocol;
}
