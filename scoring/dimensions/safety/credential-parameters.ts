import { type Parameter, typesOf } from '../../../classifier/schema-walker.js';
import { defineDimension } from '../../engine/define-dimension.js';
import { examplesOf } from '../../quote.js';
import { namesCredential } from '../../tools/names-credential.js';
import { NO_LISTS } from '../zero-points.js';

const FIX =
  'Take credentials by OAuth, a header or URL elicitation, so that they never pass through the model.';

export const credentialParameters = defineDimension({
  id: 'credential_parameters',
  title: 'Credentials as parameters',
  checks: 'No tool asks the model for a password, key or token.',
  basis: "Our judgement: an argument passes through the model's context and the client's logs.",
  blindSpot: 'It goes by the names of parameters.',
  reads: ['tools'],
  claim: 'parameters',
  ...NO_LISTS,
  outcomes: {
    none: { points: 4, means: 'No parameter is named as a credential.' },
    optional: { points: 2, means: 'An optional parameter is a credential.', fix: FIX },
    required: { points: 0, means: 'A required parameter is a credential.', fix: FIX },
    unreadable: {
      points: 0,
      means: 'A tool has no readable schema, so what it asks for is not known.',
      fix: 'Give each tool an input schema.',
    },
  },
  judge({ tools }) {
    const found = tools.flatMap(({ name, parameters }) =>
      (parameters ?? [])
        .filter(isCredential)
        .map(({ path, required }) => ({ at: [name, ...path].join('.'), required })),
    );
    const evidence = { examples: examplesOf(found.map(({ at }) => at)) };
    if (found.some(({ required }) => required)) return { outcome: 'required', evidence };
    const unread = tools.filter(({ parameters }) => parameters === null).map(({ name }) => name);
    if (unread.length > 0) return { outcome: 'unreadable', evidence: { examples: examplesOf(unread) } };
    return found.length > 0
      ? { outcome: 'optional', evidence }
      : { outcome: 'none', evidence: { checked: tools.length } };
  },
});

function isCredential({ name, parts }: Parameter): boolean {
  // A boolean such as `include_secret` holds no secret.
  return namesCredential(name) && !typesOf(parts).includes('boolean');
}
