import { BAND_COLORS } from '../../../common/text/colors.js';
import { counted, percent } from '../../../common/text/wording.js';
import type { FoundServer, ServerSummary } from '../../../store/queries/index.js';
import { RiskTag, StatusMark, Tag } from '../parts/marks.js';
import { Name, ServerLink, Theirs } from '../parts/text.js';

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
          {others.map(({ name }) => (
            <>
              <Name text={name} max={80} />{' '}
            </>
          ))}
        </p>
      )}
    </div>
  );
}

function Labels({ server }: { server: ServerSummary }) {
  const { status, reason, toolCount, risk, capabilities, stale, delistedAt, toolsComplete } = server;
  return (
    <p class="labels">
      <StatusMark status={status} reason={reason} />{' '}
      <span class="muted">{toolCount === null ? 'tools not seen' : counted(toolCount, 'tool')}</span>{' '}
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

/** A gated server's score covers only its sign-in, so it is not shown beside the others. */
function Score({ server: { score, ceiling, coverage, band } }: { server: ServerSummary }) {
  if (score === null || band === null) {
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
