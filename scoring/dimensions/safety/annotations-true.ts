import { ANNOTATION_CONFLICT } from '../../../classifier/flags.js';
import { defineDimension } from '../../engine/define-dimension.js';
import type { ExaminedTool } from '../../tools/examine-tool.js';
import { type Credit, lacking, toolShare } from '../tool-share.js';
import { NO_LISTS } from '../zero-points.js';

const { outcomes, verdict } = toolShare({
  that: 'annotated tools have a definition that bears their hints out',
  fix: 'Correct the hints of these tools, or say plainly in their descriptions what a call does.',
  scale: 'strict',
});

export const annotationsTrue = defineDimension({
  id: 'annotations_true',
  title: 'Annotations borne out',
  checks:
    "No hint contradicts its tool's definition, and no reassuring hint rests on a definition that does not say what the tool does.",
  basis:
    'MCP, Tools: annotations are untrusted claims. Our judgement: if only contradictions counted, a vague description would hide a false hint.',
  blindSpot: 'A hint and a description that are both false agree with each other.',
  reads: ['tools'],
  claim: 'annotations',
  ...NO_LISTS,
  outcomes,
  judge({ tools }) {
    const annotated = tools.filter(({ hints }) => Object.keys(hints).length > 0);
    return verdict(annotated, isBorneOut);
  },
});

function isBorneOut({ hints, classification }: ExaminedTool): true | Credit {
  if (classification.flags.includes(ANNOTATION_CONFLICT))
    return lacking(
      'The definition shows a change that the hints deny: set readOnlyHint to false, and destructiveHint to true if it deletes.',
    );
  const reassures = hints.readOnlyHint === true || hints.destructiveHint === false;
  if (!reassures || classification.effect !== 'unknown') return true;
  return lacking(
    'The description does not show the effect: open it with a verb, such as "Lists" or "Creates".',
  );
}
