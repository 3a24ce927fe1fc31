import { isObject } from '../../../../json/values.js';
import { MAX_POINTS, MAX_SCORE } from '../../../../scoring/engine/formula.js';
import type { DimensionResult, DimensionState, Report } from '../../../../scoring/report.js';
import { isDead } from '../../../../scoring/status.js';
import { groupedBy } from '../../../common/grouped-by.js';
import { percent, quoted, sentence, spelledOut } from '../../../common/text/wording.js';
import { dimensionOf } from '../method.js';
import { Bar } from '../parts/bars.js';
import { ComponentLink } from '../parts/component-link.js';
import { Tag } from '../parts/marks.js';
import type { Section } from '../parts/sections.js';
import { Theirs } from '../parts/text.js';

const UNJUDGED: Readonly<Record<Exclude<DimensionState, 'judged'>, { title: string; means: string }>> = {
  unobserved: {
    title: 'Unobserved',
    means: 'Not failed. These earn nothing until we can see them, and make up the ceiling.',
  },
  excluded: { title: 'Excluded', means: 'Not failed. These do not apply, and are no part of the score.' },
  errored: { title: 'Errored', means: 'A fault of ours, and no part of the score.' },
};

export function dimensionsSection(report: Report): Section | undefined {
  if (report.score === null) return undefined;
  const inState = (state: string) => report.dimensions.filter((dimension) => dimension.state === state);
  const judged = inState('judged').toSorted((a, b) => (a.points ?? 0) - (b.points ?? 0));
  const short = judged.filter(({ points }) => points !== MAX_POINTS);
  const full = judged.filter(({ points }) => points === MAX_POINTS);
  const body = (
    <>
      {isDead(report.status) && (
        <p>
          While it is down it scores {report.score} of {MAX_SCORE}, with a ceiling of {report.ceiling} and a
          coverage of {percent(report.coverage ?? 0)}. That is the score in the API. It says nothing of its
          tools.
        </p>
      )}
      <Categories report={report} />
      {short.length > 0 && (
        <div id="judged">
          <h3>
            Judged, and short of full points <span class="count">{short.length}</span>
          </h3>
          <Judged results={short} />
        </div>
      )}
      {full.length > 0 && (
        <details class="more">
          <summary>{full.length} judged with full points</summary>
          <Judged results={full} />
        </details>
      )}
      {Object.entries(UNJUDGED).map(([state, words]) => (
        <Unjudged state={state} {...words} results={inState(state)} />
      ))}
    </>
  );
  return { id: 'dimensions', title: 'Dimensions', body };
}

/** A category that was not observed says so, in place of an empty bar. */
function Categories({ report: { categories, dimensions } }: { report: Report }) {
  return (
    <dl class="bars categories">
      {categories.map(({ id, score }) => {
        const states = dimensions
          .filter((one) => dimensionOf(one.id)?.category === id)
          .map(({ state }) => state);
        const isJudged = score !== null && states.includes('judged');
        return (
          <div>
            <dt>
              <ComponentLink id={id} />
            </dt>
            {isJudged ? (
              <dd>
                <Bar share={score / MAX_SCORE} />
                <span>{score}</span>
                {states.includes('unobserved') && <span class="muted note">partly unobserved</span>}
              </dd>
            ) : (
              <dd class="muted">{score === null ? 'does not apply' : 'unobserved'}</dd>
            )}
          </div>
        );
      })}
    </dl>
  );
}

function Judged({ results }: { results: readonly DimensionResult[] }) {
  return (
    <ul class="rows gutter">
      {results.map(({ id, points, outcome, reason, evidence }) => {
        const dimension = dimensionOf(id);
        const means = dimension?.outcomes.find(({ code }) => code === outcome)?.means;
        return (
          <li>
            <span>
              <Tag tone={points === MAX_POINTS ? 'green' : points ? 'amber' : 'red'}>
                {points} of {MAX_POINTS}
              </Tag>
            </span>
            <div>
              <p>
                <ComponentLink id={id} /> <Weight id={id} />
              </p>
              <p>{means ?? <Theirs text={sentence(spelledOut(reason ?? outcome ?? 'judged'))} />}</p>
              {evidence !== undefined && (
                <p class="small muted">
                  <Theirs text={inWords(evidence)} max={600} />
                </p>
              )}
            </div>
          </li>
        );
      })}
    </ul>
  );
}

function Weight({ id }: { id: string }) {
  const weight = dimensionOf(id)?.weight;
  return weight === undefined ? null : <span class="weight muted">weight {weight}</span>;
}

/** `{toolCount: 3, examples: ['a']}` as `tool count: 3; examples: "a"`. */
function inWords(evidence: unknown): string {
  if (!isObject(evidence)) return quoted(evidence);
  return Object.entries(evidence)
    .map(
      ([key, value]) =>
        [
          key,
          [value]
            .flat()
            .map((item) => quoted(item))
            .join(', '),
        ] as const,
    )
    .filter(([, text]) => text !== '')
    .map(([key, text]) => `${key.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)}: ${text}`)
    .join('; ');
}

/** One line for each reason, as many dimensions often have the same one. */
function Unjudged(props: {
  state: string;
  title: string;
  means: string;
  results: readonly DimensionResult[];
}) {
  const { state, title, means, results } = props;
  if (results.length === 0) return null;
  return (
    <div id={state} class={`apart ${state}`}>
      <h3>
        {title} <span class="count">{results.length}</span>
      </h3>
      <p class="muted">{means}</p>
      <ul class="rows">
        {groupedBy(results, ({ reason }) => reason).map((group) => (
          <li>
            <p>
              <Theirs text={sentence(spelledOut(group[0].reason ?? state))} />
            </p>
            <p class="small links">
              {group.map(({ id }) => (
                <span>
                  <ComponentLink id={id} /> {state === 'unobserved' && <Weight id={id} />}
                </span>
              ))}
            </p>
          </li>
        ))}
      </ul>
    </div>
  );
}
