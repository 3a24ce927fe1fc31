import type { Child } from 'hono/jsx';
import type { CardComparison, Report } from '../../../../scoring/report.js';
import { type Group, groupedBy } from '../../../common/grouped-by.js';
import { cardSentence, provenanceSentence } from '../../../common/text/report-words.js';
import { quoted, spelledOut } from '../../../common/text/wording.js';
import { SeverityTag } from '../parts/marks.js';
import { FirstFew, type Section } from '../parts/sections.js';
import { Table } from '../parts/table.js';
import { Name, OutsideLink } from '../parts/text.js';

const TOOLS_SHOWN = 10;

type Difference = CardComparison['differences'][number];

export function comparisonsSection({ card, provenance, server }: Report): Section | undefined {
  if (server === null && card.url === undefined && provenance.status === 'missing') return undefined;
  const tools = groupedBy(card.differences, ({ tool }) => tool);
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
      {tools.length > 0 && <FirstFew items={tools} limit={TOOLS_SHOWN} render={sideBySide} />}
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

/** One row for each tool. Each side lists only its differences from the other. */
function sideBySide(tools: readonly Group<Difference>[]) {
  const rows = tools.map((differences) => [
    <>
      <Name text={differences[0].tool} />
      <div>
        <SeverityTag
          severity={differences.some(({ severity }) => severity === 'error') ? 'error' : 'warning'}
        />
      </div>
    </>,
    ...(['card', 'live'] as const).map((side) => {
      const lines = differences.map((difference) => lineOf(difference, side)).filter(Boolean);
      return lines.length > 0 ? (
        lines.map((line) => <div>{line}</div>)
      ) : (
        <span class="muted">nothing more</span>
      );
    }),
  ]);
  return <Table kind="sides" head={['Tool', 'On the card', 'Live']} rows={rows} />;
}

function lineOf({ kind, parameter, ...sides }: Difference, side: 'card' | 'live'): Child {
  const value = sides[side];
  const place = parameter !== undefined && <Name text={parameter} />;
  switch (kind) {
    case 'tool_not_served':
      return side === 'card' ? 'listed' : 'not served';
    case 'tool_not_in_card':
      return side === 'live' ? 'served' : 'not listed';
    case 'parameter_not_served':
      return side === 'card' && <>takes {place}</>;
    case 'parameter_not_in_card':
      return side === 'live' && <>takes {place}</>;
    case 'required_differs':
      return (
        <>
          {place} <strong>requires</strong> {stated(value)}
        </>
      );
    case 'output_schema_differs':
      return value ? 'has an output schema' : 'has no output schema';
    case 'type_differs':
    case 'type_not_stated':
      return (
        <>
          type of {place}: {stated(value)}
        </>
      );
    default:
      return (
        <>
          {spelledOut(kind)} {place}: {stated(value)}
        </>
      );
  }
}

function stated(value: unknown) {
  if (value === undefined) return <span class="muted">not stated</span>;
  if (Array.isArray(value)) return value.length > 0 ? <Name text={value.join(', ')} max={400} /> : 'nothing';
  return <Name text={typeof value === 'string' ? value : quoted(value)} max={400} />;
}
