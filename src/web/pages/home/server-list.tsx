import { isDead } from '../../../../scoring/status.js';
import { BAND_COLORS } from '../../../common/text/colors.js';
import { lastSeenClause } from '../../../common/text/status-words.js';
import { counted, percent } from '../../../common/text/wording.js';
import type { FoundServer, LastSeen, ServerSummary } from '../../../store/queries/index.js';
import { RiskTag, StatusMark, Tag } from '../parts/marks.js';
import { Name, ServerLink, Theirs, Time } from '../parts/text.js';

export function ServerList({ servers }: { servers: readonly (ServerSummary | FoundServer)[] }) {
  return (
    <ol class="rows servers">
      {servers.map((server) => (
        <li>
          <div>
            <h3>
              <ServerLink name={server.name} />
            </h3>
            {server.description && (
              <p class="muted">
                <Theirs text={server.description} max={160} />
              </p>
            )}
            {'matchedTools' in server && <MatchedTools tools={server.matchedTools} />}
            <Labels server={server} />
          </div>
          <Score server={server} />
        </li>
      ))}
    </ol>
  );
}

function MatchedTools({ tools: [best, ...others] }: { tools: FoundServer['matchedTools'] }) {
  if (!best) return null;
  return (
    <div class="matched">
      <p>
        Tool <Name text={best.name} max={80} />{' '}
        <span class="muted">
          <Theirs text={best.description} />
        </span>
      </p>
      {others.length > 0 && (
        <p class="muted">
          Also{' '}
          {others.map(({ name }, index) => (
            <>
              {index > 0 && ' and '}
              <Name text={name} max={80} />
            </>
          ))}
        </p>
      )}
    </div>
  );
}

function Labels({ server }: { server: ServerSummary & { lastSeen?: LastSeen } }) {
  const { status, reason, toolCount, risk, capabilities, stale, delistedAt, toolsComplete } = server;
  return (
    <p class="labels">
      <StatusMark status={status} reason={reason} />{' '}
      {server.lastSeen ? (
        <span class="muted">
          Last seen <Time at={server.lastSeen.observedAt} />, when {lastSeenClause(server.lastSeen)}
        </span>
      ) : (
        <span class="muted">{toolCount === null ? 'tools not seen' : counted(toolCount, 'tool')}</span>
      )}{' '}
      {capabilities && <RiskTag risk={risk} />}
      {capabilities?.map((capability) => (
        <Tag>{capability}</Tag>
      ))}
      {capabilities && !toolsComplete && <Tag>partly seen</Tag>}
      {stale && <Tag tone="amber">stale</Tag>}
      {delistedAt && <Tag tone="amber">delisted</Tag>}
    </p>
  );
}

/** A gated server's score covers only its sign-in, and a dead one's its listing, so neither is shown beside the others. */
function Score({ server: { status, score, ceiling, coverage, band } }: { server: ServerSummary }) {
  if (score === null || band === null || isDead(status)) {
    return <p class="score muted">{score === null ? 'no score' : 'not ranked'}</p>;
  }
  return (
    <p class="score">
      <span class={`band ${BAND_COLORS[band]}`}>
        <strong>{score}</strong> {band}
      </span>{' '}
      {ceiling !== null && <span class="muted">ceiling {ceiling}</span>}{' '}
      {coverage !== null && <span class="muted">coverage {percent(coverage)}</span>}
    </p>
  );
}
