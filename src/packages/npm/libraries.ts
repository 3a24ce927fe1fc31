// npm's libraries publish no current types, so the parts that we use are described here. Each is loaded when
// it is first needed: a tree that has not changed needs neither pacote nor arborist.
import { createRequire } from 'node:module';
import type { Environment } from '../../net/index.js';

/** npm's settings, in the flat form that its libraries take. */
export type NpmOptions = Readonly<Record<string, unknown>>;

export interface ArboristNode {
  /** Its folder in the tree, such as `node_modules/a/node_modules/b`. */
  readonly location: string;
  readonly package: unknown;

  readonly optional: boolean;
  /** Optional, and left out: it is for another platform, or could not be resolved. */
  readonly inert: boolean;
  /** A link ends a loop of nested versions. */
  readonly isLink: boolean;
  readonly target: ArboristNode;
  readonly edgesOut: ReadonlyMap<string, { readonly to: ArboristNode | null }>;
  readonly edgesIn: ReadonlySet<{
    readonly name: string;
    readonly spec: string;
    readonly from: ArboristNode;
  }>;
  /** Why it could not be resolved. */
  readonly errors: readonly unknown[];
  readonly pkgid: string;
  readonly inventory: ReadonlyMap<string, ArboristNode>;
}

interface Arborist {
  readonly idealTree: ArboristNode | null;
  buildIdealTree(options: { add: string[] }): Promise<ArboristNode>;
  finishTracker(...names: unknown[]): void;
}

interface ConfigDefinitions {
  readonly definitions: { readonly registry: { readonly default: string } };
}

interface Libraries {
  pacote: { manifest(spec: string, options: NpmOptions): Promise<unknown> };
  '@npmcli/arborist': new (options: NpmOptions) => Arborist;
  '@npmcli/config': new (
    options: ConfigDefinitions & { npmPath: string; argv: string[]; env: Environment },
  ) => { load(): Promise<void>; readonly flat: NpmOptions };
  '@npmcli/config/lib/definitions/index.js': ConfigDefinitions;
  'npm-registry-fetch/lib/auth.js': (
    url: string,
    options: NpmOptions,
  ) => Readonly<Record<'token' | 'auth' | 'cert' | 'key', string | null>>;
}

export const library: <Name extends keyof Libraries>(name: Name) => Libraries[Name] = createRequire(
  import.meta.url,
);
