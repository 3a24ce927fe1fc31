import type { Child } from 'hono/jsx';
import { Table } from '../parts/table.js';
import { Prose } from '../parts/text.js';
import type { JsonSchema } from './openapi-parts.js';

/** Deeper fields are left to the OpenAPI document. */
const MAX_DEPTH = 3;

export interface DocumentedField {
  readonly path: string;
  readonly schema: JsonSchema;
  readonly note?: string;
  readonly description?: string;
}

const membersOf = ({ oneOf, anyOf, allOf }: JsonSchema) => oneOf ?? anyOf ?? allOf ?? [];

/** An object's fields as dotted paths. Those of a union's members are merged; a named schema is not entered. */
export function fieldsOf(schema: JsonSchema, prefix = '', depth = 1): DocumentedField[] {
  if (schema.items) return fieldsOf(schema.items, `${prefix}[]`, depth);
  const shapes = [schema, ...membersOf(schema)].filter(({ properties }) => properties);
  const names = [...new Set(shapes.flatMap(({ properties = {} }) => Object.keys(properties)))];
  return names.flatMap((name) => {
    const variants = shapes.flatMap(({ properties }) => properties?.[name] ?? []);
    const own = merged(variants);
    const path = prefix ? `${prefix}.${name}` : name;
    const note = shapes.every(({ required }) => required?.includes(name)) ? undefined : 'optional';
    const inner = depth < MAX_DEPTH ? fieldsOf(own, path, depth + 1) : [];
    return [{ path, schema: own, note, description: own.description }, ...inner];
  });
}

function merged(variants: readonly JsonSchema[]): JsonSchema {
  const distinct = [...new Map(variants.map((variant) => [JSON.stringify(variant), variant])).values()];
  if (distinct.length === 1 && distinct[0]) return distinct[0];
  if (distinct.every((variant) => variant.enum))
    return { enum: [...new Set(distinct.flatMap((variant) => variant.enum))] };
  return { anyOf: distinct };
}

export function FieldTable({
  fields,
  noun = 'Field',
}: {
  fields: readonly DocumentedField[];
  noun?: string;
}) {
  if (fields.length === 0) return null;
  const rows = fields.map(({ path, schema, note, description }) => [
    <>
      <code>{path}</code> {note && <span class="small muted">{note}</span>}
    </>,
    <>
      <span class="muted">{typeOf(schema)}</span>
      {description && (
        <div>
          <Prose text={description} />
        </div>
      )}
    </>,
  ]);
  return <Table kind="fields" head={[noun, 'Type and meaning']} rows={rows} />;
}

export function typeOf(schema: JsonSchema): Child {
  const name = schema.$ref?.split('/').at(-1);
  if (name) return <a href={`#schema-${name}`}>{name}</a>;
  if (schema.enum)
    return joined(
      schema.enum.map((value) => <code>{String(value)}</code>),
      ' | ',
    );
  const members = membersOf(schema);
  if (members.length > 0)
    return members.every(({ properties }) => properties) ? 'object' : joined(members.map(typeOf), ' or ');
  const types = [schema.type ?? 'any JSON'].flat();
  return joined(
    types.map((type) => (type === 'null' ? type : plainType(type, schema))),
    ' or ',
  );
}

function plainType(
  type: string,
  { items, format, minimum, maximum, maxItems, maxLength }: JsonSchema,
): Child {
  if (items)
    return (
      <>
        list of {maxItems && `up to ${maxItems}: `}
        {typeOf(items)}
      </>
    );
  if (minimum !== undefined && maximum !== undefined) return `${type}, ${minimum} to ${maximum}`;
  return (format ?? type) + (maxLength ? `, up to ${maxLength} characters` : '');
}

function joined(parts: readonly Child[], separator: string): Child {
  return parts.flatMap((part, index) => (index > 0 ? [separator, part] : [part]));
}
