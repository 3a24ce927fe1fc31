// A report's messages and evidence quote the server in mid-sentence, so the method's own words stand in for them.
import { z } from 'zod';
import { MAX_POINTS } from '../../../scoring/engine/formula.js';
import {
  DIMENSION_STATES,
  type DimensionResult,
  type Report,
  reportSchema,
} from '../../../scoring/report.js';
import { InputError } from '../../common/errors.js';
import { groupedBy } from '../../common/grouped-by.js';
import { capSentence } from '../../common/text/report-words.js';
import { statusWords } from '../../common/text/status-words.js';
import { getReport } from '../../store/queries/index.js';
import { dimensionOf, REGISTRY } from '../pages/method.js';
import { defineTool } from './define-tool.js';
import { quote } from './quote.js';
import { MAX_NAME_LENGTH, verdictSchema } from './server-view.js';

const shortfallSchema = z.object({
  id: z.string(),
  state: z.enum(DIMENSION_STATES),
  points: z.number().nullable(),
  weight: z.number().optional(),
  checks: z.string().optional(),
  result: z.string().optional(),
  fix: z.string().optional(),
  gain: z.number().optional().describe('What the fix would add to the score.'),
});

const findingSchema = z.object({
  code: z.string(),
  severity: z.string(),
  count: z.number(),
  means: z.string().optional(),
});

export const explainScore = defineTool(
  {
    name: 'explain_score',
    title: 'Explain a score',
    description:
      'Explains the stored score of one MCP server. Use it after look_up_server or search_servers, when the ' +
      'reasons matter. Returns the score of each category, any cap that holds the score down, each dimension ' +
      `that earned under ${MAX_POINTS} points with its fix, and the kinds of findings. An unknown name is an error.`,
    inputSchema: z.strictObject({
      name: z
        .string()
        .min(1)
        .max(MAX_NAME_LENGTH)
        .describe('The exact registry name, such as "com.example/weather".'),
    }),
    outputSchema: verdictSchema.extend({
      ...reportSchema.pick({ method: true, basis: true, signedIn: true, categories: true }).shape,
      statusMeans: z.string(),
      formula: z.object({ score: z.string(), ceiling: z.string(), coverage: z.string() }),
      caps: z.array(z.object({ id: z.string(), limit: z.number(), means: z.string() })),
      shortfalls: z
        .array(shortfallSchema)
        .describe('An unobserved dimension earns nothing, but did not fail.'),
      findings: z.array(findingSchema),
    }),
  },
  async ({ name }, store, now) => {
    const report = await getReport(store, name, now);
    if (!report) throw new InputError('no server has that name; search_servers finds names');
    const short = report.dimensions.filter(({ points }) => points !== null && points < MAX_POINTS);
    return {
      ...report,
      name: quote(report.name),
      statusMeans: statusWords(report.status, report.reason).meaning,
      formula: REGISTRY.formula,
      caps: report.caps.map((cap) => ({ ...cap, means: capSentence(cap.id) })),
      shortfalls: report.score === null ? [] : short.map((result) => shortfallOf(result, report)),
      findings: groupedBy(report.findings, ({ code }) => code).map(([{ code, severity }, ...others]) => ({
        code,
        severity,
        count: others.length + 1,
        means: REGISTRY.findings.find((known) => known.code === code)?.means,
      })),
    };
  },
);

function shortfallOf({ id, state, points, outcome }: DimensionResult, { fixes }: Report) {
  const dimension = dimensionOf(id);
  const judged = dimension?.outcomes.find(({ code }) => code === outcome);
  return {
    ...{ id, state, points },
    weight: dimension?.weight,
    checks: dimension?.checks,
    result: judged?.means,
    fix: judged?.fix,
    gain: fixes.find((fix) => fix.dimension === id)?.gain,
  };
}
