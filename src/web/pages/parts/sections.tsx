import type { Child } from 'hono/jsx';

export interface Section {
  readonly id: string;
  readonly title: string;
  readonly count?: number;
  readonly body: Child;
}

/** The sections of a long page, beside their table of contents. */
export function Sections({ sections }: { sections: readonly (Section | undefined)[] }) {
  const present = sections.filter((section) => section !== undefined);
  return (
    <div class="sections">
      <nav aria-label="On this page">
        {present.map(({ id, title }) => (
          <a href={`#${id}`}>{title}</a>
        ))}
      </nav>
      <div>
        {present.map(({ id, title, count, body }) => (
          <section id={id}>
            <h2>
              {title} {count !== undefined && <span class="count">{count}</span>}
            </h2>
            {body}
          </section>
        ))}
      </div>
    </div>
  );
}

/** The first items, and the rest behind a disclosure. */
export function FirstFew<Item>(props: {
  items: readonly Item[];
  limit: number;
  render: (items: readonly Item[]) => Child;
}) {
  const { items, limit, render } = props;
  const rest = items.slice(limit);
  if (rest.length < 2) return <>{render(items)}</>;
  return (
    <>
      {render(items.slice(0, limit))}
      <details class="more">
        <summary>{rest.length} more</summary>
        {render(rest)}
      </details>
    </>
  );
}
