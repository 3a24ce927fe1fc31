/** Colours, type and the frame of every page. Each text colour has a contrast of 4.5 or more where it is used. */
export const BASE_STYLES = /* css */ `
:root {
  color-scheme: light dark;
  --page: #fcfcfb; --panel: #fff; --wash: #f2f3f4; --line: #dfe2e5; --edge: #868e96;
  --text: #1b2026; --muted: #59626c; --link: #1a5aa3; --on-link: #fff; --mark: #fde9a2;
  --green: #176b3a; --amber: #85560a; --red: #b0261c; --blue: #1f5fa8; --violet: #7238b5;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "Liberation Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #111418; --panel: #181c21; --wash: #20252c; --line: #2e353d; --edge: #6f7985;
    --text: #e4e8ec; --muted: #a0aab5; --link: #86b9f5; --on-link: #111418; --mark: #5c4a10;
    --green: #68cf90; --amber: #e3b65b; --red: #f8948a; --blue: #86b9f5; --violet: #c8a5f7;
  }
}
.green { --tone: var(--green); }
.amber { --tone: var(--amber); }
.red { --tone: var(--red); }
.blue { --tone: var(--blue); }
.violet { --tone: var(--violet); }
.grey { --tone: var(--muted); }

* { box-sizing: border-box; }
html { -webkit-text-size-adjust: 100%; scroll-padding-top: 1rem; }
body {
  display: flex; flex-direction: column; min-height: 100vh; margin: 0;
  background: var(--page); color: var(--text); overflow-wrap: break-word;
  font: 0.9375rem/1.5 -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, "Noto Sans", "Liberation Sans", sans-serif;
}
h1, h2, h3, h4 { margin: 0; line-height: 1.25; font-weight: 650; }
h1 { font-size: clamp(1.3rem, 1rem + 1.5vw, 1.75rem); letter-spacing: -0.015em; }
h2 { font-size: 1.2rem; margin-bottom: 0.6rem; letter-spacing: -0.01em; }
h3 { font-size: 1rem; margin: 1.5rem 0 0.4rem; }
h4 { font-size: 1em; }
p, ul, ol, dl, figure { margin: 0.5rem 0; }
dd { margin: 0; }
a { color: var(--link); text-underline-offset: 0.18em; text-decoration-thickness: 1px; }
a:hover { text-decoration-thickness: 2px; }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; border-radius: 2px; }
code { font: 0.9em var(--mono); unicode-bidi: isolate; }
bdi, code, a, blockquote { overflow-wrap: anywhere; }
pre, .snippet {
  margin: 0.5rem 0 1rem; padding: 0.65rem 0.8rem; border: 1px solid var(--line); border-radius: 6px;
  background: var(--wash); white-space: pre-wrap; line-height: 1.4;
}
.snippet { display: block; width: 100%; color: inherit; font: 0.8125rem/1.5 var(--mono); field-sizing: content; resize: vertical; }
.snippet:has(+ .snippet) { margin-bottom: 0; }
@supports (field-sizing: content) { .snippet { resize: none; } }
mark { padding: 0 0.1em; border-bottom: 2px solid var(--amber); background: var(--mark); color: inherit; font-weight: 650; }
summary { cursor: pointer; }
.small { font-size: 0.8125rem; }
.muted { color: var(--muted); }

.skip { position: absolute; top: -4rem; left: 0.5rem; padding: 0.5rem 0.8rem; background: var(--panel); }
.skip:focus { top: 0.5rem; }
.masthead { border-bottom: 1px solid var(--line); background: var(--panel); }
.masthead > div, main, footer { width: 100%; max-width: 72rem; margin: 0 auto; padding: 0 1.25rem; }
.masthead > div { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 0 1rem; }
.masthead a { padding: 0.7rem 0; color: var(--muted); text-decoration: none; }
.masthead .brand { display: flex; align-items: center; gap: 0.5rem; color: var(--text); font-weight: 700; }
.masthead nav { display: flex; flex-wrap: wrap; gap: 0 1.25rem; }
.masthead nav a:hover, .masthead [aria-current] { color: var(--text); box-shadow: 0 2px var(--link); }
main { flex: 1; padding-bottom: 3rem; }
footer { padding-block: 1rem 1.5rem; border-top: 1px solid var(--line); color: var(--muted); font-size: 0.8125rem; }
.lead { max-width: 52rem; margin: 1.75rem 0 1.25rem; }
.lead p { margin: 0.35rem 0; color: var(--muted); }

.split { display: grid; grid-template-columns: minmax(0, 1fr) 19rem; gap: 1.5rem 3rem; margin-top: 1.75rem; }
.sections { display: grid; grid-template-columns: 12rem minmax(0, 1fr); gap: 0 2.5rem; align-items: start; margin-top: 2rem; }
.sections > nav { position: sticky; top: 1rem; display: grid; border-left: 1px solid var(--line); font-size: 0.875rem; }
.sections > nav a { padding: 0.25rem 0.8rem; color: var(--muted); text-decoration: none; }
.sections > nav a:hover { color: var(--text); box-shadow: -2px 0 var(--link); }
.sections section + section { margin-top: 2.75rem; }
.sections section > :is(p, ul:not([class])) { max-width: 46rem; }

@media (max-width: 56rem) {
  .split, .sections { grid-template-columns: minmax(0, 1fr); }
  .sections { margin-top: 1rem; }
  .sections > nav { position: static; display: flex; flex-wrap: wrap; gap: 0.4rem; margin-bottom: 1.75rem; border: 0; }
  .sections > nav a { padding: 0.25rem 0.6rem; border: 1px solid var(--line); border-radius: 6px; background: var(--panel); }
}
@media (max-width: 40rem) {
  .masthead > div, main, footer { padding-inline: 1rem; }
  .masthead nav { gap: 0 0.7rem; font-size: 0.8125rem; }
  .masthead > div { gap: 0 0.5rem; }
  .lead { margin: 1rem 0 0.75rem; }
}
`;
