import type { Stats } from '../../../store/queries/index.js';
import type { Tone } from './marks.js';

const FUNNEL_STEPS: Readonly<Record<keyof Stats['funnel'], string>> = {
  discovered: 'Discovered',
  hasRemote: 'Has a remote',
  probed: 'Probed',
  answersMcp: 'Answers MCP',
  toolsListed: 'Tools listed',
  strong: 'Strong',
};

export const figure = (value: number): string => value.toLocaleString('en-US');

const widthOf = (share: number) => `${(share * 100).toFixed(1)}%`;

/**
 * A share from 0 to 1, and a dashed stretch on to `reach`. Its number always stands beside it. It is SVG
 * because the CSP allows no inline style.
 */
export function Bar({ share, reach = share, tone = 'blue' }: { share: number; reach?: number; tone?: Tone }) {
  return (
    <svg class={`bar ${tone}`} aria-hidden="true">
      {reach > share && <line x1={widthOf(share)} x2={widthOf(reach)} y1="50%" y2="50%" />}
      <rect width={widthOf(share)} height="100%" />
    </svg>
  );
}

export function Funnel({ funnel }: Pick<Stats, 'funnel'>) {
  const steps = Object.keys(FUNNEL_STEPS) as (keyof typeof FUNNEL_STEPS)[];
  return (
    <dl class="bars">
      {steps.map((step) => (
        <div>
          <dt>{FUNNEL_STEPS[step]}</dt>
          <dd>
            <Bar share={funnel[step] / (funnel.discovered || 1)} />
            <span>{figure(funnel[step])}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}
