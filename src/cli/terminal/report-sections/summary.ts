import { CAPS } from '../../../../scoring/engine/caps.js';
import type { Report } from '../../../../scoring/report.js';
import { CAPABILITY_WORDS, causeWords, statusWords } from '../../../common/status-words.js';
import { visibleLine } from '../../../common/visible-text.js';
import { counted, paragraph, table } from '../layout.js';
import { bandMark, riskMark, statusMark } from '../marks.js';
import { listed, moment, percent, quoted, sentence, spelledOut } from '../wording.js';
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
    Stale: stalenessOf(report, view),
    Listing: withdrawalOf(report, view),
    Score: scoreOf(report, view),
    Capped: report.caps.map(capOf).join('\n'),
    Risk: riskOf(report, view),
    Server: serverOf(report),
    Observed: `${moment(report.observedAt)}, judged by method ${visibleLine(report.method)}`,
  });
  return table(
    rows.filter(([, text]) => text !== ''),
    view,
  );
}

function statusOf({ status, reason }: Report, view: View): string {
  const words = statusWords(status, reason);
  const isExplained = reason === status || words !== statusWords(status);
  const cause = reason && !isExplained ? ` ${sentence(visibleLine(causeWords(reason)))}` : '';
  return `${view.colors.bold(statusMark(status, view))}. ${words.meaning}${cause}`;
}

function stalenessOf({ stale, lastAttempt }: Report, view: View): string {
  if (!stale) return '';
  const attempt = lastAttempt
    ? `The attempt of ${moment(lastAttempt.at)} told us nothing: ${visibleLine(causeWords(lastAttempt.cause))}`
    : 'A later attempt told us nothing';
  return `${view.colors.yellow('This is an earlier result.')} ${sentence(attempt)}`;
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

/** A stored report may name a cap that today's method no longer has. */
function capOf({ id, limit }: Report['caps'][number]): string {
  return `at ${limit}. ${CAPS.find((cap) => cap.id === id)?.means ?? sentence(spelledOut(id))}`;
}

function riskOf(report: Report, view: View): string {
  const mark = view.colors.bold(riskMark(report.risk, view));
  if (report.capabilities === null)
    return `${mark}. We did not see its tools, so we cannot say what they do.`;
  const tools = report.tools ?? [];
  const countOf = (effect: string) => tools.filter((tool) => tool.effect === effect).length;
  const deeds = report.capabilities.map((capability) => CAPABILITY_WORDS[capability]);
  if (countOf('destructive') > 0) deeds.push('delete or overwrite data');
  else if (countOf('write') > 0 && deeds.length === 0) deeds.push('change data');
  if (countOf('read') > 0 && deeds.length === 0) deeds.push('read data');

  const sentences = [`${mark}.`];
  if (deeds.length > 0) sentences.push(`Its tools can ${listed(deeds)}.`);
  if (report.tools?.length === 0 && deeds.length === 0) sentences.push('It lists no tools.');
  if (countOf('unknown') > 0)
    sentences.push(`We cannot tell the effect of ${counted(countOf('unknown'), 'tool')}.`);
  const poisoned = tools.filter((tool) => tool.poisoned).length;
  if (poisoned > 0) sentences.push(`Text in ${counted(poisoned, 'tool')} matches our rules for poisoning.`);
  if (report.exposure?.combined)
    sentences.push('Together they reach private data, untrusted content and a way out.');
  return sentences.join(' ');
}

function serverOf({ server }: Report): string {
  if (!server) return '';
  const identity = [server.name, server.version].filter(Boolean).join(' ');
  const protocol = `MCP ${visibleLine(server.protocolVersion, 40)} over ${visibleLine(server.transport, 40)}`;
  return identity ? `${quoted(identity, 100)}, ${protocol}` : protocol;
}
