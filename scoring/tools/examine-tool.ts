import { LRUCache } from 'lru-cache';
import {
  type Classification,
  classifyTool,
  type ReadablePart,
  readablePart,
} from '../../classifier/index.js';
import { MAX_SCHEMA_NODES, type Parameter, SchemaWalker } from '../../classifier/schema-walker.js';
import { isObject, type JsonObject, nameOf, textOf } from '../../json/values.js';
import { toolDigest } from '../digest.js';
import type { LabelOverride } from '../report.js';
import { correctedLabels } from './apply-override.js';
import { schemaDefect } from './schema-defect.js';

/** Schema nodes that `$ref`s may add to one list. The limit on one schema alone would let many add up to hours. */
export const MAX_LIST_EXPANSION = 60_000;

const MAX_CACHED_CHARACTERS = 2_000_000;
/** V8 hashes a longer string by its length alone, so a stranger could make many of them collide. */
const MAX_KEY_LENGTH = 16_000;

let known: LRUCache<string, Classification> | undefined;

const HINTS = ['readOnlyHint', 'destructiveHint', 'idempotentHint', 'openWorldHint'] as const;
export type Hints = Partial<Record<(typeof HINTS)[number], boolean>>;

/** A tool, with what several dimensions and findings need to know of it. */
export interface ExaminedTool {
  readonly name: string;
  /** Empty for a list item that is not an object. */
  readonly definition: JsonObject;
  readonly description: string | undefined;
  readonly hints: Hints;
  /** After the overrides. */
  readonly classification: Classification;
  readonly overrides: readonly LabelOverride[];
  /** At any depth, each definition once. `null` when there is no input schema, or it is past our limits. */
  readonly parameters: readonly Parameter[] | null;
  readonly pastLimits: boolean;
  /** False when it is past the size limit. */
  readonly readWhole: boolean;
  readonly inputDefect: string | undefined;
  /** The schema nodes that `$ref`s and alternatives added to the reading of it. */
  readonly expansion: number;
}

type Inputs = Pick<ExaminedTool, 'parameters' | 'pastLimits' | 'inputDefect' | 'expansion'>;

const PAST_LIMITS: Inputs = {
  parameters: null,
  pastLimits: true,
  inputDefect: undefined,
  expansion: MAX_SCHEMA_NODES,
};

/**
 * Examines each tool, reading at most `sizeLimit` of it. Past `MAX_LIST_EXPANSION` no `$ref` is followed in
 * any of them, so their order changes nothing.
 */
export function examineList(
  items: readonly unknown[],
  overrides: readonly LabelOverride[],
  sizeLimit: number,
): ExaminedTool[] {
  const tools: ExaminedTool[] = [];
  let expansion = 0;
  for (const item of items) {
    const tool = examineTool(item, overrides, readablePart(item, sizeLimit));
    expansion += tool.expansion;
    if (expansion > MAX_LIST_EXPANSION)
      return items.map((each) => examineTool(each, overrides, withoutRefs(readablePart(each, sizeLimit))));
    tools.push(tool);
  }
  return tools;
}

/** Each local `$ref` keeps its text but leads nowhere. */
function withoutRefs(part: ReadablePart): ReadablePart {
  const text = JSON.stringify(part.value);
  return text.includes('"$ref":"#')
    ? { ...part, value: JSON.parse(text.replaceAll('"$ref":"#', '"$ref":"')), refsCut: true }
    : part;
}

function examineTool(
  tool: unknown,
  serverOverrides: readonly LabelOverride[],
  part: ReadablePart,
): ExaminedTool {
  const definition = isObject(tool) ? tool : {};
  const digest = serverOverrides.length > 0 ? toolDigest(tool) : undefined;
  const overrides = serverOverrides.filter((override) => override.toolDigest === digest);
  const readWhole = part.unread.length === 0;
  const isIntact = readWhole && !part.refsCut;
  const classification =
    isIntact && overrides.length === 0 ? classifyOnce(part.value) : correctedLabels(tool, part, overrides);
  const { parameters, pastLimits, inputDefect, expansion } = isIntact ? readInputs(tool) : PAST_LIMITS;
  return {
    name: nameOf(tool),
    definition,
    description: textOf(definition.description),
    hints: hintsOf(definition.annotations),
    classification,
    overrides,
    parameters,
    pastLimits,
    readWhole,
    inputDefect,
    // Only a walk that was made counts, so that cutting large tools does not stop `$ref`s in small ones.
    expansion: readWhole ? expansion : 0,
  };
}

/** Forks, tenants of one platform and a server's several remotes serve the same tools, so labels are remembered. */
function classifyOnce(tool: unknown): Classification {
  const text = JSON.stringify(tool) ?? '';
  if (text === '' || text.length > MAX_KEY_LENGTH) return classifyTool(tool);
  known ??= new LRUCache({ maxSize: MAX_CACHED_CHARACTERS, sizeCalculation: (_, key) => key.length + 500 });
  const classification = known.get(text) ?? classifyTool(tool);
  known.set(text, classification);
  const { capabilities, flags, evidence } = classification;
  // A copy, because a caller may change the report.
  return {
    ...classification,
    capabilities: [...capabilities],
    flags: [...flags],
    evidence: evidence.map((item) => ({ ...item })),
  };
}

function readInputs(tool: unknown): Inputs {
  const schema = isObject(tool) ? tool.inputSchema : undefined;
  const walker = new SchemaWalker(schema, '/inputSchema');
  const walked = walker.parameters();
  if (walker.truncated) return PAST_LIMITS;
  const parameters = distinct(walked);
  return {
    parameters: isObject(schema) ? parameters : null,
    pastLimits: false,
    inputDefect: inputDefectOf(tool),
    expansion: walked.reduce((sum, { parts }) => sum + Math.max(parts.length, 1), 0) - parameters.length,
  };
}

function hintsOf(annotations: unknown): Hints {
  const hints: Hints = {};
  if (!isObject(annotations)) return hints;
  for (const key of HINTS) {
    const value = annotations[key];
    if (typeof value === 'boolean') hints[key] = value;
  }
  return hints;
}

function distinct(parameters: readonly Parameter[]): Parameter[] {
  const pointers = new Set<string>();
  return parameters.filter(({ pointer }) => !pointers.has(pointer) && pointers.add(pointer));
}

function inputDefectOf(tool: unknown): string | undefined {
  if (!isObject(tool)) return 'it is not an object';
  const schema = tool.inputSchema;
  if (schema === undefined || schema === null) return 'it has no inputSchema';
  if (!isObject(schema)) return 'inputSchema is not an object';
  if (schema.type !== 'object') return 'inputSchema does not have type "object" at its root';
  return schemaDefect(schema, 'inputSchema');
}
