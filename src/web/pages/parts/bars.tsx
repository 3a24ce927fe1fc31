import type { Color } from '../../../common/text/colors.js';
import { funnelSteps } from '../../../common/text/report-words.js';
import { counted, figure, percent } from '../../../common/text/wording.js';
import type { Stats } from '../../../store/queries/index.js';

const widthOf = (share: number) => `${(share * 100).toFixed(1)}%`;

/**
 * A share from 0 to 1, and a dashed stretch on to `reach`. Its number always stands beside it. It is SVG
 * because the CSP allows no inline style.
 */
export function Bar({
  share,
  reach = share,
  tone = 'blue',
}: {
  share: number;
  reach?: number;
  tone?: Color;
}) {
  return (
    <svg class={`bar ${tone}`} aria-hidden="true">
      {reach > share && <line x1={widthOf(share)} x2={widthOf(reach)} y1="50%" y2="50%" />}
      <rect width={widthOf(share)} height="100%" />
    </svg>
  );
}

export function Funnel({ funnel }: Pick<Stats, 'funnel'>) {
  return (
    <dl class="bars">
      {funnelSteps(funnel).map(([step, title]) => (
        <div>
          <dt>{title}</dt>
          <dd>
            <Bar share={funnel[step] / (funnel.discovered || 1)} />
            <span>{figure(funnel[step])}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** The share of packages that started. */
export function PackagesStarted({ packages: { listed, looked, started } }: Pick<Stats, 'packages'>) {
  if (looked === 0) return <>We have run none of the {counted(listed, 'listed package')}.</>;
  return (
    <>
      Of {counted(listed, 'listed package')} we looked at {figure(looked)}, and{' '}
      <strong>
        {figure(started)} ({percent(started / looked)})
      </strong>{' '}
      started in the sandbox.
    </>
  );
}
