import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { digestJson } from '../scoring/digest.js';
import type { Components } from './schema.js';

const METHOD_FOLDERS = ['json', 'classifier', 'scoring'];
/** It names the version, so it can't be part of what the version stands for. */
const VERSION_FILE = 'scoring/method.ts';
const COMMENT_OR_BLANK = /^(\/\/|\/\*|\*(\s|\/|$)|$)/;

/** The digest of the method's source, without its comment lines, indentation or line endings. */
export function sourceFingerprint(root: string): string {
  const paths = METHOD_FOLDERS.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' }).map((path) =>
      join(folder, path).replaceAll(sep, '/'),
    ),
  );
  const sources = paths.filter((path) => /\.(ts|json)$/.test(path) && path !== VERSION_FILE);
  return digestJson(Object.fromEntries(sources.map((path) => [path, codeLines(join(root, path))])));
}

export function definitionsDigest({ formula, bands, caps, components, findings }: Components): string {
  return digestJson({ formula, bands, caps, components, findings });
}

function codeLines(path: string): string[] {
  const lines = readFileSync(path, 'utf8').split('\n');
  return lines.map((line) => line.trim()).filter((line) => !COMMENT_OR_BLANK.test(line));
}
