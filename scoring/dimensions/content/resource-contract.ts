import { type JsonObject, nameOf, textOf } from '../../../json/values.js';
import { defineDimension } from '../../engine/define-dimension.js';
import { listRefusals } from '../../replies/reply-faults.js';
import { NO_LISTS } from '../zero-points.js';
import { contractOutcomes, contractVerdict } from './list-contract.js';

/** A scheme, or the variable that stands for one in a template. */
const ABSOLUTE = /^([a-z][a-z0-9+.-]*:|\{)/i;

export const resourceContract = defineDimension({
  id: 'resource_contract',
  title: 'Resources',
  checks:
    'Each resource and template has a name, an absolute URI of its own, and a description or a media type.',
  basis: 'MCP, Resources, Data types. The description or media type is our judgement.',
  blindSpot: 'No resource is read.',
  reads: ['resources', 'resourceTemplates', 'handshake'],
  claim: 'resources',
  ...NO_LISTS,
  outcomes: contractOutcomes('resources', {
    form: 'Give each resource a name and an absolute URI, and list each once.',
    description: 'Give each resource a description or a mimeType.',
  }),
  judge: ({ resources, resourceTemplates, handshake }) =>
    contractVerdict({
      lists: [resources, resourceTemplates],
      faults: [
        ...listRefusals('resources', resources, handshake),
        ...listRefusals('resourceTemplates', resourceTemplates, handshake),
      ],
      keyOf: addressOf,
      isWellFormed: (resource) => nameOf(resource) !== '' && ABSOLUTE.test(addressOf(resource)),
      isDescribed: ({ description, mimeType }) => (textOf(description) ?? textOf(mimeType)) !== undefined,
    }),
});

function addressOf({ uri, uriTemplate }: JsonObject): string {
  return textOf(uri) ?? textOf(uriTemplate) ?? '';
}
