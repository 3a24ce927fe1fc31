import { type ExampleServer, withExamples } from '../../api/examples.js';
import type { OpenApiDocument } from '../../app-options.js';
import type { SitePage } from '../layout.js';
import { Tag } from '../parts/marks.js';
import { Sections } from '../parts/sections.js';
import { Table } from '../parts/table.js';
import { Prose, Snippet } from '../parts/text.js';
import { FieldTable, fieldsOf, typeOf } from './fields.js';
import { documentSchema, type JsonSchema, type Operation } from './openapi-parts.js';

type Route = Operation & { readonly path: string; readonly method: string };

/** The OpenAPI document, for people. */
export function referencePage(document: OpenApiDocument, origin: string, server: ExampleServer): SitePage {
  const { info, paths, components } = documentSchema.parse(withExamples(document, origin, server));
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(
      ([method, operation]): Route => ({ ...operation, path, method: method.toUpperCase() }),
    ),
  );
  const byTag = [...new Set(routes.flatMap(({ tags }) => tags))].map((tag) => ({
    id: tag.toLowerCase().replace(/\W+/g, '-'),
    title: tag,
    body: routes.filter(({ tags }) => tags.includes(tag)).map((route) => <RouteEntry route={route} />),
  }));
  const index = routes.map(({ method, path, operationId, summary }) => [
    <a href={`#${operationId}`}>
      <code>
        {method} {path}
      </code>
    </a>,
    <Prose text={summary} />,
  ]);
  const schemas = Object.entries(components.schemas).map(([name, schema]) => (
    <SchemaEntry name={name} schema={schema} />
  ));

  const body = (
    <>
      <div class="lead">
        <h1>API reference</h1>
        <p>
          {info.description} This page is generated from <a href="/openapi.json">the OpenAPI document</a>,
          version {info.version}. Each route has an example to paste into a shell.
        </p>
      </div>
      <Sections
        sections={[
          {
            id: 'routes',
            title: 'Routes',
            body: <Table kind="fields" head={['Route', 'Gives']} rows={index} />,
          },
          ...byTag,
          { id: 'schemas', title: 'Schemas', body: schemas },
        ]}
      />
    </>
  );
  return { title: 'API reference', description: info.description, path: '/docs', body };
}

function RouteEntry({ route }: { route: Route }) {
  const { operationId, method, path, summary, description = '', parameters, requestBody, responses } = route;
  const given = parameters.map(({ name, in: place, schema, description }) => ({
    path: name,
    schema,
    description,
    note: place === 'query' ? undefined : `in the ${place}`,
  }));
  const fieldsIn = (content: Operation['responses'][string]['content'] = {}) =>
    Object.values(content).flatMap(({ schema }) => fieldsOf(schema));
  return (
    <article id={operationId} class="entry">
      <h3>
        <Tag tone="blue">{method}</Tag>
        <code>{path}</code>
      </h3>
      <p>
        <Prose text={`${summary}. ${description}`} />
      </p>
      {route['x-codeSamples'].map(({ source }) => (
        <Snippet text={source} label={`Example of ${method} ${path}`} />
      ))}
      <FieldTable noun="Parameter" fields={given} />
      {Object.entries(requestBody?.content ?? {}).map(([type, { schema }]) => (
        <p>
          The body is <code>{type}</code>: {typeOf(schema)}.
        </p>
      ))}
      <FieldTable noun="Field of the body" fields={fieldsIn(requestBody?.content)} />
      <ul class="responses small">
        {Object.entries(responses).map(([status, { description, content }]) => (
          <li>
            <strong>{status}</strong> <Prose text={description} />{' '}
            {Object.entries(content).map(([type, { schema }]) => (
              <span class="muted">{schema.$ref ? typeOf(schema) : type}</span>
            ))}
          </li>
        ))}
      </ul>
      <FieldTable noun="Field of the answer" fields={fieldsIn(responses[200]?.content)} />
    </article>
  );
}

function SchemaEntry({ name, schema }: { name: string; schema: JsonSchema }) {
  return (
    <article id={`schema-${name}`} class="entry">
      <h3>{name}</h3>
      {schema.description && (
        <p>
          <Prose text={schema.description} />
        </p>
      )}
      <FieldTable fields={fieldsOf(schema)} />
    </article>
  );
}
