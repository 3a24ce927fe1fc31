/** What more than one page uses. */
export const PART_STYLES = /* css */ `
.tag {
  padding: 0.05rem 0.4rem; border-radius: 4px; color: var(--tone); white-space: nowrap;
  background: color-mix(in srgb, var(--tone) 10%, transparent); font-size: 0.78rem; font-weight: 600;
}
.dot { white-space: nowrap; }
.dot::before {
  content: ""; display: inline-block; width: 0.55em; height: 0.55em; margin-right: 0.4em;
  border-radius: 50%; background: var(--tone); vertical-align: 0.08em;
}
.count { margin-left: 0.2rem; color: var(--muted); font-size: 0.875rem; font-weight: 400; }
.labels { display: flex; flex-wrap: wrap; align-items: center; gap: 0.25rem 0.4rem; }
.links { display: flex; flex-wrap: wrap; gap: 0.35rem 1rem; }
.links.inline { display: inline-flex; }
.panel { padding: 1rem; border: 1px solid var(--line); border-radius: 8px; background: var(--panel); }
.empty { padding: 2rem 1rem; border: 1px dashed var(--edge); border-radius: 8px; color: var(--muted); text-align: center; }
.notice { padding: 0.5rem 0.8rem; border-left: 3px solid var(--amber); background: color-mix(in srgb, var(--amber) 10%, transparent); }
.notice.red { border-color: var(--red); background: color-mix(in srgb, var(--red) 10%, transparent); }
.pager { display: flex; align-items: center; justify-content: space-between; gap: 1rem; margin-top: 1rem; }

input, select, button, .button {
  min-height: 2.25rem; padding: 0.35rem 0.6rem; border: 1px solid var(--edge); border-radius: 6px;
  background: var(--panel); color: var(--text); font: inherit;
}
button, .button { padding-inline: 1rem; font-weight: 600; text-decoration: none; cursor: pointer; }
::placeholder { color: var(--muted); }
.search { display: flex; gap: 0.5rem; }
.lead .search { margin: 1rem 0; }
.search input { flex: 1; min-width: 0; min-height: 2.6rem; font-size: 1rem; }
.search button { border-color: var(--link); background: var(--link); color: var(--on-link); }

.rows { padding: 0; list-style: none; }
/* Clipped, so that stacked accents in a stranger's text cannot cover the row above. */
.rows > * { padding: 0.55rem 0; border-top: 1px solid var(--line); overflow-y: clip; }
.rows p { margin: 0.1rem 0; }
.gutter > li { display: grid; grid-template-columns: 4.8rem minmax(0, 1fr); align-items: baseline; }
.more > summary { width: fit-content; padding: 0.2rem 0; color: var(--link); font-size: 0.875rem; }

.facts { display: grid; grid-template-columns: 7rem minmax(0, 1fr); gap: 0.3rem 1rem; }
.facts dt { color: var(--muted); }
table { width: 100%; margin: 0.6rem 0 1rem; border-collapse: collapse; font-size: 0.875rem; }
th { color: var(--muted); font-size: 0.8125rem; font-weight: 600; }
th, td { padding: 0.4rem 1rem 0.4rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: baseline; }
th:last-child, td:last-child { padding-right: 0; }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }

.bars > div { display: grid; grid-template-columns: 6.5rem minmax(0, 1fr); align-items: center; padding: 0.15rem 0; font-size: 0.875rem; }
.bars dd:has(.bar) { display: grid; grid-template-columns: minmax(0, 1fr) 3.4rem; align-items: center; text-align: right; }
.bars dd { font-variant-numeric: tabular-nums; }
.sections .bars { max-width: 46rem; }
.bar { display: block; width: 100%; height: 8px; border-radius: 2px; background: var(--line); fill: var(--tone); }
.bar line { stroke: var(--tone); stroke-width: 8; stroke-dasharray: 1 3; }
.chart { display: block; width: 100%; overflow: visible; fill: var(--tone, var(--blue)); }
.chart g { fill: var(--tone, var(--blue)); }
.chart text { fill: var(--muted); font-size: 11px; }
.chart .value { fill: var(--text); font-size: 10px; }
.chart .axis { stroke: var(--line); }
.chart .trend, .chart .reach, .chart .hollow { stroke: var(--blue); stroke-width: 2; }
.chart .reach { stroke-dasharray: 2 3; }
.chart .hollow { fill: var(--page); }

@media (min-width: 40.01rem) {
  .stack td:first-child :is(code, a, time) { white-space: nowrap; }
}
@media (max-width: 40rem) {
  .facts { grid-template-columns: 5.5rem minmax(0, 1fr); gap: 0.3rem 0.6rem; }
  .stack thead { position: absolute; clip-path: inset(50%); width: 1px; height: 1px; overflow: hidden; }
  .stack tr { display: flex; flex-wrap: wrap; gap: 0.1rem 1rem; padding: 0.5rem 0; border-top: 1px solid var(--line); }
  .stack td { display: flex; align-items: baseline; gap: 0.4rem; padding: 0; border: 0; text-align: left; }
  .stack td::before { content: attr(data-label); flex: none; color: var(--muted); font-size: 0.8125rem; }
  .stack td:first-child { width: 100%; font-weight: 600; }
  .stack td:first-child::before { content: none; }
}
`;
