/** What one page uses. */
export const PAGE_STYLES = /* css */ `
/* Home */
.filters { display: grid; grid-template-columns: repeat(auto-fit, minmax(6rem, 1fr)); gap: 0.5rem 0.6rem; align-items: end; margin-top: 0.7rem; font-size: 0.875rem; }
.filters label { color: var(--muted); font-size: 0.8125rem; }
.filters select { width: 100%; padding-inline: 0.3rem; }
.actions { display: flex; flex-wrap: wrap; align-items: center; gap: 0.2rem 0.6rem; margin: 0; }
.servers > li { display: grid; grid-template-columns: minmax(0, 1fr) 6.2rem; gap: 0.75rem; padding: 0.65rem 0; }
.servers h3 { margin: 0; font-size: 1em; }
.servers h3 a:not(:hover) { text-decoration: none; }
.servers p { font-size: 0.875rem; }
.servers .matched { margin: 0.3rem 0; padding-left: 0.6rem; border-left: 2px solid var(--line); }
.servers .matched p { margin: 0.1rem 0; }
.servers .labels { margin-top: 0.25rem; font-size: 0.8125rem; }
.servers .score { display: grid; align-content: start; margin: 0; font-size: 0.78rem; text-align: right; }
.band { color: var(--tone); font-weight: 600; }
.band strong { color: var(--text); font-size: 1.3rem; line-height: 1.1; font-variant-numeric: tabular-nums; }
aside h2 { font-size: 1rem; line-height: 1.5; }
aside * + h2 { margin-top: 1.75rem; }
aside .chart { max-width: 24rem; }
aside .rows { font-size: 0.875rem; }
.counts { display: flex; flex-wrap: wrap; gap: 0.3rem 0.9rem; }
.counts a { color: inherit; text-decoration-color: var(--edge); }

/* Alerts */
form[action="/alerts"] .filters { max-width: 40rem; margin-top: 0; }
#alerts { margin-top: 1.5rem; }
.alerts > li { padding: 0.8rem 0; }
.alerts table { margin-bottom: 0; }
.alerts tr:last-child td { border-bottom: 0; }
@media (max-width: 40rem) { #alerts td { flex: 0 0 100%; padding: 0; border: 0; } }

/* A server */
#withdrawn { margin-top: 1rem; overflow-y: clip; }
#withdrawn p { margin: 0.15rem 0; }
.answer { display: grid; grid-template-columns: 1fr 1.15fr 1.35fr 1fr; gap: 1px; margin: 0.75rem 0; border: 1px solid var(--line); border-radius: 8px; background: var(--line); overflow: hidden; }
.answer > div { min-width: 0; padding: 0.9rem 1.1rem; background: var(--panel); font-size: 0.875rem; }
.answer dt { color: var(--muted); font-size: 0.8125rem; font-weight: 600; }
.answer p { margin: 0.35rem 0 0; }
.answer .headline { margin: 0.1rem 0 0.35rem; font-size: 1.45rem; font-weight: 650; line-height: 1.3; letter-spacing: -0.01em; }
.headline .dot { white-space: normal; }
.headline .tag { vertical-align: 0.2em; letter-spacing: 0; }
.unit { color: var(--muted); font-size: 0.875rem; font-weight: 400; }
.weight { font-size: 0.8125rem; white-space: nowrap; }
.gain { font-variant-numeric: tabular-nums; }
.tool { padding: 0; }
.tool > summary { display: flex; flex-wrap: wrap; align-items: center; gap: 0.2rem 0.6rem; padding: 0.5rem 0 0.5rem 1.1rem; position: relative; outline-offset: -2px; }
.tool > summary::-webkit-details-marker { display: none; }
.tool > summary::before { content: ""; position: absolute; left: 0.1rem; top: 0.95rem; width: 0.4rem; height: 0.4rem; border: solid var(--muted); border-width: 0 1.5px 1.5px 0; rotate: -45deg; }
.tool[open] > summary::before { rotate: 45deg; }
.tool > summary > code { margin-right: auto; font-weight: 600; }
.tool > :not(summary) { margin: 0 0 0.65rem 1.1rem; font-size: 0.875rem; }
.evidence { padding-left: 0.75rem; border-left: 2px solid var(--line); }
.evidence strong { margin-right: 0.3rem; }
.evidence blockquote { margin: 0.25rem 0; padding: 0.35rem 0.6rem; border-radius: 4px; background: var(--wash); font: 0.8125rem/1.6 var(--mono); }
.sides { table-layout: fixed; }
.sides th:first-child { width: 30%; }
.sides td > div + div { margin-top: 0.15rem; }
.sides :is(th, td):not(:first-child) { padding-inline: 0.6rem; border-left: 1px solid var(--line); }
.categories > div { grid-template-columns: 12.5rem minmax(0, 1fr); padding: 0.2rem 0; }
.categories dd:has(.bar) { grid-template-columns: minmax(0, 1fr) 2.4rem 8rem; }
.apart { margin-top: 1rem; padding: 0.8rem 1rem 0.1rem; border: 1px dashed var(--edge); border-radius: 8px; }
.apart.excluded { border: 0; background: var(--wash); }
.apart li { display: grid; grid-template-columns: 1fr 1.2fr; gap: 0 1.5rem; align-items: baseline; padding: 0.3rem 0; font-size: 0.875rem; }
.apart h3 { margin: 0; }
.apart > p { margin-top: 0.2rem; }
.declared { margin: 0.5rem 0; padding: 0.1rem 0.8rem; border: 1px solid var(--line); border-radius: 6px; background: var(--panel); }
.declared .rows { margin: 0; }
.package { overflow-y: clip; }
.package .facts { margin: 0.6rem 0; font-size: 0.875rem; }
.package dd :is(p, ul, pre, .snippet) { margin: 0 0 0.2rem; }
.package dd ul { padding: 0; list-style: none; }
@media (min-width: 40.01rem) { .package .facts { grid-template-columns: 9rem minmax(0, 1fr); } }
@media (max-width: 40rem) { .package .facts { grid-template-columns: minmax(0, 1fr); gap: 0.1rem; } }

/* Methodology and the API reference */
.equation { padding: 0.8rem 1rem; border-radius: 6px; background: var(--wash); font-family: var(--mono); }
.category { margin-top: 2rem; padding: 0.7rem 0.9rem; border-radius: 6px; background: var(--wash); }
.category :is(h3, p) { margin: 0.15rem 0; }
.category + .rows > * { padding-inline: 0.9rem; }
.category + .rows > :first-child { border-top: 0; }
.identity { margin-left: 0.4rem; color: var(--muted); font-size: 0.8125rem; font-weight: 400; }
.identity code { margin-right: 0.4rem; }
article:target, tr:has(:target) { background: color-mix(in srgb, var(--link) 7%, transparent); }
.entry { padding: 0.9rem 0; border-top: 1px solid var(--line); }
.entry h3 { margin: 0; }
.fields { table-layout: fixed; }
.fields th:first-child { width: 42%; }
.responses { padding: 0; list-style: none; }
.responses li { padding: 0.15rem 0; }

@media (max-width: 56rem) {
  .answer { grid-template-columns: 1fr 1fr; }
}
@media (max-width: 40rem) {
  .panel { padding: 0.75rem; }
  .answer > div { padding: 0.65rem 0.75rem; font-size: 0.8125rem; }
  .answer > :nth-child(n + 3) { grid-column: 1 / -1; }
  .answer .headline { font-size: 1.2rem; }
  .gutter > li { grid-template-columns: 4.3rem minmax(0, 1fr); }
  .apart li { grid-template-columns: minmax(0, 1fr); }
  /* A name has a line of its own, as a column is too narrow for it. */
  .sides tr { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); }
  .sides th:first-child { position: absolute; clip-path: inset(50%); }
  .sides td:first-child { grid-column: 1 / -1; display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 0.5rem; padding-bottom: 0; border: 0; }
  .sides tr > :is(th, td):nth-child(2) { padding-left: 0; border-left: 0; }
  .fields th + th { position: absolute; left: 0; clip-path: inset(50%); }
  .fields td { display: block; padding: 0 0 0.4rem; }
  .fields td:first-child { padding: 0.4rem 0 0; border: 0; }
  .categories > div { grid-template-columns: 8.5rem minmax(0, 1fr); }
  .categories dd:has(.bar) { grid-template-columns: minmax(0, 1fr) 2.4rem; }
  .categories .note { grid-column: 1 / -1; font-size: 0.78rem; text-align: left; }
}
`;
