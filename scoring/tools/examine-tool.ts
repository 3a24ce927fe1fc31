import { MAX_SCHEMA_NODES, type Parameter, SchemaWalker } from '../../classifier/schema-walker.js';
import type { Classification } from '../../classifier/types.js';
import { isObject, type JsonObject, nameOf, textOf } from '../../json/values.js';
import { toolDigest } from '../digest.js';
import type { LabelOverride } from '../report.js';
import { applyOverride } from './apply-override.js';
import { classifyOnce } from './classify-once.js';
import { schemaDefect } from './schema-defect.js';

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

/** @param readAs What is read in the tool's place, when the tool itself would cost too much. */
export function examineTool(
  tool: unknown,
  serverOverrides: readonly LabelOverride[],
  readAs = tool,
): ExaminedTool {
  const definition = isObject(tool) ? tool : {};
  const digest = serverOverrides.length > 0 ? toolDigest(tool) : undefined;
  const overrides = serverOverrides.filter((override) => override.toolDigest === digest);
  const corrected = (labels: Classification, override: LabelOverride) =>
    applyOverride(labels, override, definition.annotations);
  const { parameters, pastLimits, inputDefect, expansion } = readAs === tool ? readInputs(tool) : PAST_LIMITS;
  return {
    name: nameOf(tool),
    definition,
    description: textOf(definition.description),
    hints: hintsOf(definition.annotations),
    classification: overrides.reduce(corrected, classifyOnce(readAs)),
    overrides,
    parameters,
    pastLimits,
    inputDefect,
    expansion,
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
