import type { Child } from 'hono/jsx';
import { MAX_SCORE } from '../../../../scoring/engine/formula.js';
import type { Report } from '../../../../scoring/report.js';
import { isDead } from '../../../../scoring/status.js';
import { BAND_COLORS, RISK_COLORS } from '../../../common/text/colors.js';
import { basisSentence } from '../../../common/text/package-words.js';
import { carriedSentence, riskSentences, statusSentence } from '../../../common/text/report-words.js';
import { lastSeenClause } from '../../../common/text/status-words.js';
import { counted, listed, percent } from '../../../common/text/wording.js';
import { Bar } from '../parts/bars.js';
import { BandTag, StatusMark, Tag } from '../parts/marks.js';
import { Name, Theirs, Time } from '../parts/text.js';
import { Notices } from './notices.js';

const HOUR_MS = 60 * 60 * 1000;

interface AnswerProps {
  readonly report: Report;
  /** For a server that is down, the report of when it last answered. */
  readonly lastSeen?: Report;
  readonly now: Date;
}

/** The first screen: status, score, what the tools can do, and when we looked. */
export function Answer({ report, lastSeen, now }: AnswerProps) {
  const { name, listing, url, server, status, reason, delistedAt, stale } = report;
  const isEarlier = stale || delistedAt !== undefined;
  // A package that cannot be installed may have a risk of its own, which an older report must not hide.
  const toolsSeen = lastSeen?.tools && report.risk === 'unknown' ? lastSeen : report;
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
        <Cell
          title={isEarlier && status !== 'throttled' ? 'Last known status' : 'Status'}
          headline={<StatusMark status={status} reason={reason} />}
        >
          <p>{statusSentence(report)}</p>
          {server && status !== 'throttled' && (
            <p class="muted">
              MCP <Theirs text={server.protocolVersion} max={40} /> over{' '}
              <Theirs text={server.transport} max={40} />
            </p>
          )}
        </Cell>
        {isDead(status) ? (
          <LastSeenCell report={report} lastSeen={lastSeen} now={now} />
        ) : (
          <ScoreCell report={report} title={isEarlier ? 'Last score' : 'Score'} />
        )}
        <RiskCell report={toolsSeen} isEarlier={isEarlier || toolsSeen !== report} />
        <TimeCell report={report} now={now} />
      </dl>
      {report.basis && (
        <p class="small">
          <strong>What this rests on.</strong> <bdi>{basisSentence(report)}</bdi>{' '}
          <span class="links inline">
            {listing && listing.remotes.length > 1 && <a href="#listing">See each remote</a>}
            {Boolean(listing?.packages.length) && <a href="#packages">See its packages</a>}
          </span>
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

function ScoreCell({ report, title }: { report: Report; title: string }) {
  const { score, ceiling, coverage, band, stale, status } = report;
  if (score === null || ceiling === null || coverage === null) {
    return (
      <Cell title="Score" headline="none">
        <p>
          {stale && 'There is no recent result to go by.'}
          {!stale &&
            (status === 'empty' ? 'It offers nothing to score.' : 'We score only what we have seen.')}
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
    <Cell title={title} headline={headline}>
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

/** In place of the score of a server that is down, which says only that it is down. */
function LastSeenCell({ lastSeen, now }: AnswerProps) {
  if (!lastSeen) {
    return (
      <Cell title="Score" headline="not ranked">
        <p>We have never seen it working, so we cannot say how good it is.</p>
      </Cell>
    );
  }
  return (
    <Cell title="Last seen" headline={ageOf(lastSeen.observedAt, now)}>
      <p>
        On <Time at={lastSeen.observedAt} /> {lastSeenClause(lastSeen)}.
      </p>
      <p class="muted">
        It is not ranked while it is down. <a href="#history">See its history</a>
      </p>
    </Cell>
  );
}

function RiskCell({ report, isEarlier }: { report: Report; isEarlier: boolean }) {
  const { risk, tools, capabilities } = report;
  const isPast = isEarlier && capabilities !== null;
  const elsewhere = (capabilities ?? []).filter(
    (capability) => tools && !tools.some((tool) => tool.capabilities.includes(capability)),
  );
  return (
    <Cell
      title={isPast ? 'Its tools, when last seen' : 'What its tools can do'}
      headline={
        <span class={`dot ${isPast && risk === 'low' ? 'grey' : RISK_COLORS[risk]}`}>{risk} risk</span>
      }
    >
      <p>{riskSentences(report).join(' ')}</p>
      {tools && tools.length > 0 && (
        <p class="labels">
          <a href="#tools">{counted(tools.length, 'tool')}</a>{' '}
          {capabilities?.map((capability) => (
            <Tag>{capability}</Tag>
          ))}
        </p>
      )}
      {elsewhere.length > 0 && (
        <p class="muted">
          We saw {listed(elsewhere)} on another of its remotes or packages, not in these tools.
        </p>
      )}
    </Cell>
  );
}

function TimeCell({ report, now }: AnswerProps) {
  const { status, stale, package: best, remotes, observedAt, method } = report;
  // A package is not started anew in each run, so its result may be older than the report.
  const tried = best && (report.basis === 'package' || remotes.length === 0) ? best.checkedAt : undefined;
  const at = tried ?? observedAt;
  const looked = stale ? 'When we last saw it' : 'When we looked';
  return (
    <Cell
      title={status === 'not_probed' && !tried ? 'When we read its listing' : looked}
      headline={ageOf(at, now)}
    >
      <p>
        <Time at={at} />
      </p>
      <p class="muted">
        By <a href="/methodology">method {method}</a>
      </p>
      {report.carried && (
        <details class="small muted">
          <summary>Some results are older, as it has not changed</summary>
          {carriedSentence(report)}
        </details>
      )}
    </Cell>
  );
}

/** Coarse, so that the page and its ETag stay the same for an hour. */
function ageOf(time: string, now: Date): string {
  const hours = Math.floor((now.getTime() - new Date(time).getTime()) / HOUR_MS);
  if (hours < 1) return 'within the hour';
  return `${hours < 48 ? counted(hours, 'hour') : counted(Math.floor(hours / 24), 'day')} ago`;
}
