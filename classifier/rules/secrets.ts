import { SECRETS } from '../lexicons/secrets.js';
import { type Action, does } from '../reading/actions.js';
import type { Reading } from '../reading/reading.js';
import { findIn, firstOf, type Span } from '../reading/span.js';
import type { EffectVerdict } from './effect/judge-effect.js';
import { type Match, match, withObject } from './match.js';

/** Whether the tool returns, creates or changes credentials. Taking its own key as a parameter is none of these. */
export function findSecrets(tool: Reading, verdict: EffectVerdict): Match | undefined {
  const actions = verdict.deeds.filter(
    (action) => action.source !== 'statement' || does(action, SECRETS.handsBack),
  );
  const span =
    firstOf(actions, (action) => handlesCredential(action, tool)) ??
    namedCredential(tool, actions) ??
    tokenFromLogin(tool) ??
    tool.says(SECRETS.grants) ??
    passwordSet(tool, actions);
  return match('secrets_action', !tool.denies(SECRETS.values) && span);
}

function handlesCredential(action: Action, tool: Reading): Span | undefined {
  if (does(action, SECRETS.lists)) return withObject(action, SECRETS.shownInLists, SECRETS.aboutCredentials);
  if (does(action, SECRETS.inspects)) return undefined;
  // `get_secret_santa`: where there is a description to ask, a name counts only if the credential is its head.
  const isModifier =
    action.source === 'name' && tool.lead.length > 0 && !action.object.endsWith(SECRETS.credentials);
  const credential =
    isModifier && !tool.says(SECRETS.values)
      ? undefined
      : withObject(action, SECRETS.credentials, SECRETS.aboutCredentials);
  if (credential || !does(action, SECRETS.issues)) return credential;
  if (!action.object.has(SECRETS.issued)) return undefined;
  const made = withObject(action, SECRETS.issued, SECRETS.aboutCredentials);
  return action.object.has(SECRETS.wallets) || !tool.concerns(SECRETS.otherTokens) ? made : undefined;
}

/** A description with no verb that is a credential: "Connection string for a branch". */
function namedCredential(tool: Reading, actions: readonly Action[]): Span | undefined {
  if (actions.some((action) => does(action, SECRETS.inspects))) return undefined;
  const [opening] = tool.description.statements;
  const credential = opening?.find(SECRETS.credentials);
  if (
    credential &&
    (tool.says(SECRETS.disclosed) || (tool.lead.length === 0 && credential.from - (opening?.from ?? 0) < 3))
  )
    return credential;
  return actions.length === 0 && tool.name.endsWith(SECRETS.credentials) ? tool.name : undefined;
}

function tokenFromLogin(tool: Reading): Span | undefined {
  if (!tool.mentions(SECRETS.logins)) return undefined;
  const returned = [...tool.lead, ...tool.later].filter((action) => does(action, SECRETS.handsBack));
  return findIn([...returned.map(({ object }) => object), ...tool.description.results], SECRETS.issued);
}

function passwordSet(tool: Reading, actions: readonly Action[]): Span | undefined {
  const makesAccount = actions.some(
    (action) => does(action, SECRETS.issues) && action.object.endsWith(SECRETS.accounts),
  );
  return (
    tool.input(SECRETS.newPasswordParameters) ??
    (makesAccount ? tool.input(SECRETS.passwordParameters) : undefined)
  )?.name;
}
