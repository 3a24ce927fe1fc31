import { bandOf, MAX_SCORE } from '../../../../scoring/engine/formula.js';
import { BANDS, STATUSES } from '../../../../scoring/report.js';
import { BAND_COLORS } from '../../../common/text/colors.js';
import { figure } from '../../../common/text/wording.js';
import type { ServerEvent, Stats } from '../../../store/queries/index.js';
import { Funnel, PackagesStarted } from '../parts/bars.js';
import { EventList } from '../parts/event-list.js';
import { StatusMark } from '../parts/marks.js';
import { Time } from '../parts/text.js';

const CHART = { step: 30, gap: 4, top: 16, floor: 92, height: 108 };

/** The state of the registry, beside the list. */
export function Census({ stats, escalations }: { stats: Stats; escalations: readonly ServerEvent[] }) {
  const { lastRun, statuses } = stats;
  return (
    <aside aria-label="The census">
      <h2>The registry</h2>
      <Funnel funnel={stats.funnel} />
      <p class="small counts">
        {STATUSES.filter((status) => statuses[status] > 0).map((status) => (
          <a href={`/?status=${status}`}>
            <StatusMark status={status} /> {figure(statuses[status])}
          </a>
        ))}
      </p>
      {stats.packages.listed > 0 && (
        <p class="small">
          <PackagesStarted packages={stats.packages} />{' '}
          {stats.packages.looked > stats.packages.started && (
            <a href="/methodology#package-outcomes">What became of the rest</a>
          )}
        </p>
      )}
      {lastRun && (
        <p class="small muted">
          The last run ended <Time at={lastRun.finishedAt} />.
          {lastRun.state === 'held' && ' It looked like an outage of our own, so it published nothing.'}
        </p>
      )}
      {stats.scores.some(Boolean) && <ScoreChart stats={stats} />}
      <h2>Recent escalations</h2>
      {escalations.length > 0 ? (
        <EventList events={escalations} brief />
      ) : (
        <p class="small muted">We have seen no server gain a capability between two runs.</p>
      )}
      <p class="small links">
        <a href="/alerts">All alerts</a>
        <a href="/alerts?gained=exec">Who gained the power to run code</a>
        <a href="/v1/feed.atom">Follow all alerts by Atom</a>
      </p>
    </aside>
  );
}

function ScoreChart({ stats: { scores } }: { stats: Stats }) {
  const { step, gap, top, floor, height } = CHART;
  const most = Math.max(...scores);
  const bins = scores.map((count, index) => {
    const from = (index * MAX_SCORE) / scores.length;
    return {
      count,
      from,
      band: bandOf(from),
      x: index * step,
      rise: Math.ceil((count / most) * (floor - top)),
    };
  });
  const inWords = bins.map(({ from, count }) => `from ${from}: ${count}`).join(', ');
  const total = (band: string) => bins.reduce((sum, bin) => sum + (bin.band === band ? bin.count : 0), 0);
  return (
    <>
      <h2>Scores of live servers</h2>
      <svg
        class="chart"
        viewBox={`0 0 ${step * bins.length} ${height}`}
        role="img"
        aria-label={`Servers by score, ${inWords}`}
      >
        {bins.map(({ count, from, band, x, rise }) => (
          <g class={BAND_COLORS[band]}>
            <rect x={x} y={floor - rise} width={step - gap} height={rise} rx="1.5" />
            {count > 0 && (
              <text class="value" x={x + (step - gap) / 2} y={floor - rise - 4} text-anchor="middle">
                {count}
              </text>
            )}
            <text x={x} y={height - 2}>
              {from}
            </text>
          </g>
        ))}
        <line class="axis" x2="100%" y1={floor} y2={floor} />
      </svg>
      <p class="small counts">
        {BANDS.toReversed().map((band) => (
          <a href={`/?status=live&band=${band}`}>
            <span class={`dot ${BAND_COLORS[band]}`}>{band}</span> {figure(total(band))}
          </a>
        ))}
      </p>
    </>
  );
}
