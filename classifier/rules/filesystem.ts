import { FILESYSTEM } from '../lexicons/filesystem.js';
import { does } from '../reading/actions.js';
import type { Input } from '../reading/inputs.js';
import type { Reading } from '../reading/reading.js';
import { firstOf, type Span } from '../reading/span.js';
import { type Match, match, withObject } from './match.js';

/** Whether the tool reads or writes paths that the caller chooses, on the server's own machine. */
export function findFilesystem(tool: Reading): Match | undefined {
  const parameter = firstOf(tool.inputs, (input) => input.kind === 'text' && localPath(input, tool));
  if (parameter) return match('filesystem_parameter', parameter);
  const takesNoPath = tool.hasSchema && !tool.inputs.some(({ name }) => name.is(FILESYSTEM.endParameters));
  return takesNoPath ? undefined : match('filesystem_action', handledFiles(tool));
}

function localPath(input: Input, tool: Reading): Span | undefined {
  const { name } = input;
  if (name.endsWith(FILESYSTEM.pathParameters)) return isLocalPath(input, tool) ? name : undefined;
  const path = name.endsWith(FILESYSTEM.sourceParameters)
    ? input.description?.find(FILESYSTEM.pathWords)
    : undefined;
  return path && (input.find(FILESYSTEM.local) || !isElsewhere(tool)) ? path : undefined;
}

function isLocalPath(input: Input, tool: Reading): boolean {
  const { name } = input;
  if (input.find(FILESYSTEM.sandboxes) || (name.length < 3 && tool.name.has(FILESYSTEM.sandboxes)))
    return name.has(FILESYSTEM.local);
  if (input.find(FILESYSTEM.local)) return true;
  if (input.find(FILESYSTEM.elsewhere)) return false;
  if (input.description?.has(FILESYSTEM.namedPaths)) return false;
  if (name.length === 2 && name.has(FILESYSTEM.otherPaths) && !input.find(FILESYSTEM.files)) return false;
  if (name.endsWith(FILESYSTEM.outputParameters)) return true;
  const isVague = name.endsWith(FILESYSTEM.vagueParameters);
  // What goes to a service, or comes from one, has its other end on this machine.
  if (isElsewhere(tool)) return !isVague && name.length > 1 && tool.name.has(FILESYSTEM.transfers);
  if (isVague) return namesFile(input, tool);
  if (!name.is(FILESYSTEM.paths)) return true;
  if (input.find(FILESYSTEM.files)) return !namesProduct(tool);
  if (input.description?.has(FILESYSTEM.otherPaths)) return false;
  if (input.description?.has(FILESYSTEM.outputParameters)) return true;
  return tool.mentions(FILESYSTEM.files) ? !namesProduct(tool) : !tool.mentions(FILESYSTEM.otherPaths);
}

/** `file`, `filename` or `folder` may as well be an upload's title, or a folder of mail. */
function namesFile(input: Input, tool: Reading): boolean {
  if (input.description?.has(FILESYSTEM.contents) || (input.nested && !input.required)) return false;
  if (input.find(FILESYSTEM.paths)) return true;
  if (namesProduct(tool) || tool.name.has(FILESYSTEM.transfers)) return false;
  if (!input.required) return false;
  // With no id and no content beside it, a file's name is all that says which thing is meant.
  const isOnlyHandle =
    input.name.has(FILESYSTEM.fileNames) &&
    !tool.inputs.some(({ name }) => name.endsWith(FILESYSTEM.contents));
  return isOnlyHandle || tool.mentions(FILESYSTEM.files, FILESYSTEM.documents) !== undefined;
}

function isElsewhere(tool: Reading): boolean {
  const [opening] = tool.description.statements;
  if (opening?.has(FILESYSTEM.local)) return false;
  const isHosted = tool.inputs.some(
    ({ name }) => name.has(FILESYSTEM.hostedParameters) || name.is(FILESYSTEM.repositories),
  );
  return (
    isHosted ||
    looksUpById(tool) ||
    tool.name.has(FILESYSTEM.elsewhere) ||
    opening?.has(FILESYSTEM.elsewhere) === true
  );
}

/** `get_diff` with a `commit_id`: the path lies within whatever the id names. */
function looksUpById({ actions, inputs }: Reading): boolean {
  if (!actions.some((action) => does(action, FILESYSTEM.looksUp))) return false;
  return inputs.some(
    ({ name, required, nested }) =>
      required && !nested && name.endsWith(FILESYSTEM.ids) && !name.has(FILESYSTEM.localIds),
  );
}

/** "Deletes a file from Filevault": a proper noun after a preposition is a service that we have not heard of. */
function namesProduct({ description }: Reading): boolean {
  const [opening] = description.statements;
  if (!opening || opening.has(FILESYSTEM.local)) return false;
  return opening.findAll(FILESYSTEM.within).some(({ to }) => {
    const isProperNoun =
      /^[A-Z][a-z]|^[A-Z]+[a-z]{2}/.test(opening.passage.tokens[to] ?? '') && to < opening.to;
    return isProperNoun && !opening.slice(to, to + 3).find(FILESYSTEM.documents, FILESYSTEM.files);
  });
}

/** With no parameter to go by, the description has to say it. */
function handledFiles(tool: Reading): Span | undefined {
  const local = tool.says(FILESYSTEM.localPaths);
  if (local || isElsewhere(tool)) return local;
  const [lead] = tool.lead;
  if (lead?.context.find(FILESYSTEM.containers, FILESYSTEM.keptFiles)) return undefined;
  const path = lead?.context.find(FILESYSTEM.pathWords);
  if (path && !tool.name.has(FILESYSTEM.listings)) return path;
  if (namesProduct(tool)) return undefined;
  const actions = lead || tool.description.statements.length > 0 ? tool.lead : tool.named;
  return firstOf(
    actions,
    (action) =>
      does(action, FILESYSTEM.handles) &&
      (withObject(action, FILESYSTEM.diskFiles, FILESYSTEM.aboutFiles) ??
        action.context.find(FILESYSTEM.fileEnds)?.through(action.verb)),
  );
}
