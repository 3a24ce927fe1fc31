// Each route's examples, as commands. They are made from the route's definition: the `example` of its path
// parameters and of its body, and the queries that it gives to `exampleQueries`.
import { z } from 'zod';
import type { OpenApiDocument } from '../app-options.js';
import { nameInPath } from '../paths.js';

export interface ExampleServer {
  readonly name: string;
  readonly url: string;
}

/** The server that definitions name in their examples. */
export const EXAMPLE_SERVER: ExampleServer = {
  name: 'com.example/weather',
  url: 'https://mcp.example.com/mcp',
};

const QUERIES = 'x-exampleQueries';
const JSON_TYPE = 'application/json';

/** Spread into a route: an example for each query. A route without it has one example, with no query. */
export function exampleQueries(...queries: Readonly<Record<string, string>>[]) {
  return { [QUERIES]: queries };
}

const exemplified = z.object({ $ref: z.string().optional(), example: z.unknown().optional() });

const operationSchema = z.looseObject({
  [QUERIES]: z.array(z.record(z.string(), z.string())).default([{}]),
});

const requestSchema = z.object({
  parameters: z.array(z.object({ name: z.string(), in: z.string(), schema: exemplified })).default([]),
  requestBody: z.object({ content: z.record(z.string(), z.object({ schema: exemplified })) }).optional(),
});

/** The document with `x-codeSamples` on each operation. They name `server` in place of `EXAMPLE_SERVER`. */
export function withExamples(document: OpenApiDocument, origin: string, server = EXAMPLE_SERVER) {
  const realValues = new Map<unknown, string>([
    [EXAMPLE_SERVER.name, server.name],
    [EXAMPLE_SERVER.url, server.url],
  ]);
  const real = (value: unknown) => realValues.get(value) ?? value;
  const exampleOf = ({ $ref, example }: z.infer<typeof exemplified>) =>
    $ref ? exemplified.parse(document.components?.schemas?.[$ref.split('/').at(-1) ?? '']).example : example;

  const withSamples = (path: string, method: string, definition: unknown) => {
    const { [QUERIES]: queries, ...operation } = operationSchema.parse(definition);
    const { parameters, requestBody } = requestSchema.parse(definition);
    const filled = path.replace(/\{(\w+)\}/g, (blank, name) => {
      const parameter = parameters.find((one) => one.in === 'path' && one.name === name);
      const example = parameter && exampleOf(parameter.schema);
      return example === undefined ? blank : nameInPath(String(real(example)));
    });
    const bodySchema = requestBody?.content[JSON_TYPE]?.schema;
    const body =
      bodySchema &&
      JSON.stringify(exampleOf(bodySchema), (_key, value) => real(value), 1)?.replace(/\n */g, ' ');
    const samples = queries.map((query) => {
      const pairs = Object.entries(query).map(([key, value]) => `${key}=${inQuery(String(real(value)))}`);
      const url = origin + filled + (pairs.length > 0 ? `?${pairs.join('&')}` : '');
      return { lang: 'Shell', source: curlCommand(method, url, body) };
    });
    return { ...operation, 'x-codeSamples': samples };
  };

  const paths = Object.entries(document.paths ?? {}).map(([path, methods]) => [
    path,
    Object.fromEntries(
      Object.entries(methods).map(([method, operation]) => [method, withSamples(path, method, operation)]),
    ),
  ]);
  return { ...document, paths: Object.fromEntries(paths) };
}

function curlCommand(method: string, url: string, body: string | undefined): string {
  const start = `curl ${method === 'get' ? '' : `-X ${method.toUpperCase()} `}${inShell(url)}`;
  if (body === undefined) return start;
  return [start, `-H 'Content-Type: ${JSON_TYPE}'`, `-d ${inShell(body)}`].join(' \\\n  ');
}

/** A query may hold `/`, `:`, `@` and `,` as they are, which is easier to read. */
function inQuery(value: string): string {
  return encodeURIComponent(value).replace(/%(?:2F|3A|40|2C)/g, decodeURIComponent);
}

function inShell(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}
