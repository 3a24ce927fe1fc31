import { nameOf } from '../../../json/values.js';
import { defineDimension, type Shortfall } from '../../engine/define-dimension.js';
import { type ListFault, listRefusals, toolObjections } from '../../replies/reply-faults.js';
import { NO_LISTS } from '../zero-points.js';

export const toolListing = defineDimension({
  id: 'tool_listing',
  title: 'Tool listing',
  checks: 'tools/list can be read to its end, and the official clients accept it and every tool in it.',
  basis:
    'MCP, Tools: a server with tools answers tools/list, with a result that fits the schema of its revision.',
  blindSpot: 'A list may vary with the credentials that are sent.',
  reads: ['toolList', 'handshake'],
  claim: 'tools',
  ...NO_LISTS,
  outcomes: {
    listed: { points: 4, means: 'The list was read, and it fits the schema.' },
    not_for_every_client: {
      points: 2,
      means:
        'Clients drop a tool for its x-mcp-header, or some refuse the list for the schema of a parameter.',
      fix: 'Correct each field that the evidence points to.',
    },
    refused: {
      points: 0,
      means: 'The list breaks the schema of its revision, so the official clients refuse all of it.',
      fix: 'Correct each field that the evidence points to. Leave an optional field out rather than send null.',
    },
    nameless_items: {
      points: 0,
      means: 'Some items are not objects with a name.',
      fix: 'List only objects that have a name.',
    },
  },
  judge({ toolList, handshake }) {
    const tools = toolList.items.length;
    const nameless = toolList.items.filter((item) => nameOf(item) === '').length;
    const faults = listRefusals('tools', toolList, handshake);
    if (nameless > 0) return { outcome: 'nameless_items', evidence: { tools, nameless, faults } };
    if (faults.length > 0)
      return { outcome: 'refused', evidence: { tools, faults }, shortfalls: shortfallsOf(faults) };
    const objections = toolObjections(toolList, handshake);
    if (objections.length === 0) return { outcome: 'listed', evidence: { tools } };
    return {
      outcome: 'not_for_every_client',
      evidence: { tools, faults: objections },
      shortfalls: shortfallsOf(objections),
    };
  },
});

function shortfallsOf(faults: readonly ListFault[]): Shortfall[] {
  return faults.flatMap(({ name, pointer, problem }) =>
    name === undefined ? [] : { tool: name, advice: `Correct ${pointer}: ${problem}.` },
  );
}
