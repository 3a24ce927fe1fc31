import { classifyTool } from '../../classifier/index.js';
import { isObject, type JsonObject, nameOf, textOf } from '../../classifier/json.js';
import { type Parameter, SchemaWalker } from '../../classifier/schema-walker.js';
import type { Classification } from '../../classifier/types.js';
import { toolDigest } from '../digest.js';
import type { LabelOverride } from '../report.js';
import { applyOverride } from './apply-override.js';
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
}

export function examineTool(tool: unknown, serverOverrides: readonly LabelOverride[]): ExaminedTool {
  const definition = isObject(tool) ? tool : {};
  const digest = serverOverrides.length > 0 ? toolDigest(tool) : undefined;
  const overrides = serverOverrides.filter((override) => override.toolDigest === digest);
  const hints = hintsOf(definition.annotations);
  const walker = new SchemaWalker(definition.inputSchema, '/inputSchema');
  const parameters = walker.parameters();
  const readable = isObject(definition.inputSchema) && !walker.truncated;
  return {
    name: nameOf(tool),
    definition,
    description: textOf(definition.description),
    hints,
    classification: overrides.reduce(
      (labels, override) => applyOverride(labels, override, hints),
      classifyTool(tool),
    ),
    overrides,
    parameters: readable ? distinct(parameters) : null,
    pastLimits: walker.truncated,
    inputDefect: walker.truncated ? undefined : inputDefectOf(tool, parameters),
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

function inputDefectOf(tool: unknown, parameters: readonly Parameter[]): string | undefined {
  if (!isObject(tool)) return 'it is not an object';
  const schema = tool.inputSchema;
  if (schema === undefined || schema === null) return 'it has no inputSchema';
  if (!isObject(schema)) return 'inputSchema is not an object';
  if (schema.type !== 'object') return 'inputSchema does not have type "object" at its root';
  return schemaDefect(schema, 'inputSchema', parameters);
}
