import { componentOf } from '../method.js';

/** A link to a category or a dimension on the methodology page. An old report may name one that is gone. */
export function ComponentLink({ id }: { id: string }) {
  const component = componentOf(id);
  return component ? <a href={`/methodology#${id}`}>{component.title}</a> : <code>{id}</code>;
}
