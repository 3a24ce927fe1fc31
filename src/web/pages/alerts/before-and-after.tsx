import { isObject, textOf } from '../../../../json/values.js';
import { gainOf } from '../../../../scoring/diff/gains.js';
import type { RecordedChange } from '../../../store/alerts/events.js';
import { Table } from '../parts/table.js';
import { Name, Theirs } from '../parts/text.js';

const ROWS_SHOWN = 6;
const MAX_SIDE_LENGTH = 300;

/** These say how we read a definition. The changes beside them say how the definition itself changed. */
const READINGS = [
  'capability_gained',
  'capability_lost',
  'poisoning_gained',
  'destination_added',
  'effect_changed',
];

/** The definitions that escalated, as they were and as they became. */
export function BeforeAndAfter({ changes }: { changes: readonly RecordedChange[] }) {
  const keyOf = ({ subject, tool }: RecordedChange) => `${subject} ${tool}`;
  const escalated = new Set(changes.filter((change) => gainOf(change) && !change.withdrawn).map(keyOf));
  const edits = changes.filter(
    (change) =>
      escalated.has(keyOf(change)) &&
      !change.withdrawn &&
      !READINGS.includes(change.kind) &&
      // A new tool's effect has no "before", and the tool has a row of its own.
      (change.before !== undefined || (change.after !== undefined && !gainOf(change))),
  );
  if (edits.length === 0) return null;
  return (
    <>
      <Table
        stack
        kind="sides"
        head={['What', 'Before', 'After']}
        rows={edits.slice(0, ROWS_SHOWN).map(cellsOf)}
      />
      {edits.length > ROWS_SHOWN && <p class="small muted">And {edits.length - ROWS_SHOWN} more.</p>}
    </>
  );
}

function cellsOf({ subject, tool, kind, pointer, before, after }: RecordedChange) {
  const isEffect = (kind === 'read_only_lost' || kind === 'destructive_gained') && typeof after === 'string';
  const isAdded = kind === `${subject}_added`;
  const description = isAdded && isObject(after) && textOf(after.description);
  return [
    <>
      {subject === 'instructions' ? 'The instructions' : <Name text={tool} max={80} />}{' '}
      <span class="muted">{isEffect ? 'effect' : <Theirs text={pointer} max={80} />}</span>
    </>,
    isAdded ? <span class="muted">no such {subject}</span> : <Side value={before} />,
    <Side value={description || after} />,
  ];
}

function Side({ value }: { value: unknown }) {
  if (value === undefined) return <span class="muted">absent</span>;
  return <Theirs text={typeof value === 'string' ? value : JSON.stringify(value)} max={MAX_SIDE_LENGTH} />;
}
