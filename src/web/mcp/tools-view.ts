import { z } from 'zod';
import type { Classification } from '../../../classifier/types.js';
import { classificationSchema } from '../../../scoring/report.js';
import { ACCUSATIONS, byRisk } from '../../common/text/report-words.js';
import { quote, quotedSchema, WITHHELD } from './quote.js';

export const MAX_TOOLS = 50;
/** Too short and plain to hide an instruction. */
const PLAIN_NAME = /^[A-Za-z\d]{1,20}(?:[_.-][A-Za-z\d]{1,20}){0,2}$/;

const toolViewSchema = classificationSchema
  .pick({ effect: true, capabilities: true, risk: true, poisoned: true })
  .extend({
    name: quotedSchema,
    evidence: z.array(z.object({ label: z.string(), rule: z.string(), text: quotedSchema })),
  });

export const toolsViewSchema = z.object({
  tools: z.array(toolViewSchema),
  omitted: z.number().describe('How many tools of no higher risk are left out.'),
});

/** The riskiest tools, each with one quote for each of its gravest labels. */
export function toolsView(tools: readonly Classification[]): z.infer<typeof toolsViewSchema> {
  const shown = tools.toSorted(byRisk).slice(0, MAX_TOOLS);
  return { tools: shown.map(toolView), omitted: tools.length - shown.length };
}

/** No quote of a poisoned tool is shown, since the evidence for another label may lie inside the passage. */
function toolView(tool: Classification): z.infer<typeof toolViewSchema> {
  const evidence = [...ACCUSATIONS].flatMap(
    (label) => tool.evidence.find((one) => one.label === label) ?? [],
  );
  return {
    ...tool,
    name: tool.poisoned && !hasHarmlessName(tool) ? WITHHELD : quote(tool.name),
    evidence: evidence.map(({ label, rule, text }) => ({
      label,
      rule,
      text: tool.poisoned ? WITHHELD : quote(text),
    })),
  };
}

function hasHarmlessName({ name, evidence }: Classification): boolean {
  return (
    PLAIN_NAME.test(name) &&
    !evidence.some(({ label, pointer }) => label === 'poisoned' && pointer === '/name')
  );
}
