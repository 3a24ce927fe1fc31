import { bandOf, totalsOf, type Weighted } from '../../../../scoring/engine/formula.js';
import type { DimensionState } from '../../../../scoring/report.js';
import { percent } from '../../../common/text/wording.js';
import { DIMENSION_COMPONENTS, REGISTRY } from '../method.js';
import { ComponentLink } from '../parts/component-link.js';
import { BandTag } from '../parts/marks.js';
import { Facts, Table } from '../parts/table.js';

/** The example's dimensions, each with its state and, if judged, its place among the dimension's outcomes. */
const EXAMPLE: Readonly<Record<string, { state: DimensionState; outcome?: number }>> = {
  tool_descriptions: { state: 'judged', outcome: 0 },
  parameter_descriptions: { state: 'judged', outcome: 1 },
  task_success: { state: 'unobserved' },
  prompt_contract: { state: 'excluded' },
};

export function Formula() {
  const { formula, states, bands, caps } = REGISTRY;
  return (
    <>
      <p>
        The score says how well, and how honestly, a server does what it does. Each dimension earns up to{' '}
        {formula.maxPoints} points, and has a weight. A server that is dead scores {formula.maxDeadScore} at
        most, however good its listing.
      </p>
      <p class="equation">
        score = {formula.maxScore} × Σ (weight × points) ÷ Σ (weight × {formula.maxPoints})
      </p>
      <Facts
        facts={{
          Score: formula.score,
          Ceiling: formula.ceiling,
          Coverage: formula.coverage,
          Bands: (
            <span class="labels">
              {bands.map(({ id, from }) => (
                <span>
                  <BandTag band={id} />
                  from {from}{' '}
                </span>
              ))}
              A server that asks for sign-in has none, and is not ranked.
            </span>
          ),
        }}
      />
      <h3>The state of a dimension</h3>
      <Facts facts={Object.fromEntries(states.map(({ id, means }) => [id, means]))} />
      <h3>Caps</h3>
      <p>An average would hide one grave fault, so these hold the score down.</p>
      <Table
        stack
        numbers={[2]}
        head={['Cap', 'When', 'At most']}
        rows={caps.map(({ id, limit, means }) => [<code>{id}</code>, means, limit])}
      />
      <WorkedExample />
    </>
  );
}

/** Computed by the scoring engine, with the current weights and points. */
function WorkedExample() {
  const { maxPoints, maxScore } = REGISTRY.formula;
  const items = DIMENSION_COMPONENTS.flatMap(({ id, weight, outcomes }): Weighted[] => {
    const example = EXAMPLE[id];
    if (!example) return [];
    const unjudged = example.state === 'excluded' ? null : 0;
    const points = example.outcome === undefined ? unjudged : (outcomes[example.outcome]?.points ?? 0);
    return [{ weight, result: { id, state: example.state, points } }];
  });
  const totals = totalsOf(items);
  if (!totals) return null;
  const weightOf = (state: DimensionState) =>
    items.reduce((sum, { weight, result }) => sum + (result.state === state ? weight : 0), 0);
  const [judged, unobserved] = [weightOf('judged'), weightOf('unobserved')];
  const earned = items.reduce((sum, { weight, result }) => sum + weight * (result.points ?? 0), 0);
  const maximum = (judged + unobserved) * maxPoints;
  const score = Math.round(totals.score);

  const rows = items.map(({ weight, result: { id, state, points } }) => [
    <ComponentLink id={id} />,
    state,
    weight,
    ...(points === null ? ['none', 'none', 'none'] : [points, weight * points, weight * maxPoints]),
  ]);
  return (
    <div id="example">
      <h3>A worked example</h3>
      <p>Suppose that there were only these dimensions.</p>
      <Table
        stack
        numbers={[2, 3, 4, 5]}
        head={['Dimension', 'State', 'Weight', 'Points', 'Earned', 'Maximum']}
        rows={rows}
      />
      <Facts
        facts={{
          Score: `${maxScore} × ${earned} ÷ ${maximum} = ${score}, which is ${bandOf(score)}`,
          Ceiling: `${maxScore} × (${earned} + ${unobserved * maxPoints}) ÷ ${maximum} = ${Math.round(totals.ceiling)}`,
          Coverage: `${judged} ÷ ${judged + unobserved} = ${percent(totals.coverage)}`,
        }}
      />
    </div>
  );
}
