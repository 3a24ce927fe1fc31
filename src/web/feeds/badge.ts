import type { Band } from '../../../scoring/report.js';
import { statusWords } from '../../common/text/status-words.js';
import { xml } from '../../common/text/xml.js';
import type { LastSeen, ServerSummary } from '../../store/queries/index.js';

const LABEL = 'MCP assay';
const PADDING = 6;

// White text has a contrast of 4.5 or more on each.
const BAND_COLOURS: Readonly<Record<Band, string>> = { strong: '#1a7f37', mixed: '#9a6700', weak: '#b42318' };
const NO_BAND_COLOUR = '#656d76';
const LABEL_COLOUR = '#32383f';

/** What a badge says. Only a live server shows a score: beside any other status it would mislead. */
function badgeText(server: ServerSummary | null): string {
  if (!server) return 'not listed';
  if (server.delistedAt) return 'delisted';
  const { status, reason, score, band, stale } = server;
  if (status !== 'live') return statusWords(status, reason).label + (stale ? ' (stale)' : '');
  if (score === null || band === null) return 'no current score';
  return `${score} ${band}${stale ? ' (stale)' : ''}`;
}

/** The SVG of a server's badge, or of one that we do not know. It holds no stranger's text. */
export function renderBadge(server: (ServerSummary & { lastSeen?: LastSeen }) | null): string {
  const headline = badgeText(server);
  const lastSeen = server?.delistedAt ? undefined : server?.lastSeen;
  const text = headline + (lastSeen ? `, last seen ${lastSeen.observedAt.slice(0, 10)}` : '');
  const band = server?.status === 'live' && !server.stale && !server.delistedAt ? server.band : null;
  const [left, right] = [widthOf(LABEL) + 2 * PADDING, widthOf(text) + 2 * PADDING];
  const width = left + right;
  return xml`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="20" viewBox="0 0 ${width} 20" role="img" aria-label="${LABEL}: ${text}">
<title>${LABEL}: ${headline}</title>
<clipPath id="corners"><rect width="${width}" height="20" rx="3"/></clipPath>
<g clip-path="url(#corners)">
<rect width="${left}" height="20" fill="${LABEL_COLOUR}"/>
<rect x="${left}" width="${right}" height="20" fill="${band ? BAND_COLOURS[band] : NO_BAND_COLOUR}"/>
</g>
<g fill="#fff" font-family="Verdana, DejaVu Sans, sans-serif" font-size="11">
<text x="${PADDING}" y="14" textLength="${widthOf(LABEL)}">${LABEL}</text>
<text x="${left + PADDING}" y="14" textLength="${widthOf(text)}">${text}</text>
</g>
</svg>
`.markup;
}

/** Near Verdana's widths at 11 px. `textLength` makes any other font fit. */
function widthOf(text: string): number {
  const narrow = text.match(/[ fijlrt()-]/g)?.length ?? 0;
  const wide = text.match(/[mwM]/g)?.length ?? 0;
  return Math.round(text.length * 6.8 - narrow * 2.8 + wide * 3);
}
