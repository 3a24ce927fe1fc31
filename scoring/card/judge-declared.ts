import { highestRisk, sharedSizeLimit } from '../../classifier/index.js';
import { appliedOverrides, capabilitiesOf } from '../engine/summaries.js';
import type { Observation } from '../observation/observation.js';
import { clip } from '../quote.js';
import type { LabelOverride, Report } from '../report.js';
import { examineList } from '../tools/examine-tool.js';
import { declaredCardOf } from './declared-card.js';

const MAX_URL_LENGTH = 2000;

/** Labels the tools on the card of a server whose own were not seen. No score, risk or finding reads the result. */
export function judgeDeclared(
  observation: Observation,
  report: Report,
  overrides: readonly LabelOverride[],
): Partial<Report> {
  const card = report.tools === null ? declaredCardOf(observation, report.url) : undefined;
  if (!card) return {};
  const examined = examineList(card.tools, overrides, sharedSizeLimit(card.tools));
  const tools = examined.map(({ classification }) => classification);
  const isWhole = card.omitted === 0 && examined.every(({ readWhole }) => readWhole);
  const isKnown = ({ toolDigest }: LabelOverride) =>
    report.overrides.some((known) => known.toolDigest === toolDigest);
  return {
    declared: {
      url: clip(card.url, MAX_URL_LENGTH),
      tools,
      ...(card.omitted > 0 && { omitted: card.omitted }),
      capabilities: capabilitiesOf(examined),
      risk: highestRisk([isWhole ? 'low' : 'unknown', ...tools.map(({ risk }) => risk)]),
    },
    overrides: [...report.overrides, ...appliedOverrides(examined).filter((one) => !isKnown(one))],
  };
}
