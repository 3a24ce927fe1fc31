import type { CapabilityDefinition } from './definition.js';
import { exec } from './exec/index.js';
import { filesystem } from './filesystem.js';
import { financial } from './financial/index.js';
import { messaging } from './messaging.js';
import { metered } from './metered.js';
import { network } from './network.js';
import { secrets } from './secrets.js';

/** Every capability, in the order of reports. A verb that two lexicons list has the kind that the first gives it. */
export const CAPABILITY_TABLE = [
  exec,
  financial,
  metered,
  messaging,
  network,
  filesystem,
  secrets,
] as const satisfies readonly CapabilityDefinition[];

type IdsOf<Table> = { readonly [At in keyof Table]: Table[At] extends { id: infer Id } ? Id : never };

export const CAPABILITIES = idsOf(CAPABILITY_TABLE);
export type Capability = (typeof CAPABILITIES)[number];

export function definitionOf(capability: Capability): CapabilityDefinition {
  return CAPABILITY_TABLE[CAPABILITIES.indexOf(capability)] as CapabilityDefinition;
}

export const HIGH_RISK_CAPABILITIES = CAPABILITIES.filter((id) => definitionOf(id).risk === 'high');

/** Keeps the tuple's type, which `map` loses. */
function idsOf<Table extends readonly CapabilityDefinition[]>(table: Table): IdsOf<Table> {
  return table.map(({ id }) => id) as IdsOf<Table>;
}
