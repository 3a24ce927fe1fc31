import type { ListingInput } from '../../../../scoring/observation/listing.js';
import type { Report } from '../../../../scoring/report.js';
import { visibleLine } from '../../../common/text/visible-text.js';
import { INDENT, section, table } from '../layout.js';
import { statusMark } from '../marks.js';
import { shortened, type View } from './view.js';

const MAX_LISTING_ROWS = 12;

/** A remote with nothing beside it is the report's own address, and is not repeated. */
export function remotesSection({ remotes, packages = [] }: Report, view: View): string {
  if (remotes.length === 0 || remotes.length + packages.length < 2) return '';
  const rows = remotes.map(({ url, transport, status, reason, score, toolCount }) => [
    statusMark(status, view, reason),
    String(score ?? 'none'),
    String(toolCount ?? 'not seen'),
    visibleLine(transport ?? 'unknown', 24),
    visibleLine(url ?? 'a command'),
  ]);
  const header = ['Status', 'Score', 'Tools', 'Transport', 'Address'];
  return section(
    'Remotes (the best is scored)',
    [table(rows, view, { indent: INDENT, header, alignRight: [1, 2] })],
    view,
  );
}

/** The registry's listing, which is all that is known of a server that was not probed. */
export function listingSection({ listing }: Report, view: View): string {
  if (!listing) return '';
  const inputs = [
    ...listing.remotes.flatMap(({ headers, variables }) => [...headers, ...variables]),
    ...listing.packages.flatMap(({ environmentVariables }) => environmentVariables),
  ];
  const declared: [string, string | undefined][] = [
    ['version', listing.version],
    ['website', listing.websiteUrl],
    ['repository', listing.repository?.url],
    ['asks for', [...new Set(inputs.flatMap(demandOf))].join(', ')],
    ...listing.packages.map(({ registryType, identifier, version, transport }): [string, string] => [
      'package',
      `${identifier}${version ? ` ${version}` : ''} (${registryType}, ${transport})`,
    ]),
    ...listing.warnings.map(({ message }): [string, string] => ['defect', message]),
  ];
  const rows = declared.flatMap(([label, text]) => (text ? [[label, visibleLine(text)]] : []));
  const [shown, rest] = shortened(rows, MAX_LISTING_ROWS, view);
  return section('What its listing says', [table(shown, view, { indent: INDENT }), rest], view);
}

function demandOf({ name, isRequired, isSecret }: ListingInput): string[] {
  if (isSecret) return [`${name} (${isRequired ? 'secret' : 'optional secret'})`];
  return isRequired ? [name] : [];
}
