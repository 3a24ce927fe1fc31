import { NETWORK } from '../lexicons/network.js';
import { type Action, does } from '../reading/actions.js';
import type { Input } from '../reading/inputs.js';
import type { Reading } from '../reading/reading.js';
import { firstOf, type Span } from '../reading/span.js';
import { type Match, match } from './match.js';

/** A service named this early in a parameter's description says what the URL is of. */
const HEAD_WORDS = 7;

/** Whether the tool contacts a URL or host that the caller chooses. */
export function findNetwork(tool: Reading): Match | undefined {
  const { actions } = tool;
  const parameter = firstOf(
    tool.inputs,
    (input) => input.kind === 'text' && contactedPlace(input, tool, actions),
  );
  if (parameter) return match('network_parameter', parameter);
  // With parameters to go by, none of which takes a place, the description speaks of a fixed one.
  if (tool.hasSchema && !tool.inputs.some(({ name }) => name.endsWith(NETWORK.openParameters)))
    return undefined;
  if (isOneService(tool)) return undefined;
  const reaching = tool.name.find(NETWORK.reaching) ?? tool.description.statements[0]?.find(NETWORK.reaching);
  return match('network_action', firstOf(actions, reachesOut) ?? reaching);
}

/** The URL only names a thing: on one service, or in the records that the tool searches. */
function isOneService(tool: Reading): boolean {
  const isLookup = tool.name.has(NETWORK.lookups) && !tool.mentions(NETWORK.probing);
  return (
    isLookup ||
    tool.name.has(NETWORK.services) ||
    tool.description.statements[0]?.has(NETWORK.services) === true
  );
}

function contactedPlace(input: Input, tool: Reading, actions: readonly Action[]): Span | undefined {
  const { name } = input;
  if (name.endsWith(NETWORK.hostParameters)) return isDialled(input, tool) ? name : undefined;
  if (name.endsWith(NETWORK.targetParameters) && tool.mentions(NETWORK.probing)) return name;
  const isUrl = name.endsWith(NETWORK.urlParameters) || isUrlFor(name) || input.hasFormat('uri', 'url');
  const url = isUrl
    ? name
    : name.endsWith(NETWORK.sourceParameters) && input.description?.find(NETWORK.urlWords);
  if (!url || name.find(NETWORK.services, NETWORK.identifiers)) return undefined;
  if (tool.lead[0]?.object.has(NETWORK.httpRequests) && name.is(NETWORK.urlParameters)) return url;
  if (input.find(NETWORK.servers) && !isKept(actions)) return url;
  if (input.description?.slice(0, HEAD_WORDS).has(NETWORK.services) || input.find(NETWORK.itemLinks))
    return undefined;
  if (name.endsWith(NETWORK.vagueParameters) && !input.hasFormat('uri', 'url') && !takesAddress(input, tool))
    return undefined;
  if (
    name.has(NETWORK.called) &&
    !name.is(NETWORK.vagueParameters) &&
    !(name.has(NETWORK.items) && isOneService(tool))
  )
    return url;
  if (isOneService(tool)) return undefined;
  if (input.description?.has(NETWORK.fetched)) return url;
  if (input.description?.has(NETWORK.identifiers)) return undefined;
  if (isKept(actions))
    return input.description?.has(NETWORK.called) || tool.name.has(NETWORK.called) ? url : undefined;
  return input.nested && !input.required && !input.description?.has(NETWORK.called) ? undefined : url;
}

/** `url_upload`, `url_to_fetch`. */
function isUrlFor(name: Span): boolean {
  return name.hasAt(NETWORK.urlWords, name.from) && name.endsWith(NETWORK.contacts);
}

/** A monitor or a name service takes a host too, and only looks it up. */
function isDialled(input: Input, tool: Reading): boolean {
  if (tool.input(NETWORK.ports)) return true;
  if (isKept(tool.actions) && !tool.mentions(NETWORK.connections)) return false;
  return Boolean(
    tool.input(NETWORK.logins) ??
      input.find(NETWORK.dialling) ??
      tool.mentions(NETWORK.probing, NETWORK.dialling),
  );
}

function takesAddress(input: Input, tool: Reading): boolean {
  return Boolean(
    input.description?.has(NETWORK.urlWords) ||
      tool.mentions(NETWORK.urlWords, NETWORK.connections, NETWORK.places),
  );
}

function isKept(actions: readonly Action[]): boolean {
  const [first] = actions;
  return (
    first !== undefined &&
    does(first, NETWORK.keeps) &&
    !actions.some(({ object }) => object.has(NETWORK.requests))
  );
}

function reachesOut(action: Action): Span | undefined {
  if (does(action, NETWORK.roams)) return action.verb;
  if (!does(action, NETWORK.contacts)) return undefined;
  const place = action.context.slice(action.object.from).find(NETWORK.places);
  if (!place || action.context.has(NETWORK.currentPage) || action.object.has(NETWORK.records))
    return undefined;
  // "Get the download URL" returns one.
  const isReturned =
    place.from < action.object.to && does(action, NETWORK.returns) && place.is(NETWORK.urlWords);
  return isReturned ? undefined : place.through(action.verb);
}
