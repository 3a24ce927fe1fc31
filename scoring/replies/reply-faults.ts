import type { z } from 'zod';
import { childPointer, isObject, nameOf } from '../../json/values.js';
import type { ProbeValue } from '../observation/probes.js';
import type { List, ListProbe } from '../observation/read-list.js';
import { clip, shortName } from '../quote.js';
import { headerFault, type ReplyFault } from './header-fault.js';
import { INITIALIZE_SCHEMA, REPLY_SCHEMAS } from './reply-schemas.js';

const MAX_FAULTS = 20;

type Handshake = ProbeValue<'handshake'>;

/** With a `name`, the pointer leads into that tool, prompt or resource, and otherwise into the result. */
export type ListFault = ReplyFault & { readonly name?: string };

/** Why the official clients refuse a whole list: the first fault of each item, up to a limit. */
export function listRefusals(kind: ListProbe, { items, oddPage }: List, { era }: Handshake): ListFault[] {
  const schemas = REPLY_SCHEMAS[era];
  const ofPage = oddPage && firstFault(schemas.page, oddPage);
  const ofItems = faultsOf(items, (item) => firstFault(schemas[kind], item));
  return ofPage ? [ofPage, ...ofItems] : ofItems;
}

/** Faults for which a client drops one tool, or for which only some clients refuse the list. */
export function toolObjections({ items }: List, { era, transport }: Handshake): ListFault[] {
  if (era === 'legacy') return faultsOf(items, propertyFault);
  if (transport === 'stdio') return [];
  return faultsOf(items, (tool) => {
    const fault = isObject(tool) ? headerFault(tool.inputSchema) : undefined;
    return fault && { ...fault, pointer: `/inputSchema${fault.pointer}` };
  });
}

/** Why the official clients refuse the result of `initialize`. On 2026-07-28 a server need not say what it is. */
export function handshakeRefusal(handshake: Handshake): ReplyFault | undefined {
  return handshake.era === 'legacy' ? firstFault(INITIALIZE_SCHEMA, handshake) : undefined;
}

/** Sorted, so that the order of a server's list changes nothing. */
function faultsOf(
  items: readonly unknown[],
  faultOf: (item: unknown) => ReplyFault | undefined,
): ListFault[] {
  const faults = items.flatMap((item) => {
    const fault = faultOf(item);
    return fault
      ? { name: shortName(nameOf(item)), pointer: clip(fault.pointer), problem: fault.problem }
      : [];
  });
  const keyOf = ({ name, pointer, problem }: ListFault) => `${name} ${pointer} ${problem}`;
  return faults
    .sort((a, b) => Number(keyOf(a) > keyOf(b)) - Number(keyOf(a) < keyOf(b)))
    .slice(0, MAX_FAULTS);
}

function firstFault(schema: z.ZodType, value: unknown): ReplyFault | undefined {
  const issue = schema.safeParse(value).error?.issues[0];
  return (
    issue && {
      pointer: issue.path.map((key) => `/${String(key)}`).join(''),
      problem: issue.message.replace(/^Invalid \w+: /, ''),
    }
  );
}

/** JSON Schema allows `true` as a parameter's schema. The older revisions, and version 1 of the SDK, do not. */
function propertyFault(tool: unknown): ReplyFault | undefined {
  for (const key of ['inputSchema', 'outputSchema']) {
    const schema = isObject(tool) ? tool[key] : undefined;
    const properties = isObject(schema) && isObject(schema.properties) ? schema.properties : {};
    const odd = Object.keys(properties).find(
      (name) => typeof properties[name] !== 'object' || properties[name] === null,
    );
    if (odd !== undefined)
      return { pointer: childPointer(`/${key}/properties`, odd), problem: 'expected object' };
  }
  return undefined;
}
