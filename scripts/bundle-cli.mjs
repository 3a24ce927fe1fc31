// Node takes longer to find and link hundreds of small modules than `assay check` takes to do its work.
// So the command runs from a few joined files in dist/cli, while the library keeps one file a module.
import { readFile } from 'node:fs/promises';
import { posix, relative, sep } from 'node:path';
import { build } from 'esbuild';

const OUT = 'dist/cli';

/** A module finds threads and data beside itself, so it keeps the URL that it has outside the bundle. */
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

export function bundleCli() {
  return build({
    entryPoints: ['dist/src/cli/bin.js'],
    outdir: OUT,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    packages: 'external',
    plugins: [keepModuleUrls],
    logLevel: 'warning',
  });
}
