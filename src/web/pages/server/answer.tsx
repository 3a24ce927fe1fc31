import type { Child } from 'hono/jsx';
import { MAX_SCORE } from '../../../../scoring/engine/formula.js';
import type { Report } from '../../../../scoring/report.js';
import { BAND_COLORS, RISK_COLORS } from '../../../common/text/colors.js';
import { basisSentence } from '../../../common/text/package-words.js';
import {
  capSentence,
  carriedSentence,
  riskSentences,
  signInSentence,
  staleSentence,
  statusSentence,
} from '../../../common/text/report-words.js';
import { counted, percent } from '../../../common/text/wording.js';
import { Bar } from '../parts/bars.js';
import { BandTag, StatusMark, Tag } from '../parts/marks.js';
import { Name, Theirs, Time } from '../parts/text.js';

const HOUR_MS = 60 * 60 * 1000;

type Published = Report & { readonly delistedAt?: string };

/** The first screen: status, score, what the tools can do, and when we looked. */
export function Answer({ report, now }: { report: Published; now: Date }) {
  const { name, listing, url, server, status, reason, risk, tools } = report;
  const isProbed = status !== 'not_probed';
  return (
    <>
      <div class="lead">
        <h1>
          <Theirs text={name} max={200} />
        </h1>
        {(listing?.title || listing?.description) && (
          <p>
            <Theirs text={[listing.title, listing.description].filter(Boolean).join(': ')} max={300} />
          </p>
        )}
        {url && (
          <p class="small">
            <Name text={url} max={300} />
          </p>
        )}
      </div>
      <Notices report={report} />
      <dl class="answer">
        <Cell title="Status" headline={<StatusMark status={status} reason={reason} />}>
          <p>{statusSentence(report)}</p>
          {server && (
            <p class="muted">
              MCP <Theirs text={server.protocolVersion} max={40} /> over{' '}
              <Theirs text={server.transport} max={40} />
            </p>
          )}
        </Cell>
        <ScoreCell report={report} />
        <Cell
          title="What its tools can do"
          headline={<span class={`dot ${RISK_COLORS[risk]}`}>{risk} risk</span>}
        >
          <p>{riskSentences(report).join(' ')}</p>
          {tools && tools.length > 0 && (
            <p class="labels">
              <a href="#tools">{counted(tools.length, 'tool')}</a>{' '}
              {report.capabilities?.map((capability) => (
                <Tag>{capability}</Tag>
              ))}
            </p>
          )}
        </Cell>
        <Cell
          title={isProbed ? 'When we looked' : 'When we read its listing'}
          headline={ageOf(report.observedAt, now)}
        >
          <p>
            <Time at={report.observedAt} />
          </p>
          <p class="muted">
            By <a href="/methodology">method {report.method}</a>
          </p>
          {report.carried && (
            <details class="small muted">
              <summary>Some results are older, as it has not changed</summary>
              {carriedSentence(report)}
            </details>
          )}
        </Cell>
      </dl>
      {report.basis && (
        <p class="small">
          <strong>What this rests on.</strong> <bdi>{basisSentence(report)}</bdi>{' '}
          {Boolean(listing?.packages.length) && <a href="#packages">See its packages</a>}
        </p>
      )}
    </>
  );
}

function Cell({ title, headline, children }: { title: string; headline: Child; children: Child }) {
  return (
    <div>
      <dt>{title}</dt>
      <dd>
        <p class="headline">{headline}</p>
        {children}
      </dd>
    </div>
  );
}

function ScoreCell({ report: { score, ceiling, coverage, band, stale } }: { report: Report }) {
  if (score === null || ceiling === null || coverage === null) {
    return (
      <Cell title="Score" headline="none">
        <p>
          {stale
            ? 'There is no recent result to go by.'
            : 'That is neither good nor bad: we have nothing to judge.'}
        </p>
      </Cell>
    );
  }
  const headline = band ? (
    <>
      {score} <span class="unit">of {MAX_SCORE}</span> <BandTag band={band} />
    </>
  ) : (
    'not ranked'
  );
  return (
    <Cell title="Score" headline={headline}>
      <Bar share={score / MAX_SCORE} reach={ceiling / MAX_SCORE} tone={band ? BAND_COLORS[band] : 'grey'} />
      <p>
        {!band && `${score} of ${MAX_SCORE} for what shows from outside. `}
        <a href="/methodology#formula">Ceiling</a> <strong>{ceiling}</strong>, coverage{' '}
        <strong>{percent(coverage)}</strong>
      </p>
      {ceiling > score && <p class="muted">The ceiling gives full marks to what we could not observe.</p>}
    </Cell>
  );
}

function Notices({ report }: { report: Published }) {
  const { stale, delistedAt, listing, caps, findings } = report;
  return (
    <>
      {stale && <Notice lead="This is an earlier result.">{staleSentence(report)}</Notice>}
      {report.signedIn !== undefined && (
        <Notice lead={report.signedIn ? 'This is a signed-in report.' : 'Signing in failed.'}>
          {signInSentence(report)}
        </Notice>
      )}
      {delistedAt && (
        <Notice lead="It is no longer listed.">
          It left the registry <Time at={delistedAt} />, and this is our last report.
        </Notice>
      )}
      {listing?.status === 'deprecated' && (
        <Notice lead="Its registry marks it as deprecated.">
          <Theirs text={listing.statusMessage ?? ''} />
        </Notice>
      )}
      {findings.some(({ code }) => code === 'capability_gained') && (
        <Notice lead="Its tools escalated lately.">
          <a href="#findings">See what changed</a> before you connect to it again.
        </Notice>
      )}
      {caps.map(({ id, limit }) => (
        <Notice lead={`The score is capped at ${limit}.`}>{capSentence(id)}</Notice>
      ))}
    </>
  );
}

function Notice({ lead, children }: { lead: string; children: Child }) {
  return (
    <p class="notice">
      <strong>{lead}</strong> {children}
    </p>
  );
}

/** Coarse, so that the page and its ETag stay the same for an hour. */
function ageOf(time: string, now: Date): string {
  const hours = Math.floor((now.getTime() - new Date(time).getTime()) / HOUR_MS);
  if (hours < 1) return 'within the hour';
  return `${hours < 48 ? counted(hours, 'hour') : counted(Math.floor(hours / 24), 'day')} ago`;
}
