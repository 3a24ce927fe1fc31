import type { CategoryComponent, DimensionComponent } from '../../../../registry/schema.js';
import { CATEGORY_COMPONENTS, DIMENSION_COMPONENTS, REGISTRY } from '../method.js';
import { ComponentLink } from '../parts/component-link.js';
import { Facts, Table } from '../parts/table.js';
import { Prose } from '../parts/text.js';

export function ComponentList() {
  return (
    <>
      <p>
        Dimensions are grouped into categories. A component's zero point is the most that a dead server can
        earn on it: points for a dimension, and a score out of {REGISTRY.formula.maxScore} for a category.
      </p>
      <Table
        numbers={[1, 2]}
        head={['Category', 'Dimensions', 'Weight']}
        rows={CATEGORY_COMPONENTS.map(({ id, dimensions, weight }) => [
          <ComponentLink id={id} />,
          dimensions.length,
          weight,
        ])}
      />
      {CATEGORY_COMPONENTS.map((category) => (
        <Category category={category} />
      ))}
    </>
  );
}

function Category({ category }: { category: CategoryComponent }) {
  return (
    <>
      <div id={category.id} class="category">
        <h3>
          {category.title} <Identity component={category} />
        </h3>
        <Purpose component={category} />
      </div>
      <div class="rows">
        {DIMENSION_COMPONENTS.filter((dimension) => dimension.category === category.id).map((dimension) => (
          <Dimension dimension={dimension} />
        ))}
      </div>
    </>
  );
}

function Dimension({ dimension }: { dimension: DimensionComponent }) {
  const { id, title, basis, reads, claim, seenBy, outcomes } = dimension;
  const rows = outcomes.map(({ code, points, means, fix }) => [
    points,
    <code>{code}</code>,
    <>
      <Prose text={means} />
      {fix && (
        <div class="muted">
          Fix: <Prose text={fix} />
        </div>
      )}
    </>,
  ]);
  return (
    <article id={id}>
      <h4>
        {title} <Identity component={dimension} />
      </h4>
      <Purpose component={dimension} />
      <details class="more">
        <summary>Outcomes and basis</summary>
        <Table stack head={['Points', 'Outcome', 'Meaning']} rows={rows} />
        <Facts
          facts={{
            Basis: <Prose text={basis} />,
            'Applies to': <Prose text={claim.means} />,
            Reads: reads.join(', '),
            'Seen by': seenBy && <Prose text={seenBy} />,
          }}
        />
      </details>
    </article>
  );
}

function Identity({ component: { id, weight } }: { component: CategoryComponent | DimensionComponent }) {
  return (
    <span class="identity">
      <code>{id}</code> weight {weight}
    </span>
  );
}

function Purpose({ component }: { component: CategoryComponent | DimensionComponent }) {
  return (
    <>
      <p>
        <Prose text={component.checks} />
      </p>
      <p class="small muted">
        Zero point {component.zeroPoint}. <Prose text={component.zeroPointReason} />
      </p>
    </>
  );
}
