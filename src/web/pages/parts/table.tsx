import type { Child } from 'hono/jsx';

interface TableProps {
  readonly head: readonly string[];
  readonly rows: readonly (readonly Child[])[];
  /** The columns that hold numbers. */
  readonly numbers?: readonly number[];
  /** On a phone, each row becomes a list of labelled values. */
  readonly stack?: boolean;
  readonly kind?: string;
}

export function Table({ head, rows, numbers = [], stack = false, kind }: TableProps) {
  const classOf = (column: number) => (numbers.includes(column) ? 'number' : undefined);
  return (
    <table class={[stack && 'stack', kind].filter(Boolean).join(' ') || undefined}>
      <thead>
        <tr>
          {head.map((label, column) => (
            <th scope="col" class={classOf(column)}>
              {label}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells) => (
          <tr>
            {cells.map((cell, column) => (
              <td class={classOf(column)} data-label={stack ? head[column] : undefined}>
                {stack ? <div>{cell}</div> : cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Labelled values. One with no value is left out. */
export function Facts({ facts }: { facts: Readonly<Record<string, Child>> }) {
  const given = Object.entries(facts).filter(([, value]) => value || value === 0);
  return (
    <dl class="facts">
      {given.map(([label, value]) => (
        <>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </>
      ))}
    </dl>
  );
}
