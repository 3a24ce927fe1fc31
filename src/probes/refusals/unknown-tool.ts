import { nameOf } from '../../../json/values.js';
import { NOT_ATTEMPTED } from '../../../scoring/observation/probe-result.js';
import { withSecondTry } from '../../mcp/index.js';
import { reactionBehindGate } from './reaction.js';
import { refusalProbe } from './refusal-probe.js';

/** Fixed, so that an error which quotes it is the same every night. */
export const NO_SUCH_TOOL = 'assay_no_such_tool';

/** Calls a tool that does not exist. Only a list that was read whole can show that it doesn't. */
export const unknownTool = refusalProbe(async ({ client, probes: { tools } }) => {
  if (tools.state !== 'ok') return tools.state === 'missing' ? tools : NOT_ATTEMPTED;
  const name = unlistedName(tools.value.items);
  return withSecondTry(async () => reactionBehindGate(await client.callTool(name, {}), client));
});

/** A name unlike every listed one, even to a server that ignores case and punctuation. */
export function unlistedName(tools: readonly unknown[]): string {
  const fold = (name: string) => name.toLowerCase().replace(/[^a-z0-9]/g, '');
  const listed = new Set(tools.map((tool) => fold(nameOf(tool))));
  let name = NO_SUCH_TOOL;
  for (let suffix = 2; listed.has(fold(name)); suffix++) name = `${NO_SUCH_TOOL}_${suffix}`;
  return name;
}
