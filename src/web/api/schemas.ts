import { z } from '@hono/zod-openapi';
import { CAPABILITIES, RISKS } from '../../../classifier/types.js';
import { LEVELS } from '../../../scoring/diff/change.js';
import { changeSchema } from '../../../scoring/diff/change-schema.js';
import { observationSchema } from '../../../scoring/observation/observation.js';
import { PACKAGE_OUTCOMES } from '../../../scoring/observation/package.js';
import {
  BANDS,
  cardComparisonSchema,
  labelOverrideSchema,
  reportSchema,
  STATUSES,
} from '../../../scoring/report.js';
import { ALERTS } from '../../store/queries/index.js';

const time = z.iso.datetime();
const count = z.int().nonnegative();
const VERDICT = { status: true, score: true, ceiling: true, coverage: true, band: true, risk: true } as const;

export function pageSchema<Item extends z.ZodType>(item: Item) {
  return z.object({
    items: z.array(item),
    nextCursor: z.string().nullable().describe('`null` on the last page.'),
  });
}

export const problemSchema = z
  .object({ type: z.string(), title: z.string(), status: z.int(), detail: z.string() })
  .meta({ id: 'Problem', description: 'An error, as RFC 9457 lays it out.' });

export const publishedReportSchema = reportSchema
  .extend({ delistedAt: time.optional().describe('Set while no registry that we read lists the server.') })
  .meta({ id: 'Report', description: 'What we found of one server, with the evidence.' });

export const replayBundleSchema = z
  .object({ method: z.string(), observation: observationSchema, overrides: z.array(labelOverrideSchema) })
  .meta({ id: 'ReplayBundle', description: 'All that `assay replay` needs to recompute a report.' });

export const summarySchema = reportSchema
  .pick({ name: true, ...VERDICT, capabilities: true, stale: true, observedAt: true })
  .extend({
    title: z.string().nullable(),
    description: z.string().nullable(),
    reason: z.string().nullable(),
    toolCount: count.nullable(),
    toolsComplete: z
      .boolean()
      .describe(
        'The tools were seen on every package, and on every remote that is not dead. Otherwise `capabilities` may lack some.',
      ),
    delistedAt: time.nullable(),
  })
  .meta({ id: 'ServerSummary', description: 'The head of a report.' });

export const historyEntrySchema = reportSchema
  .pick({ observedAt: true, method: true, ...VERDICT })
  .extend({
    runId: count,
    revision: count.describe('0 as first published; each rescoring adds one.'),
    reason: z.string().nullable(),
    toolCount: count.nullable(),
    setAside: z
      .string()
      .nullable()
      .describe('Why it moved no published score: `throttled`, or a fault of ours.'),
    drift: z.discriminatedUnion('state', [
      z.object({
        state: z.literal('assessed'),
        level: z.enum(LEVELS),
        withdrawn: z.literal(true).optional().describe('Every escalation of that night is withdrawn.'),
      }),
      z.object({ state: z.literal('not_assessed'), reason: z.string() }),
    ]),
  })
  .meta({ id: 'HistoryEntry', description: 'One observation of a server, as it is judged now.' });

const record = z.object({ id: count, server: z.string(), runId: count, at: time });
const withdrawal = z.object({ at: time, reason: z.string() }).optional();
const event = record.extend({
  alert: z.enum(ALERTS).nullable(),
  withdrawn: withdrawal.describe('Set while every one of its escalations is withdrawn.'),
  revisedAt: time.optional().describe('When a claim of it was last withdrawn or restored.'),
});
const recordedChanges = z.array(
  changeSchema.extend({ withdrawn: withdrawal.describe('Set while we no longer claim this.') }),
);

export const eventSchema = z
  .discriminatedUnion('kind', [
    event.extend({
      kind: z.literal('status_changed'),
      before: z.enum(STATUSES),
      after: z.enum(STATUSES),
      reason: z.string().optional(),
      remotesOnly: z
        .literal(true)
        .optional()
        .describe("These are its remotes' statuses. A package gives the server's own."),
    }),
    event.extend({
      kind: z.literal('tools_changed'),
      url: z.string().nullable(),
      package: z.string().optional().describe('The package whose tools changed. `url` is then `null`.'),
      level: z.enum(LEVELS),
      changes: recordedChanges,
    }),
    event.extend({
      kind: z.enum(['alert_withdrawn', 'alert_restored']),
      eventId: count.describe('The escalation that it is about.'),
      observedAt: time.describe('The time of that escalation.'),
      url: z.string().nullable(),
      package: z.string().optional(),
      reason: z.string(),
      changes: recordedChanges.describe('Only the claims that it withdraws or restores.'),
    }),
    event.extend({
      kind: z.literal('package_changed'),
      package: z.string(),
      versionBefore: z.string(),
      version: z.string(),
      newHosts: z
        .array(z.string())
        .describe('Hosts that it had not looked up or dialled at start-up before.'),
      newInstallScripts: z.array(z.string()),
    }),
    event.extend({
      kind: z.literal('declared_changed').describe('The tools on its card changed: declared, not observed.'),
      url: z.string().describe("The card's address."),
      level: z.enum(LEVELS),
      changes: recordedChanges,
    }),
    event.extend({ kind: z.literal('card_drifted'), card: cardComparisonSchema }),
    event.extend({ kind: z.enum(['delisted', 'relisted']) }),
  ])
  .meta({ id: 'Event', description: "Something that changed between a server's observations." });

const outline = reportSchema.pick({
  method: true,
  status: true,
  score: true,
  band: true,
  risk: true,
  capabilities: true,
});

export const correctionSchema = record
  .extend({
    revision: count,
    observedAt: time.describe('When the server was observed for the report that it revises.'),
    reason: z.string(),
    before: outline,
    after: outline,
    labels: z.array(z.object({ tool: z.string(), label: z.string(), change: z.enum(['gained', 'lost']) })),
  })
  .meta({ id: 'Correction', description: 'A report that changed because we did, and the server did not.' });

function countsOf<Key extends string>(keys: readonly Key[]) {
  return z.object(Object.fromEntries(keys.map((key) => [key, count])) as Record<Key, typeof count>);
}

export const statsSchema = z
  .object({
    servers: count,
    tools: count,
    stale: count,
    funnel: countsOf([
      'discovered',
      'hasRemote',
      'hasEndpoint',
      'probed',
      'answersMcp',
      'toolsListed',
      'strong',
    ]),
    packages: countsOf(['listed', 'looked', 'started'])
      .extend({ outcomes: countsOf(PACKAGE_OUTCOMES) })
      .describe('Packages, of which a listing may have several. `looked` counts those with an outcome.'),
    statuses: countsOf(STATUSES),
    notProbed: z.record(z.string(), count).describe('Servers that were not probed, by reason.'),
    bands: countsOf(BANDS),
    scores: z.array(count).describe('Live servers by score: 0 to 9, 10 to 19, and so on up to 90 to 100.'),
    risks: countsOf(RISKS),
    capabilities: countsOf(CAPABILITIES),
    findings: z.record(z.string(), count),
    lastRun: z
      .object({
        id: count,
        state: z.enum(['published', 'held']),
        startedAt: time,
        finishedAt: time,
        method: z.string(),
        servers: count,
        secondTries: countsOf(['tried', 'overturned']),
        ourFaults: count,
      })
      .nullable(),
  })
  .meta({ id: 'Stats', description: 'The listed servers, counted.' });

export const buildSchema = z
  .object({
    version: z.string(),
    commit: z.string().nullable(),
    method: z.string().describe('The version of the scoring method.'),
    schema: count.describe("The version of the store's schema."),
  })
  .meta({ id: 'Build', description: 'What is running.' });
