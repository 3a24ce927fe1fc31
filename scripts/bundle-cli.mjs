// Node takes longer to find and link hundreds of small modules than `assay check` takes to do its work.
// So the command runs from a few joined files in dist/cli, while the library keeps one file a module.
import { readFile } from 'node:fs/promises';
import { posix, relative, sep } from 'node:path';
import { build } from 'esbuild';

const OUT = 'dist/cli';
/** Each is joined into one file, in its place. */
const JUDGING_THREADS = [
  'dist/src/cli/process/early-judge-worker.js',
  'dist/src/pipeline/judging/judge-worker.js',
];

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
    packages: 'external',
    logLevel: 'warning',
  };
  await build({
    ...shared,
    entryPoints: ['dist/src/cli/bin.js'],
    outdir: OUT,
    splitting: true,
    plugins: [keepModuleUrls],
  });
  await build({
    ...shared,
    entryPoints: JUDGING_THREADS,
    outdir: 'dist/src',
    outbase: 'dist/src',
    allowOverwrite: true,
  });
}
