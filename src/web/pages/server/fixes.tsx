import { isObject } from '../../../../json/values.js';
import { MAX_NAMED_CHARACTERS } from '../../../../scoring/engine/fix-subjects.js';
import type { FixSubject, Report } from '../../../../scoring/report.js';
import { bySeverity } from '../../../common/text/report-words.js';
import { ComponentLink } from '../parts/component-link.js';
import { SeverityTag } from '../parts/marks.js';
import { FirstFew, type Section } from '../parts/sections.js';
import { Name, Prose, Theirs } from '../parts/text.js';

const SHOWN_AT_FIRST = 5;
const TOOLS_AT_FIRST = 12;

export function fixesSection({ fixes, score, caps, dimensions }: Report): Section | undefined {
  if (fixes.length === 0 || score === null) return undefined;
  const render = (shown: Readonly<Report['fixes']>) => (
    <ol class="rows gutter">
      {shown.map(({ dimension, gain, fix, subjects }) => (
        <li>
          <strong class="gain">+{gain.toFixed(1)}</strong>
          <div>
            <p>
              <Prose text={fix} />{' '}
              <span class="small">
                <ComponentLink id={dimension} />
              </span>
            </p>
            {subjects?.map((subject) => <Subject {...subject} />) ?? (
              <Examples evidence={dimensions.find(({ id }) => id === dimension)?.evidence} />
            )}
          </div>
        </li>
      ))}
    </ol>
  );
  const body = (
    <>
      <p class="muted">
        What would raise the score, in order of points to gain.
        {caps.length > 0 && ' Under a cap, the other gains come once it is lifted.'}
      </p>
      <FirstFew items={fixes} limit={SHOWN_AT_FIRST} render={render} />
    </>
  );
  return { id: 'fixes', title: 'Fixes', count: fixes.length, body };
}

/** For a fix that does not list its tools, as none of method 1.0.0 does: those that its evidence names. */
function Examples({ evidence }: { evidence: unknown }) {
  const examples = isObject(evidence) && Array.isArray(evidence.examples) ? evidence.examples : [];
  const names = examples.filter((example) => typeof example === 'string');
  if (names.length === 0) return null;
  return <Subject advice="For example:" tools={names.map((name) => ({ name }))} />;
}

function Subject({ advice, tools, omitted }: FixSubject) {
  const render = (shown: Readonly<FixSubject['tools']>) => (
    <p class="small">
      {shown.map(({ name, parameters }, index) => (
        <>
          {index > 0 && ', '}
          <Name text={name} />
          {parameters && (
            <>
              {' '}
              (<Theirs text={parameters.join(', ')} max={MAX_NAMED_CHARACTERS} />)
            </>
          )}
        </>
      ))}
    </p>
  );
  return (
    <>
      {advice && (
        <p class="small muted">
          <Prose text={advice} />
        </p>
      )}
      <FirstFew items={tools} limit={TOOLS_AT_FIRST} render={render} />
      {omitted && <p class="small muted">{omitted} more names did not fit in the report.</p>}
    </>
  );
}

export function findingsSection({ findings }: Report): Section | undefined {
  if (findings.length === 0) return undefined;
  const render = (shown: Readonly<Report['findings']>) => (
    <ul class="rows gutter">
      {shown.map(({ code, severity, message, remediation }) => (
        <li>
          <span>
            <SeverityTag severity={severity} />
          </span>
          <div>
            <p>
              <Theirs text={message} max={1500} />
            </p>
            <p class="small muted">
              <Prose text={remediation} /> <a href={`/methodology#finding-${code}`}>{code}</a>
            </p>
          </div>
        </li>
      ))}
    </ul>
  );
  const body = <FirstFew items={findings.toSorted(bySeverity)} limit={SHOWN_AT_FIRST} render={render} />;
  return { id: 'findings', title: 'Findings', count: findings.length, body };
}
