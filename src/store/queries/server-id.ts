import { sql } from 'kysely';
import { storable } from '../bulk.js';

/** A server's id as a subquery, which lets the planner use a table's index on it. */
export function serverIdOf(name: string) {
  return sql<number>`(select id from servers where name = ${storable(name)})`;
}
