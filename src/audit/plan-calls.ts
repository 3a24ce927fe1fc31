import type { ChosenTool } from './choose-tools.js';
import { TEXT, withoutRequired, withWrongType } from './spoil-arguments.js';
import type { PlannedCall } from './types.js';

/** One valid call to each tool, then the spoilt ones, since those may bring a server down. */
export function planCalls(tools: readonly ChosenTool[], hasTime: () => boolean): PlannedCall[] {
  const spoilt = (kind: PlannedCall['kind'], spoil: typeof withoutRequired) =>
    tools.flatMap(({ name, definition, arguments: valid }): PlannedCall[] => {
      const args = hasTime() ? spoil(definition.inputSchema, valid) : undefined;
      return args ? [{ kind, tool: name, arguments: args }] : [];
    });
  const wronglyTyped = spoilt('wrong_type', withWrongType);
  const [first] = tools;
  // Where no parameter has a type, `arguments` itself still has one.
  if (first && wronglyTyped.length === 0)
    wronglyTyped.push({ kind: 'wrong_type', tool: first.name, arguments: TEXT });
  return [
    ...tools.map(
      ({ name, arguments: args }): PlannedCall => ({ kind: 'valid', tool: name, arguments: args }),
    ),
    ...spoilt('missing_parameter', withoutRequired),
    ...wronglyTyped,
  ];
}
