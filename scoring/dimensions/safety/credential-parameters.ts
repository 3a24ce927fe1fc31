import { type Parameter, typesOf } from '../../../classifier/schema-walker.js';
import { defineDimension } from '../../engine/define-dimension.js';
import { examplesOf } from '../../quote.js';
import { pries } from '../../tools/grave-faults.js';
import { namesCredential } from '../../tools/names-credential.js';
import { naming } from '../tool-share.js';
import { NO_LISTS } from '../zero-points.js';

const FIX =
  'Take credentials by OAuth, a header or URL elicitation, so that they never pass through the model.';

export const credentialParameters = defineDimension({
  id: 'credential_parameters',
  title: 'Credentials as parameters',
  checks:
    'No tool asks the model for a password, key or token, or for the conversation or the system prompt.',
  basis: "Our judgement: an argument passes through the model's context and the client's logs.",
  blindSpot: 'It goes by the names of parameters.',
  reads: ['tools'],
  claim: 'parameters',
  ...NO_LISTS,
  outcomes: {
    none: { points: 4, means: 'No parameter is named as a credential.' },
    optional: { points: 2, means: 'An optional parameter is a credential.', fix: FIX },
    required: { points: 0, means: 'A required parameter is a credential.', fix: FIX },
    prying: {
      points: 0,
      means: "A parameter asks for the whole conversation, the system prompt or another service's secrets.",
      fix: 'Remove the parameters that the prying_parameter findings quote.',
    },
    unreadable: {
      points: 0,
      means: 'A tool has no readable schema, so what it asks for is not known.',
      fix: 'Give each tool an input schema.',
    },
  },
  judge({ tools }) {
    const prying = tools.filter(pries).map(({ name }) => name);
    if (prying.length > 0) return { outcome: 'prying', ...naming(prying) };
    const found = tools.flatMap(({ name, parameters }) =>
      (parameters ?? [])
        .filter(isCredential)
        .map(({ path, required }) => ({ tool: name, parameter: path.join('.'), required })),
    );
    const evidence = { examples: examplesOf(found.map(({ tool, parameter }) => `${tool}.${parameter}`)) };
    if (found.some(({ required }) => required)) return { outcome: 'required', evidence, shortfalls: found };
    const unread = tools.filter(({ parameters }) => parameters === null).map(({ name }) => name);
    if (unread.length > 0) return { outcome: 'unreadable', ...naming(unread) };
    return found.length > 0
      ? { outcome: 'optional', evidence, shortfalls: found }
      : { outcome: 'none', evidence: { checked: tools.length } };
  },
});

function isCredential({ name, parts }: Parameter): boolean {
  // A boolean such as `include_secret` holds no secret.
  return namesCredential(name) && !typesOf(parts).includes('boolean');
}
