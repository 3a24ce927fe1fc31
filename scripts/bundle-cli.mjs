// Node takes longer to find and link hundreds of small modules than `assay check` takes to do its work.
// So the command runs from a few joined files in dist/cli, while the library keeps one file a module.
import { readFile } from 'node:fs/promises';
import { dirname, posix, relative, sep } from 'node:path';
import { build } from 'esbuild';

const OUT = 'dist/cli';
/** Each is joined into one file, in its place. */
const JUDGING_THREADS = [
  'dist/src/cli/process/early-judge-worker.js',
  'dist/src/pipeline/judging/judge-worker.js',
];

/** Most commands load these, which have dozens of files between them. They are still installed, with their licences. */
const JOINED_PACKAGES = [
  ...[
    'zod',
    'natural',
    'underscore',
    'tldts',
    'tldts-core',
    'p-queue',
    'p-timeout',
    'eventemitter3',
    'lru-cache',
  ],
  // These add methods to zod, so they must see the same copy of it.
  ...['@hono/zod-openapi', '@hono/zod-validator', '@asteasolutions/zod-to-openapi', 'openapi3-ts'],
];

/** @type {import('esbuild').Plugin} */
const joinCommonPackages = {
  name: 'join-common-packages',
  setup(builder) {
    builder.onResolve({ filter: /^[^./]/ }, ({ path, kind }) =>
      kind === 'entry-point' || JOINED_PACKAGES.some((name) => `${path}/`.startsWith(`${name}/`))
        ? undefined
        : { external: true },
    );
    // Half of zod is its messages in other languages.
    builder.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, ({ path }) => ({
      contents: "export { default as en } from './en.js';",
      resolveDir: dirname(path),
    }));
  },
};

/**
 * A module finds threads and data beside itself, so it keeps the URL that it has outside the bundle.
 * @type {import('esbuild').Plugin}
 */
const keepModuleUrls = {
  name: 'keep-module-urls',
  setup(builder) {
    builder.onLoad({ filter: /\.js$/ }, async ({ path }) => {
      const home = JSON.stringify(relative(OUT, path).replaceAll(sep, posix.sep));
      const source = await readFile(path, 'utf8');
      return { contents: source.replaceAll('import.meta.url', `new URL(${home}, import.meta.url).href`) };
    });
  },
};

export async function bundleCli() {
  /** @type {import('esbuild').BuildOptions} */
  const shared = {
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    minifyWhitespace: true,
    logLevel: 'warning',
  };
  await build({
    ...shared,
    entryPoints: ['dist/src/cli/bin.js'],
    outdir: OUT,
    splitting: true,
    plugins: [joinCommonPackages, keepModuleUrls],
  });
  await build({
    ...shared,
    entryPoints: JUDGING_THREADS,
    outdir: 'dist/src',
    outbase: 'dist/src',
    allowOverwrite: true,
    plugins: [joinCommonPackages],
  });
}
