// A folder may import the layers after its own, and never one before it or beside it, apart from EXCEPTIONS.
const LAYERS = [
  ['src/cli', 'src/index.ts'],
  [
    'src/web',
    'src/pipeline',
    'src/audit',
    'src/card',
    'src/gate',
    'src/proxy',
    'src/contracts',
    'src/spot-check',
  ],
  ['src/store', 'src/probes', 'src/catalog', 'src/credentials'],
  ['src/packages'],
  ['src/mcp', 'src/sandbox'],
  ['src/net'],
  ['src/common'],
  ['registry', 'labeled-sets', 'migrations'],
  ['scoring'],
  ['classifier'],
  ['json'],
];

const EXCEPTIONS = {
  // The proxy enforces at run time the lock file and policy that the gate writes and reads.
  'src/proxy': ['src/gate/index.ts'],
};

const pathOf = (part) => `^${part.replaceAll('.', '\\.')}(/|$)`;

/** Each rule lists what is allowed, so a folder that is missing from LAYERS cannot be imported. */
const layerRules = LAYERS.flatMap((layer, index) =>
  layer.map((part) => ({
    name: `${part.replace(/\W/g, '-')}-imports-only-lower-layers`,
    severity: 'error',
    from: { path: pathOf(part) },
    to: {
      dependencyTypes: ['local'],
      pathNot: [part, ...LAYERS.slice(index + 1).flat(), ...(EXCEPTIONS[part] ?? []), 'package.json'].map(
        pathOf,
      ),
    },
  })),
);

module.exports = {
  forbidden: [
    ...layerRules,
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
    {
      name: 'judging-is-pure',
      severity: 'error',
      from: { path: '^(json|classifier|scoring)/' },
      to: { dependencyTypes: ['core'], pathNot: '^(node:)?(crypto|buffer|util|module)$' },
    },
    {
      name: 'only-net-dials',
      severity: 'error',
      from: { pathNot: '^src/net/' },
      to: {
        path: ['node_modules/undici/', '^(node:)?(dns|tls|https)(/|$)'],
        dependencyTypesNot: ['type-only'],
      },
    },
    {
      name: 'only-store-speaks-sql',
      severity: 'error',
      from: { pathNot: '^(src/store|migrations)/' },
      to: { path: 'node_modules/(kysely|pg|@electric-sql/pglite)/' },
    },
    {
      name: 'no-development-packages',
      severity: 'error',
      from: { path: '^(json|classifier|scoring|migrations|src)/' },
      to: {
        dependencyTypes: ['npm-dev'],
        dependencyTypesNot: ['type-only'],
        pathNot: 'node_modules/@types/',
      },
    },
  ],
  options: {
    // Imports of types count too.
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
