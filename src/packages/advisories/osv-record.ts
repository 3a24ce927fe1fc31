import { z } from 'zod';

/** Databases write `null` and leave keys out alike. */
const listOf = <Item extends z.ZodType>(item: Item) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

const eventSchema = z
  .object({ introduced: z.string(), fixed: z.string(), last_affected: z.string(), limit: z.string() })
  .partial()
  .refine((event) => Object.keys(event).length > 0, 'needs introduced, fixed, last_affected or limit');

const rangeSchema = z.object({
  type: z.enum(['SEMVER', 'ECOSYSTEM', 'GIT']),
  events: z
    .array(eventSchema)
    .refine((events) => events.some((event) => event.introduced), 'needs an introduced event'),
});

const vectorsSchema = listOf(z.object({ score: z.string() }));

/** Each database puts what it likes here, so a value of another form is not a mistake. */
const extrasSchema = z
  .object({
    severity: z.string().optional().catch(undefined),
    cwe_ids: z.array(z.string()).optional().catch(undefined),
    last_known_affected_version_range: z.string().optional().catch(undefined),
  })
  .nullish();

const affectedSchema = z.object({
  package: z.object({ ecosystem: z.string().trim(), name: z.string().trim() }).nullish(),
  versions: listOf(z.string().trim()),
  ranges: listOf(rangeSchema),
  severity: vectorsSchema,
  database_specific: extrasSchema,
  ecosystem_specific: extrasSchema,
});

/** The parts that we read of a record in the OSV format, https://ossf.github.io/osv-schema/. */
export const osvRecordSchema = z
  .object({
    id: z.string().trim().min(1),
    withdrawn: z.string().nullish(),
    aliases: listOf(z.string()),
    summary: z.string().nullish(),
    details: z.string().nullish(),
    severity: vectorsSchema,
    affected: z.array(affectedSchema).nullish(),
    database_specific: extrasSchema,
  })
  .refine((record) => record.withdrawn || record.affected !== undefined, {
    path: ['affected'],
    message: 'is missing, so the record names no package',
  });

export type OsvRecord = z.output<typeof osvRecordSchema>;
export type RangeEvent = z.output<typeof eventSchema>;

/** What one record says of one package. */
export interface AdvisoryEntry {
  readonly id: string;
  readonly aliases: readonly string[];
  readonly isMalware: boolean;
  readonly summary: string;
  /** The database's own word, such as `HIGH`. */
  readonly severityWord?: string;
  readonly cvssVectors: readonly string[];
  readonly versions: readonly string[];
  readonly ranges: readonly (readonly RangeEvent[])[];
}

const MAX_SUMMARY_LENGTH = 200;
const EMBEDDED_MALICIOUS_CODE = 'CWE-506';

export function entriesOf(record: OsvRecord): { ecosystem: string; name: string; entry: AdvisoryEntry }[] {
  if (record.withdrawn) return [];
  const summary = (record.summary || record.details || '').replace(/\s+/g, ' ').trim();
  return (record.affected ?? []).flatMap((affected) => {
    if (!affected.package) return [];
    const extras = [affected.ecosystem_specific, affected.database_specific, record.database_specific];
    const lastKnown = affected.database_specific?.last_known_affected_version_range;
    const entry: AdvisoryEntry = {
      id: record.id,
      aliases: record.aliases,
      isMalware: isMalware(record),
      summary: summary.slice(0, MAX_SUMMARY_LENGTH).toWellFormed(),
      severityWord: extras.find((extra) => extra?.severity)?.severity,
      cvssVectors: [...affected.severity, ...record.severity].map(({ score }) => score),
      versions: affected.versions,
      ranges: affected.ranges
        .filter(({ type }) => type !== 'GIT')
        .map(({ events }) => withLastKnownBound(events, lastKnown)),
    };
    return [{ ...affected.package, entry }];
  });
}

function isMalware({ id, aliases, summary, database_specific }: OsvRecord): boolean {
  if ([id, ...aliases].some((name) => name.startsWith('MAL-'))) return true;
  if (!id.startsWith('GHSA-')) return false;
  const weaknesses = database_specific?.cwe_ids ?? [];
  return weaknesses.includes(EMBEDDED_MALICIOUS_CODE) || /^Malware in \S+$/.test(summary ?? '');
}

/** When no fix was published, GitHub leaves the range open and gives its end in a field of its own. */
function withLastKnownBound(events: RangeEvent[], lastKnown: string | undefined): RangeEvent[] {
  const [, operator, version] = /^(<=?)\s*(\S+)$/.exec(lastKnown ?? '') ?? [];
  if (!version || !events.every((event) => event.introduced)) return events;
  return [...events, operator === '<' ? { limit: version } : { last_affected: version }];
}
