import type { ServerFilter } from '../queries/server-filter.js';
import type { CurrentReportTable } from '../schema.js';

// The index of words also holds what the commonest filters ask for, so it can leave out most servers that fail
// them. The filters themselves still decide. A score is not held, as it moves while a server stays the same.

export const FACT_COLUMNS = ['status', 'risk', 'capabilities', 'tools_complete'] as const;
export type Facts = Pick<CurrentReportTable, (typeof FACT_COLUMNS)[number]>;

/** No word starts with `+`. A program may pass any text as a filter, so the rest is kept plain. */
const fact = (kind: string, value = '') => `'+${kind}+${value.replace(/\W/g, '')}'`;
const COMPLETE = fact('complete');

/** Part of a `tsvector`. */
export function factsVector({ status, risk, capabilities, tools_complete }: Facts): string {
  const has = (capabilities ?? []).map((one) => fact('has', one));
  return [fact('status', status), fact('risk', risk), ...has, ...(tools_complete ? [COMPLETE] : [])].join(
    ' ',
  );
}

/** Narrows a `tsquery` to the servers that may pass the filter. */
export function withFacts(query: string, { status, risk, capability, lacks }: ServerFilter): string {
  const all = [
    query,
    status?.map((one) => fact('status', one)).join(' | '),
    risk
      ?.map((one) => (one === 'low' ? `${fact('risk', one)} & ${COMPLETE}` : fact('risk', one)))
      .join(' | '),
    capability?.map((one) => fact('has', one)).join(' & '),
    lacks?.map((one) => `${COMPLETE} & !${fact('has', one)}`).join(' & '),
  ];
  return all.flatMap((part) => (part ? `(${part})` : [])).join(' & ');
}
