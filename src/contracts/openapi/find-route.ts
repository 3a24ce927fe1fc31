import { resolveReference } from '../../../json/references.js';
import { isObject, type JsonObject } from '../../../json/values.js';

const METHODS = ['get', 'put', 'post', 'delete', 'patch', 'head', 'options', 'trace', 'query'];
const MAX_HOPS = 20;

/** An operation as two JSON Schemas, whose `$ref`s point into the document. */
export interface ApiRoute {
  readonly document: JsonObject;
  /** The path's and query's parameters and the body's fields, as one object. */
  readonly input: JsonObject;
  readonly output: unknown;
  /** Header and cookie parameters, which a tool may or may not pass on. */
  readonly optionalNames: ReadonlySet<string>;
}

/** By operationId, or by method and path. OpenAPI 3 and Swagger 2. */
export function findRoute(document: JsonObject, wanted: string): ApiRoute | undefined {
  const [, wantedMethod, wantedPath] = /^(\w+) +(\/.*)$/.exec(wanted.trim()) ?? [];
  for (const [path, entry] of Object.entries(isObject(document.paths) ? document.paths : {})) {
    const item = follow(document, entry);
    for (const method of METHODS) {
      const operation = item[method];
      if (!isObject(operation)) continue;
      const isNamed = method === wantedMethod?.toLowerCase() && path === wantedPath;
      if (isNamed || operation.operationId === wanted) return routeOf(document, item, operation);
    }
  }
  return undefined;
}

function routeOf(document: JsonObject, item: JsonObject, operation: JsonObject): ApiRoute {
  const listed = [item.parameters, operation.parameters].filter(Array.isArray).flat();
  // The operation's own parameter replaces the path's of the same name and place.
  const byPlace = new Map(
    listed
      .map((entry) => follow(document, entry))
      .map((found) => [`${found.in} ${found.name ?? found.$ref}`, found]),
  );
  const parameters = [...byPlace.values()];
  const named = parameters.filter(
    (parameter) => parameter.in !== 'body' && typeof parameter.name === 'string',
  );
  const others = [
    ...parameters.filter((parameter) => !named.includes(parameter)),
    follow(document, operation.requestBody),
  ];
  const namesOf = (found: readonly JsonObject[]) => found.map(({ name }) => String(name));
  const [, success] =
    Object.entries(follow(document, operation.responses)).find(([code]) => /^2/.test(code)) ?? [];
  return {
    document,
    input: {
      properties: Object.fromEntries(
        named.map((parameter) => [parameter.name, schemaOf(parameter) ?? parameter]),
      ),
      required: namesOf(named.filter((parameter) => parameter.required === true || parameter.in === 'path')),
      allOf: others.flatMap((holder) => schemaOf(holder) ?? []),
    },
    output: schemaOf(follow(document, success)),
    optionalNames: new Set(
      namesOf(named.filter((parameter) => parameter.in === 'header' || parameter.in === 'cookie')),
    ),
  };
}

/** A reference that leads nowhere stands in for the schema, where the comparison will meet it. */
function schemaOf(holder: JsonObject): unknown {
  if (typeof holder.$ref === 'string') return holder;
  if (!isObject(holder.content)) return holder.schema;
  const media = Object.entries(holder.content);
  const [, chosen] = media.find(([type]) => type.includes('json')) ?? media[0] ?? [];
  return isObject(chosen) ? chosen.schema : undefined;
}

function follow(document: JsonObject, start: unknown): JsonObject {
  let node = isObject(start) ? start : {};
  for (let hop = 0; hop < MAX_HOPS && typeof node.$ref === 'string'; hop++) {
    const next = resolveReference(document, node.$ref);
    if (!isObject(next)) break;
    node = next;
  }
  return node;
}
