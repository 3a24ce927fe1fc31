import type { JsonObject } from '../../../json/values.js';
import type { Mapping } from '../file/schema.js';
import type { Problem } from '../outcomes.js';
import type { RouteComparison } from '../report.js';
import { fieldsOf, type SchemaField } from './fields.js';
import type { ApiRoute } from './find-route.js';

type ByPath = ReadonlyMap<string, SchemaField>;

/** The names under which tools that are generated from a document hold the whole request body. */
const BODY_WRAPPERS = ['body', 'requestBody', 'request_body'];
const OUTPUT = 'output.';

/** What only the tool has, what only the route has, and what they have differently. */
export function compareRoute(
  tool: JsonObject,
  route: ApiRoute,
  { operation, rename = {}, ignore = [], output = false }: Mapping,
): { readonly route: RouteComparison; readonly problems: Problem[] } {
  const inputs = [
    fieldsOf(tool.inputSchema, 'readOnly'),
    fieldsOf(route.input, 'readOnly', route.document),
  ] as const;
  const outputs = output
    ? [fieldsOf(tool.outputSchema, 'writeOnly'), fieldsOf(route.output, 'writeOnly', route.document)]
    : [];
  const withOutput = (input: ByPath, side: number): ByPath =>
    new Map([
      ...input,
      ...[...(outputs[side]?.byPath ?? [])].map(([path, field]) => [OUTPUT + path, field] as const),
    ]);
  const ofRoute = withOutput(inputs[1].byPath, 1);
  const ofTool = withOutput(inRouteTerms(inputs[0].byPath, ofRoute, rename), 0);

  const counts = (path: string) => !ignore.some((ignored) => `${path}.`.startsWith(`${ignored}.`));
  const comparison = {
    operation,
    onlyInTool: onlyIn(ofTool, ofRoute).filter(counts),
    onlyInRoute: onlyIn(ofRoute, ofTool).filter((path) => counts(path) && !route.optionalNames.has(path)),
    different: [...ofTool].flatMap(([path, field]) =>
      counts(path) ? differences(path, field, ofRoute.get(path)) : [],
    ),
  };
  const drift = [
    comparison.onlyInTool.length > 0 && `only the tool has ${comparison.onlyInTool.join(', ')}`,
    comparison.onlyInRoute.length > 0 && `only the route has ${comparison.onlyInRoute.join(', ')}`,
    ...comparison.different,
  ].filter(Boolean);
  const problems = [...inputs, ...outputs]
    .flatMap(({ gaps }) => gaps)
    .map((message): Problem => ({ outcome: 'inconclusive', message }));
  if (drift.length > 0) problems.push({ outcome: 'schema_drift', message: drift.join('; ') });
  return { route: comparison, problems };
}

function inRouteTerms(tool: ByPath, route: ByPath, rename: Readonly<Record<string, string>>): ByPath {
  const wrapper = BODY_WRAPPERS.find((name) => tool.get(name)?.types.includes('object') && !route.has(name));
  const renamed = new Map<string, SchemaField>();
  for (const [path, field] of tool) {
    if (path === wrapper) continue;
    const [from, to] = Object.entries(rename).findLast(([name]) => `${path}.`.startsWith(`${name}.`)) ?? [
      '',
      '',
    ];
    const name = to + path.slice(from.length);
    renamed.set(wrapper && name.startsWith(`${wrapper}.`) ? name.slice(wrapper.length + 1) : name, field);
  }
  return renamed;
}

/** A missing object stands for its fields. */
function onlyIn(one: ByPath, other: ByPath): string[] {
  const missing = new Set([...one.keys()].filter((path) => !other.has(path)));
  return [...missing].filter((path) => !missing.has(path.slice(0, Math.max(0, path.lastIndexOf('.')))));
}

function differences(path: string, tool: SchemaField, route: SchemaField | undefined): string[] {
  if (!route) return [];
  const found: string[] = [];
  if (tool.required !== route.required)
    found.push(`only the ${tool.required ? 'tool' : 'route'} requires ${path}`);
  for (const aspect of ['types', 'choices'] as const) {
    const [ours, theirs] = [tool[aspect].join(' or '), route[aspect].join(' or ')];
    if (ours && theirs && ours !== theirs)
      found.push(`${path} is ${ours} in the tool, and ${theirs} in the route`);
  }
  return found;
}
