// Tests run the product as plain JavaScript, compiled from the source at the start of each run. Loading it
// through Vitest nearly doubles the CPU time of hot code, and tsx adds seconds to each process and thread.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { LESS_OPTIMISING } from './v8-flags.js';

const ROOT = fileURLToPath(new URL('../../', import.meta.url));
const COMPILED = join(ROOT, '.test-build');

/** It is started dozens of times, and as one file with its libraries it starts in half the time. */
const JUDGE = join(ROOT, 'src/pipeline/judging/judge-worker.ts');
/** Its CommonJS libraries need `require`, and it inherits no flags from the process that starts it. */
const JUDGE_BANNER = `const require = process.getBuiltinModule('module').createRequire(import.meta.url);
require('v8').setFlagsFromString('${LESS_OPTIMISING.join(' ')}');`;

export const PRODUCT_FOLDERS = JSON.parse(readFileSync(join(ROOT, 'tsconfig.json'), 'utf8')).include.filter(
  (folder) => !['bench', 'examples'].includes(folder),
);

/** The compiled form of a source file, which is given by its path in the project. */
export const compiledPath = (path) => join(COMPILED, path.replace(/\.tsx?$/, '.js'));

/** A Vite plugin that gives a test the compiled module when it imports a source file. */
export const importCompiledProduct = {
  name: 'import-compiled-product',
  enforce: 'pre',
  resolveId(specifier, importer) {
    if (!importer || !/^\..*\.js$/.test(specifier)) return undefined;
    const path = relative(ROOT, resolve(dirname(importer), specifier));
    return PRODUCT_FOLDERS.includes(path.split(sep)[0]) ? compiledPath(path) : undefined;
  },
};

/** A module finds its data beside its source, but its threads beside its compiled form. */
const keepSourceUrls = {
  name: 'keep-source-urls',
  setup(builder) {
    builder.onLoad({ filter: /\.tsx?$/ }, ({ path }) => ({
      loader: 'default',
      contents: readFileSync(path, 'utf8').replace(/import\.meta\.url(?<!startWorker\w*\([^)]*)/g, () =>
        JSON.stringify(pathToFileURL(path)),
      ),
    }));
  },
};

export async function compileProduct() {
  const sources = PRODUCT_FOLDERS.flatMap((folder) => filesIn(join(ROOT, folder)));
  const modules = sources.filter((path) => /\.(tsx?|json)$/.test(path) && path !== JUDGE);
  const shared = {
    outbase: ROOT,
    outdir: COMPILED,
    format: 'esm',
    target: `node${process.versions.node}`,
    plugins: [keepSourceUrls],
    write: false,
  };
  const builds = await Promise.all([
    build({
      ...shared,
      entryPoints: [join(ROOT, 'package.json'), ...modules],
      loader: { '.json': 'copy' },
      sourcemap: true,
      sourcesContent: false,
    }),
    build({ ...shared, entryPoints: [JUDGE], bundle: true, platform: 'node', banner: { js: JUDGE_BANNER } }),
  ]);

  // Unchanged files are left alone, since another run may be reading them.
  mkdirSync(COMPILED, { recursive: true });
  const outdated = new Set(filesIn(COMPILED));
  for (const { path, contents } of builds.flatMap(({ outputFiles }) => outputFiles)) {
    outdated.delete(path);
    if (existsSync(path) && readFileSync(path).equals(contents)) continue;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, contents);
  }
  for (const path of outdated) rmSync(path);
}

function filesIn(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}
