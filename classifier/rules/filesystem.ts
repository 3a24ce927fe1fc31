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
  if (!name.endsWith(FILESYSTEM.pathParameters)) {
    if (!name.endsWith(FILESYSTEM.sourceParameters)) return undefined;
    const path = input.description?.find(FILESYSTEM.pathWords);
    return path && (input.find(FILESYSTEM.local) || !isElsewhere(tool)) ? path : undefined;
  }
  if (
    input.find(FILESYSTEM.local) &&
    !input.find(FILESYSTEM.sandboxes) &&
    !tool.name.has(FILESYSTEM.sandboxes)
  )
    return name;
  if (
    name.has(FILESYSTEM.elsewhere) ||
    (name.has(FILESYSTEM.otherPaths) && !input.find(FILESYSTEM.files) && !tool.says(FILESYSTEM.files))
  )
    return undefined;
  if (name.endsWith(FILESYSTEM.outputParameters) && !tool.mentions(FILESYSTEM.sandboxes)) return name;
  if (isElsewhere(tool))
    return tool.name.has(FILESYSTEM.transfers) &&
      name.has(FILESYSTEM.files) &&
      name.length > 1 &&
      !name.endsWith(FILESYSTEM.vagueParameters)
      ? name
      : undefined;
  if (name.endsWith(FILESYSTEM.vagueParameters)) {
    if (input.description?.has(FILESYSTEM.contents) || (input.nested && !input.required)) return undefined;
    return input.find(FILESYSTEM.paths) ||
      tool.mentions(FILESYSTEM.files) ||
      tool.mentions(FILESYSTEM.documents)
      ? name
      : undefined;
  }
  if (name.length > 1 || !name.is(FILESYSTEM.paths) || input.find(FILESYSTEM.files)) return name;
  if (input.description?.has(FILESYSTEM.otherPaths)) return undefined;
  return tool.mentions(FILESYSTEM.files) || !tool.mentions(FILESYSTEM.otherPaths) ? name : undefined;
}

function isElsewhere(tool: Reading): boolean {
  const [opening] = tool.description.statements;
  if (opening?.has(FILESYSTEM.local)) return false;
  return (
    tool.name.has(FILESYSTEM.elsewhere) ||
    opening?.has(FILESYSTEM.elsewhere) === true ||
    tool.inputs.some(({ name }) => name.has(FILESYSTEM.hostedParameters))
  );
}

/** With no parameter to go by, the description has to say it. */
function handledFiles(tool: Reading): Span | undefined {
  const path = tool.says(FILESYSTEM.pathWords);
  if (path) return isElsewhere(tool) && !path.has(FILESYSTEM.local) ? undefined : path;
  if (isElsewhere(tool)) return undefined;
  return firstOf(
    [...tool.lead, ...tool.named],
    (action) => does(action, FILESYSTEM.handles) && withObject(action, FILESYSTEM.files),
  );
}
