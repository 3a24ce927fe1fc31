import agreement from '../../../../labeled-sets/agreement.json' with { type: 'json' };
import { Table } from '../parts/table.js';

export function Agreement() {
  const { ratings, heldOut, development } = agreement;
  const row = (title: string, set: typeof heldOut) => [
    title,
    set.lists,
    set.toolsCategory.toFixed(2),
    set.score.toFixed(2),
    `${set.lowRatedStrong} of ${set.lowRated}`,
  ];
  return (
    <>
      <p>
        We compare our scores with ratings of real tool lists. Those are <strong>{ratings}</strong>: a
        language model gave each list 1 to 10 for how reliably a model would choose and call its tools. No
        person has checked them. Each list is scored as if a faultless server had served it.
      </p>
      <p>
        The figures are Spearman correlations: 1 means the same order, and 0 no relation. The held-out lists
        were never used to tune the method, so they show what to expect of a new server. With so few lists,
        each figure may be off by 0.1 or more.
      </p>
      <Table
        stack
        numbers={[1, 2, 3, 4]}
        head={['Lists', 'Count', 'Tool definitions', 'Whole score', 'Rated 4 or less, yet strong']}
        rows={[row('Held out', heldOut), row('Used for tuning', development)]}
      />
    </>
  );
}
