import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder that is removed when the current test ends. */
export function tempDir() {
  const dir = mkdtempSync(join(tmpdir(), 'assay-test-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** A file that is removed when the current test ends. Anything but text or bytes is written as JSON. */
export function tempFile(name, content) {
  const path = join(tempDir(), name);
  writeFileSync(
    path,
    typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
  );
  return path;
}

/** The cases of `test/fixtures/cases/<name>.json`: faults that users met in similar products. */
export function readCases(name) {
  return JSON.parse(readFileSync(new URL(`../fixtures/cases/${name}.json`, import.meta.url), 'utf8'));
}
