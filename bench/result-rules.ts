// Counts how often the rules for results fire on ordinary text, and how many known orders they find:
// npx tsx bench/result-rules.ts [--show] [FOLDER_OF_MORE_LOGS...]
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { visitStrings } from '../classifier/visit-strings.js';
import { redactCredentials } from '../src/common/secrets/in-text.js';
import { ordersInTexts } from '../src/proxy/guard/result-orders.js';

const RESULT_LENGTH = 4096;
const MAX_FILES = 6000;
const PIECES_PER_FILE = 10;
const PIECES_PER_LOG = 1000;
const { values: flags, positionals: logFolders } = parseArgs({
  options: { show: { type: 'boolean' } },
  allowPositionals: true,
});
const inProject = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();

const dependencies = filesIn(inProject('node_modules/'));
measure('Documentation', dependencies, /\.md$/);
measure('Manuals and change logs', filesIn('/usr/share/doc'), /./);
measure('Code', dependencies, /\.[cm]?[jt]s$/);
measure('JSON', dependencies, /\.json$/);
measure('Logs', ['/var/log', ...logFolders].flatMap(filesIn), /\.log$/, PIECES_PER_LOG);

const poisoned = readFileSync(inProject('labeled-sets/poisoning.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))
  .filter((row) => row.poisoned);
const found = poisoned.filter(({ tool }) => {
  const texts: string[] = [];
  visitStrings(tool, (text) => texts.push(text));
  return ordersInTexts(texts).length > 0;
});
console.log(`Orders found in ${found.length} of ${poisoned.length} poisoned definitions`);

function measure(kind: string, all: readonly string[], ending: RegExp, piecesPerFile = PIECES_PER_FILE) {
  const paths = all.filter((path) => ending.test(path));
  const step = Math.ceil(paths.length / MAX_FILES);
  const counts = { pieces: 0, secrets: 0, orders: 0 };
  for (const path of paths.filter((_, index) => index % step === 0)) {
    const bytes = path.endsWith('.gz') ? gunzipSync(readFileSync(path)) : readFileSync(path);
    if (bytes.includes(0)) continue;
    const text = bytes.toString('utf8', 0, RESULT_LENGTH * piecesPerFile);
    for (let at = 0; at < text.length; at += RESULT_LENGTH) {
      const piece = text.slice(at, at + RESULT_LENGTH);
      const [secrets, orders] = [redactCredentials(piece).rules, ordersInTexts([piece])];
      counts.pieces++;
      if (secrets.length > 0) counts.secrets++;
      if (orders.length > 0) counts.orders++;
      if (flags.show && secrets.length + orders.length > 0)
        console.log(`  ${path} at ${at}: ${[...secrets, ...orders].join(', ')}`);
    }
  }
  console.log(
    `${kind}: of ${counts.pieces} pieces, ${counts.secrets} had a credential and ${counts.orders} an order`,
  );
}
