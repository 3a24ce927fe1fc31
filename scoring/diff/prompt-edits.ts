import { childPointer, isObject, type JsonObject, nameOf } from '../../json/values.js';
import type { Edit } from './edit.js';
import { quote } from './excerpt.js';
import { keysOfBoth, ownValue, valueEdits } from './value-edits.js';

interface Argument {
  readonly definition: JsonObject;
  readonly pointer: string;
}

export function promptEdits(before: JsonObject, after: JsonObject): Edit[] {
  return keysOfBoth(before, after).flatMap((key) => {
    const [was, is] = [ownValue(before, key), ownValue(after, key)];
    const [earlier, later] = key === 'arguments' ? [argumentsByName(was), argumentsByName(is)] : [];
    if (!earlier || !later) return valueEdits(was, is, childPointer('', key), [key]);
    const names = [...new Set([...earlier.keys(), ...later.keys()])].sort();
    return names.flatMap((name) => argumentEdits(quote(name), earlier.get(name), later.get(name)));
  });
}

/** `undefined` unless the value is a list of objects with distinct names. */
function argumentsByName(value: unknown): Map<string, Argument> | undefined {
  const list = value ?? [];
  if (!Array.isArray(list) || !list.every(isObject)) return undefined;
  const byName = new Map(
    list.map((definition, index) => [nameOf(definition), { definition, pointer: `/arguments/${index}` }]),
  );
  return byName.size === list.length ? byName : undefined;
}

function argumentEdits(label: string, before: Argument | undefined, after: Argument | undefined): Edit[] {
  const pointer = (after ?? before)?.pointer ?? '';
  const edit = (kind: string, isBreaking: boolean, message: string): Edit => ({
    kind,
    level: isBreaking ? 'breaking' : 'notable',
    pointer,
    message,
    before: before?.definition,
    after: after?.definition,
  });
  if (!after) return [edit('parameter_removed', true, `Removed the argument ${label}.`)];
  const isRequired = after.definition.required === true;
  const need = isRequired ? 'required' : 'optional';
  if (!before) return [edit('parameter_added', isRequired, `Added the ${need} argument ${label}.`)];

  const [was, is] = [withoutRequired(before.definition), withoutRequired(after.definition)];
  const others = valueEdits(was, is, pointer, [], ` of ${label}`);
  if (isRequired === (before.definition.required === true)) return others;
  return [edit(`now_${need}`, isRequired, `The argument ${label} is now ${need}.`), ...others];
}

function withoutRequired(argument: JsonObject): JsonObject {
  const { required, ...rest } = argument;
  return typeof (required ?? false) === 'boolean' ? rest : argument;
}
