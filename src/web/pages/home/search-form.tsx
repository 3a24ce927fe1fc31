import { CAPABILITIES, RISKS } from '../../../../classifier/types.js';
import { BAND_FLOORS } from '../../../../scoring/engine/formula.js';
import { STATUSES } from '../../../../scoring/report.js';
import { STATUS_WORDS } from '../../../common/text/status-words.js';
import { spelledOut } from '../../../common/text/wording.js';
import type { FilterName, SearchRequest, Sort, Stats } from '../../../store/queries/index.js';
import { MAX_SEARCH_LENGTH } from '../../api/search-query.js';

const SORT_LABELS: Readonly<Record<Sort, string>> = {
  relevance: 'best match',
  score: 'best score',
  name: 'name',
  tools: 'most tools',
  updated: 'newest listing',
};
export const FILTER_LABELS: Readonly<Record<FilterName, string>> = {
  status: 'Status',
  risk: 'Risk',
  capability: 'Has',
  lacks: 'Lacks',
  minScore: 'Least score',
  band: 'Band',
  finding: 'Finding',
};
const LEAST_SCORES = [90, 80, 70, 60, 50];

type Options = readonly (readonly [value: string, label: string])[];

export function SearchBox({ q }: { q?: string }) {
  return (
    <div class="search">
      <input
        type="search"
        name="q"
        value={q}
        maxlength={MAX_SEARCH_LENGTH}
        aria-label="Search the servers"
        placeholder="A task, a tool, a name, a URL or a package"
      />
      <button type="submit">Search</button>
    </div>
  );
}

export function SearchForm(props: {
  search: SearchRequest;
  findings: Stats['findings'];
  isFiltered: boolean;
}) {
  const { search, findings, isFiltered } = props;
  const select = (name: FilterName, options: Options) => (
    <Select label={FILTER_LABELS[name]} name={name} options={options} chosen={String(search[name] ?? '')} />
  );
  return (
    <search>
      <form action="/" class="panel">
        <SearchBox q={search.q} />
        <div class="filters">
          {select(
            'status',
            anyOr(STATUSES, (status) => STATUS_WORDS[status].label),
          )}
          {select('risk', anyOr(RISKS))}
          {select('capability', anyOr(CAPABILITIES))}
          {select('lacks', anyOr(CAPABILITIES))}
          {select('minScore', anyOr(LEAST_SCORES.map(String)))}
          {Boolean(search.band?.length) && select('band', anyOr(BAND_FLOORS.map(({ id }) => id)))}
          {select('finding', anyOr(Object.keys(findings).sort()))}
          <Select
            label="Sort by"
            name="sort"
            options={Object.entries(SORT_LABELS)}
            chosen={search.sort ?? ''}
          />
          <p class="actions">
            <button type="submit" class="button">
              Apply
            </button>
            {isFiltered && <a href="/">Clear</a>}
          </p>
        </div>
      </form>
    </search>
  );
}

export function anyOr<Value extends string>(
  values: readonly Value[],
  labelOf: (value: Value) => string = spelledOut,
): Options {
  return [['', 'no filter'], ...values.map((value) => [value, labelOf(value)] as const)];
}

export function Select({
  label,
  name,
  options,
  chosen,
}: {
  label: string;
  name: string;
  options: Options;
  chosen: string;
}) {
  // A URL may hold filters that the form does not offer, such as two statuses. The form keeps them.
  const isOffered = chosen === '' || options.some(([value]) => value === chosen);
  const all: Options = isOffered
    ? options
    : [...options, [chosen, chosen.split(',').map(spelledOut).join(', ')]];
  return (
    <div>
      <label for={`filter-${name}`}>{label}</label>
      <select id={`filter-${name}`} name={name}>
        {all.map(([value, text]) => (
          <option value={value} selected={value === chosen}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}
