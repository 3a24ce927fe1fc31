import { SchemaWalker } from '../../../classifier/schema-walker.js';
import { resolveReference } from '../../../json/references.js';
import { isObject, type JsonObject } from '../../../json/values.js';
import { canonicalJson, digestJson } from '../../digest.js';
import { type Branch, branchOf, type Part, type SchemaNode, takesUnlisted } from './branch.js';
import { keywordIn } from './keywords.js';
import { MAX_SCHEMA_DEPTH, SchemaTooComplex, SMALL_OPERATIONS_PER_STEP, WorkAllowance } from './work.js';

/** A schema in normal form: a value is valid if it satisfies any one of the branches. */
export interface Shape {
  /** Equal for shapes that were read from the same nodes of one schema. */
  readonly id: string;
  readonly branches: readonly Branch[];
  /** How many `oneOf` members may overlap, which makes `oneOf` stricter than `anyOf`. */
  readonly overlapping: number;
}

interface Expansion {
  /** The schemas being expanded, outermost first. */
  readonly open: JsonObject[];
  /** For each `oneOf` met, the conjunctions of each member. */
  readonly choices: Part[][][][];
}

/** Reads a tool's schema into shapes. It throws `SchemaTooComplex` rather than return part of one. */
export class SchemaReader {
  /** Arguments and structured results are objects, whether or not the schema says so. */
  readonly root: readonly SchemaNode[];
  /** Without references, two nodes that are written alike mean the same. */
  readonly hasReferences: boolean;
  readonly work: WorkAllowance;
  readonly #schema: JsonObject;
  readonly #walker: SchemaWalker;
  readonly #shapes = new Map<string, Shape>();
  readonly #targets = new Map<string, Part>();
  #definitionsDigest: string | undefined;

  constructor(schema: JsonObject, pointer: string) {
    const implied = schema.type === undefined ? [{ schema: { type: 'object' }, pointer }] : [];
    this.root = [{ schema, pointer }, ...implied];
    this.#schema = schema;
    this.#walker = new SchemaWalker(schema, pointer);
    const text = canonicalJson(schema);
    this.hasReferences = text.includes('"$ref"');
    this.work = new WorkAllowance(text.length);
  }

  /** The shape of a value for which all of `nodes` hold. */
  read(nodes: readonly SchemaNode[]): Shape {
    const pointers = nodes.map((node) => this.#behind(node).pointer);
    const id = JSON.stringify(pointers);
    this.work.spend(1 + id.length / SMALL_OPERATIONS_PER_STEP);
    const known = this.#shapes.get(id);
    if (known) return known;
    const expansion: Expansion = { open: [], choices: [] };
    const branches = this.#branchesOf(this.#combine(nodes.map((node) => this.#expand(node, expansion))));
    const overlapping = expansion.choices.filter((members) => this.#mayOverlap(members)).flat().length;
    const shape = { id, branches, overlapping };
    this.#shapes.set(id, shape);
    return shape;
  }

  /** What a node stands for if it is a bare reference, so that all references to one definition share a shape. */
  #behind(node: SchemaNode): SchemaNode {
    if (!isObject(node.schema) || typeof node.schema.$ref !== 'string') return node;
    return (Object.keys(node.schema).length === 1 && this.#targetOf(node.schema.$ref)) || node;
  }

  #targetOf(reference: string): Part | undefined {
    const target = this.#targets.get(reference) ?? this.#walker.partsOf({ $ref: reference })[1];
    if (this.#walker.truncated) throw new SchemaTooComplex();
    if (target) this.#targets.set(reference, target);
    return target;
  }

  #branchesOf(conjunctions: readonly Part[][]): Branch[] {
    for (const parts of conjunctions) this.work.spendOn(parts);
    return conjunctions.map(branchOf).filter(({ types, values }) => types.size + values.size > 0);
  }

  /** Multiplies out references and combinators, into lists of parts of which any one list must hold. */
  #expand({ schema, pointer }: SchemaNode, expansion: Expansion): Part[][] {
    this.work.spend(1);
    if (typeof schema === 'boolean') return schema ? [[]] : [];
    if (!isObject(schema)) return [[{ schema: { schema }, pointer }]];
    if (schema.not === true || (isObject(schema.not) && Object.keys(schema.not).length === 0)) return [];
    if (expansion.open.includes(schema)) return [[{ schema: {}, pointer, unresolved: 'itself' }]];
    if (expansion.open.push(schema) > MAX_SCHEMA_DEPTH) throw new SchemaTooComplex();

    const membersOf = (key: 'allOf' | 'anyOf' | 'oneOf') =>
      keywordIn(schema, key)?.map((member, index) =>
        this.#expand({ schema: member, pointer: `${pointer}/${key}/${index}` }, expansion),
      );
    const reference = keywordIn(schema, '$ref');
    const [anyOf, oneOf] = [membersOf('anyOf'), membersOf('oneOf')];
    if (oneOf) expansion.choices.push(oneOf);
    const conjunctions = this.#combine([
      [[{ schema, pointer }]],
      reference === undefined ? [[]] : this.#follow(reference, pointer, expansion),
      ...(membersOf('allOf') ?? []),
      anyOf?.flat() ?? [[]],
      oneOf?.flat() ?? [[]],
    ]);
    expansion.open.pop();
    return conjunctions;
  }

  #follow(reference: string, pointer: string, expansion: Expansion): Part[][] {
    const target = this.#targetOf(reference);
    if (target) return this.#expand(target, expansion);
    return [[{ schema: {}, pointer, unresolved: this.#describeUnresolved(reference) }]];
  }

  /** For a reference that can't be followed: text that changes whenever its target may have changed. */
  #describeUnresolved(reference: string): string {
    if (!/^#\/[^%]*$/.test(reference)) {
      // An anchor or an `$id` may lie anywhere among the definitions, so a change to any of them counts.
      this.#definitionsDigest ??= digestJson([this.#schema.$defs, this.#schema.definitions]).slice(0, 16);
      return `${reference} (definitions ${this.#definitionsDigest})`;
    }
    return resolveReference(this.#schema, reference) === false ? `${reference} (false)` : reference;
  }

  #combine(factors: readonly Part[][][]): Part[][] {
    let conjunctions: Part[][] = [[]];
    for (const factor of factors) {
      conjunctions = conjunctions.flatMap((left) =>
        factor.map((right) => {
          this.work.spend(((5 + left.length) * (2 + right.length)) / SMALL_OPERATIONS_PER_STEP);
          return [...left, ...right.filter((part) => !left.some(({ schema }) => schema === part.schema))];
        }),
      );
    }
    return conjunctions;
  }

  /** False only when types, listed values or a tag property tell every two members apart. */
  #mayOverlap(members: readonly Part[][][]): boolean {
    const taken = new Set<string>();
    const earlier: Branch[] = [];
    const earlierOpen: Branch[] = [];
    for (const member of members) {
      const branches = this.#branchesOf(member);
      for (const branch of branches) {
        if ([...branch.values.keys()].some((key) => taken.has(key))) return true;
        const rivals = branch.types.size > 0 ? earlier : earlierOpen;
        if (rivals.some((rival) => this.#meet(branch, rival))) return true;
      }
      for (const branch of branches) {
        for (const key of branch.values.keys()) taken.add(key);
        earlier.push(branch);
        if (branch.types.size > 0) earlierOpen.push(branch);
      }
    }
    return false;
  }

  #meet(first: Branch, second: Branch): boolean {
    this.work.spend(
      first.values.size + second.values.size + (1 + first.tags.size) / SMALL_OPERATIONS_PER_STEP,
    );
    const takesListed = (open: Branch, listing: Branch) =>
      [...listing.values.values()].some((value) => takesUnlisted(open, value));
    if (takesListed(first, second) || takesListed(second, first)) return true;
    return [...first.types].some(
      (type) => second.types.has(type) && !(type === 'object' && differInTag(first, second)),
    );
  }
}

function differInTag(first: Branch, second: Branch): boolean {
  return [...first.tags].some(
    ([name, { value, isRequired }]) => isRequired && (second.tags.get(name)?.value ?? value) !== value,
  );
}
