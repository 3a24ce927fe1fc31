import { type Command, Option } from 'commander';
import { type Diff, diffSurfaces, isAtLeast, LEVELS, type Level } from '../../../scoring/diff/index.js';
import { InputError } from '../../common/errors.js';
import { readSurfaceFile, type SavedSurface } from '../../common/files/tool-file.js';
import { counted, figure } from '../../common/text/wording.js';
import { type Context, EXIT, type Style } from '../context.js';
import { examples } from '../flags/parsers.js';
import { renderChanges, renderLevel } from '../terminal/changes.js';

interface DiffOptions {
  readonly json?: boolean;
  readonly failOn?: Level;
}

export function define(command: Command, context: Context): void {
  command
    .argument('<before>', 'the earlier tools: an array, {tools}, a JSON-RPC reply, a card or JSON lines')
    .argument('<after>', 'the later tools; either file may be - for standard input')
    .option('--json', 'print {level, changes} as JSON')
    .addOption(new Option('--fail-on <level>', 'exit with 1 at this level or worse').choices(LEVELS.slice(1)))
    .addHelpText(
      'after',
      examples(
        'assay diff yesterday.json today.json',
        'assay diff server-card.json live.json --json',
        'git show main:tools.json | assay diff - tools.json --fail-on breaking',
      ),
    )
    .action(async (beforePath: string, afterPath: string, options: DiffOptions) => {
      if (beforePath === '-' && afterPath === '-') {
        throw new InputError('only one of the two files can be standard input');
      }
      const read = (path: string) =>
        readSurfaceFile(path, { stdin: path === '-' ? context.io.stdin : undefined });
      const [before, after] = [await read(beforePath), await read(afterPath)];
      if ((before.prompts === null || after.prompts === null) && (before.prompts ?? after.prompts)?.length) {
        context.warn('only one file lists prompts, so they were not compared');
      }
      const diff = diffSurfaces(before, after);
      if (options.json) context.printJson(diff);
      else context.print(renderDiff(diff, before, after, context.style));
      if (options.failOn && isAtLeast(diff.level, options.failOn)) context.exitCode = EXIT.failed;
    });
}

function renderDiff(
  { level, changes }: Diff,
  before: SavedSurface,
  after: SavedSurface,
  style: Style,
): string {
  const compared = `${counted(before.tools.length, 'tool')} before, ${figure(after.tools.length)} after`;
  const summary = `Level: ${renderLevel(level, style)} (${counted(changes.length, 'change')}; ${compared})`;
  return changes.length > 0 ? `${renderChanges(changes, style)}\n\n${summary}` : summary;
}
