import { EFFECT } from '../../lexicons/effect.js';
import { FILESYSTEM } from '../../lexicons/filesystem.js';
import { does } from '../../reading/actions.js';
import type { Reading } from '../../reading/reading.js';
import { findIn, firstOf, type Span } from '../../reading/span.js';
import { withObject } from '../match.js';

/** A sign that a tool which otherwise reads leaves something behind: a saved file, a stored image. */
export function keptResultOf(tool: Reading): Span | undefined {
  const destination = tool.inputs.find(
    ({ kind, name }) => kind === 'text' && name.endsWith(FILESYSTEM.outputParameters),
  );
  return destination?.name ?? findIn(tool.description.statements, EFFECT.saving) ?? storedProduct(tool);
}

function storedProduct(tool: Reading): Span | undefined {
  if (tool.named[0]?.kind === 'read' || tool.lead[0]?.kind === 'read') return undefined;
  const product = firstOf(tool.actions, (action) => {
    if (action.kind !== 'produce') return undefined;
    if (does(action, EFFECT.makes)) return withObject(action, EFFECT.keptResults);
    return action.context.slice(action.verb.to).find(EFFECT.intoMedia)?.through(action.verb);
  });
  return product && !tool.mentions(EFFECT.inlineResults) ? product : undefined;
}
