import type { CardComparison, Report } from '../../../../scoring/report.js';
import { cardSentence, provenanceSentence } from '../../../common/report-words.js';
import { quoted, spelledOut } from '../../../common/wording.js';
import { SeverityTag } from '../parts/marks.js';
import { FirstFew, type Section } from '../parts/sections.js';
import { Table } from '../parts/table.js';
import { Name, OutsideLink } from '../parts/text.js';

const DIFFERENCES_SHOWN = 12;

type Difference = CardComparison['differences'][number];

export function comparisonsSection({ card, provenance, server }: Report): Section | undefined {
  if (server === null && card.url === undefined && provenance.status === 'missing') return undefined;
  const body = (
    <>
      <p>
        {cardSentence(card)}{' '}
        {card.url && (
          <>
            The card is at <OutsideLink url={card.url} />.
          </>
        )}
      </p>
      {card.differences.length > 0 && (
        <FirstFew items={card.differences} limit={DIFFERENCES_SHOWN} render={differenceTable} />
      )}
      <h3>Listing, card and handshake</h3>
      <p>{provenanceSentence(provenance)}</p>
      {provenance.disagreements.length > 0 && (
        <Table
          stack
          head={['Field', 'Listing', 'Card', 'Handshake']}
          rows={provenance.disagreements.map(({ field, listing, card, handshake }) => [
            spelledOut(field),
            ...[listing, card, handshake].map(stated),
          ])}
        />
      )}
    </>
  );
  return { id: 'card', title: 'Card against live', body };
}

function differenceTable(differences: readonly Difference[]) {
  const rows = differences.map((difference) => [
    <>
      <Name text={difference.tool} />
      <div class="small">
        <SeverityTag severity={difference.severity} />
        {spelledOut(difference.kind)}{' '}
        {difference.parameter !== undefined && <Name text={difference.parameter} />}
      </div>
    </>,
    ...sidesOf(difference),
  ]);
  return <Table kind="sides" head={['Tool', 'The card says', 'The server says']} rows={rows} />;
}

function sidesOf({ kind, card, live }: Difference) {
  const absent = <span class="muted">absent</span>;
  if (kind.endsWith('_not_served')) return ['present', absent];
  if (kind.endsWith('_not_in_card')) return [absent, 'present'];
  return [card, live].map((value) =>
    typeof value === 'boolean' ? (value ? 'present' : absent) : stated(value),
  );
}

function stated(value: unknown) {
  if (value === undefined) return <span class="muted">not stated</span>;
  if (Array.isArray(value)) return value.length > 0 ? <Name text={value.join(', ')} max={400} /> : 'none';
  return <Name text={typeof value === 'string' ? value : quoted(value)} max={400} />;
}
