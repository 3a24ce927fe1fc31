// Each layer may import the layers after it, never those before it or beside it.
const TOOLS = ['web', 'pipeline', 'audit', 'gate', 'proxy', 'contracts'];
const LAYERS = [['cli'], TOOLS, ['store', 'probes', 'catalog', 'credentials'], ['mcp'], ['net'], ['common']];

const folders = (names) => `^src/(${names.join('|')})/`;

const upwards = LAYERS.slice(1).map((layer, index) => ({
  name: `${layer[0]}-imports-downwards`,
  severity: 'error',
  from: { path: folders(layer) },
  to: { path: [folders(LAYERS.slice(0, index + 1).flat()), '^src/index\\.ts$'] },
}));

module.exports = {
  forbidden: [
    ...upwards,
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'classifier-imports-nothing-of-ours',
      severity: 'error',
      from: { path: '^classifier/' },
      to: { path: '^(scoring|registry|labeled-sets|migrations|src)/' },
    },
    {
      name: 'scoring-imports-only-classifier',
      severity: 'error',
      from: { path: '^scoring/' },
      to: { path: '^(registry|labeled-sets|migrations|src)/' },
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
    doNotFollow: { path: 'node_modules' },
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
