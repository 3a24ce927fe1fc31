import { childPointer } from '../../json/values.js';
import type { Terms } from '../lexicons/terms.js';
import type { Parameter, SchemaPart, SchemaWalker } from '../schema-walker.js';
import type { DocumentedArgument } from './description.js';
import { readName } from './name.js';
import { readSentences } from './sentences.js';
import { Span } from './span.js';

/** A parameter's description says what it is at once; the rest is detail and examples. */
const DESCRIPTION_OPENING = 140;
const MAX_CHOICES = 200;

/** `text` is a string that the caller writes freely, or an array of them; `choice` is limited to an enum. */
export type InputKind = 'text' | 'number' | 'choice' | 'other';

/** A parameter at any depth, or one that only the description documents. Its prose is read on demand. */
export class ToolInput {
  readonly name: Span;
  readonly kind: InputKind;
  readonly required: boolean;
  readonly nested: boolean;
  readonly #parts: readonly SchemaPart[];
  readonly #documentation: Span | undefined;
  #description: Span | null | undefined;

  constructor(
    name: Span,
    parameter: Parameter | undefined,
    parts: readonly SchemaPart[],
    documentation?: Span,
  ) {
    this.name = name;
    this.kind = kindOf(parts);
    this.required = parameter?.required ?? false;
    this.nested = (parameter?.path.length ?? 1) > 1;
    this.#parts = parts;
    this.#documentation = documentation;
  }

  /** The first sentence of its description. */
  get description(): Span | undefined {
    if (this.#description === undefined)
      this.#description = this.#ownDescription() ?? this.#documentation ?? null;
    return this.#description ?? undefined;
  }

  /** The first of the terms in its name or description. */
  find(terms: Terms): Span | undefined {
    return this.name.find(terms) ?? this.description?.find(terms);
  }

  hasFormat(...formats: string[]): boolean {
    return this.#parts.some(
      ({ schema }) => typeof schema.format === 'string' && formats.includes(schema.format),
    );
  }

  /** The strings of its `enum` and `const` keywords, read as names. It skips the schemas in `seen`, and adds the rest. */
  choices(seen: Set<object>): Span[] {
    return this.#parts.flatMap(({ schema, pointer }) => {
      if (seen.has(schema)) return [];
      seen.add(schema);
      if (typeof schema.const === 'string') return nameSpan(schema.const, `${pointer}/const`);
      if (!Array.isArray(schema.enum)) return [];
      return schema.enum
        .slice(0, MAX_CHOICES)
        .flatMap((value, at) =>
          typeof value === 'string' ? nameSpan(value, childPointer(`${pointer}/enum`, at)) : [],
        );
    });
  }

  #ownDescription(): Span | undefined {
    for (const { schema, pointer } of this.#parts) {
      if (typeof schema.description !== 'string') continue;
      return readSentences(schema.description.slice(0, DESCRIPTION_OPENING), `${pointer}/description`)[0];
    }
    return undefined;
  }
}

export function readInputs(
  walker: SchemaWalker,
  parameters: readonly Parameter[],
  documented: readonly DocumentedArgument[],
): ToolInput[] {
  if (parameters.length === 0) {
    return documented.map(
      ({ name, description }) =>
        new ToolInput(nameSpan(name.quote, name.pointer), undefined, [], description),
    );
  }
  const documentation = new Map(
    documented.map(({ name, description }) => [name.passage.tokens[name.from], description]),
  );
  return parameters.map((parameter) => {
    const isList = parameter.parts.some((part) => part.schema.items !== undefined);
    const parts = isList ? [...parameter.parts, ...walker.elementsOf(parameter.parts)] : parameter.parts;
    return new ToolInput(
      nameSpan(parameter.name, parameter.pointer),
      parameter,
      parts,
      documentation.get(parameter.name),
    );
  });
}

function nameSpan(name: string, pointer: string): Span {
  return new Span(readName(name), pointer);
}

function kindOf(parts: readonly SchemaPart[]): InputKind {
  let kind: InputKind | undefined;
  for (const { schema, always } of parts) {
    const is = (type: string) =>
      schema.type === type || (Array.isArray(schema.type) && schema.type.includes(type));
    if (Array.isArray(schema.enum) || schema.const !== undefined) {
      if (kind !== 'text' || always) kind = 'choice';
    } else if (is('string')) {
      // A free alternative beside an enum leaves the caller free.
      if (kind !== 'choice' || !always) kind = 'text';
    } else if (is('number') || is('integer')) kind ??= 'number';
    else if (is('boolean') || is('object') || schema.properties) kind ??= 'other';
  }
  return kind ?? 'text';
}
