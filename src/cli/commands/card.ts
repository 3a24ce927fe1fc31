import type { Command } from 'commander';
import { buildCard, type CardOptions, checkCard } from '../../card/index.js';
import { InputError } from '../../common/errors.js';
import { parseFile } from '../../common/files/parse-file.js';
import { readText, sourceName } from '../../common/files/read-text.js';
import { isHttpUrl } from '../../common/text/http-url.js';
import { jsonLine } from '../../common/text/json-line.js';
import { counted } from '../../common/text/wording.js';
import { MEBIBYTE } from '../../common/units.js';
import type { Target } from '../../mcp/index.js';
import { MAX_DOCUMENT_BYTES } from '../../probes/documents/fetch-documents.js';
import { type Context, EXIT, type JsonFlag } from '../context.js';
import { examples } from '../flags/parsers.js';
import {
  addTargetOptions,
  parseTarget,
  type TargetOptions,
  targetOf,
  timeoutMsOf,
  withCredentials,
} from '../flags/target.js';
import { publishingAdvice, renderCardCheck } from '../terminal/card.js';

interface CardFlags extends TargetOptions, JsonFlag {
  readonly check?: string | true;
  readonly url?: string;
}

const EXAMPLES = examples(
  'assay card https://mcp.example.com/mcp --header "Authorization: Bearer $TOKEN" > server-card.json',
  'assay login https://mcp.example.com/mcp && assay card https://mcp.example.com/mcp',
  'assay card --url https://mcp.example.com/mcp -- node server.js',
  'assay card https://mcp.example.com/mcp --check      is the published card up to date?',
  'assay card --check server-card.json -- node server.js',
);

export function define(command: Command, context: Context): void {
  addTargetOptions(command)
    .usage('[options] <url>\n       assay card [options] -- <command...>')
    .argument('[target...]', 'a URL, or a command after --')
    .option('--check [file]', 'compare the published card, or this file, with the live server')
    .option('--url <url>', "the server's public URL, when the target is a command or a test copy")
    .option('--allow-private', 'follow the server to private addresses')
    .option('--json', "print --check's result as JSON; a card is JSON anyway")
    .addHelpText(
      'after',
      `${EXAMPLES}\n\nExit codes: 0 fine, 1 the card is out of date or absent, 2 bad input, 3 the tools or the card could not be read.`,
    )
    .action(() => card(command, command.opts<CardFlags>(), context));
}

async function card(command: Command, flags: CardFlags, context: Context): Promise<void> {
  const { env, stdin } = context.io;
  const { typed, file } = targetAndFile(command, flags, context);
  const given =
    file === undefined ? undefined : parseFile(await readText(file, { stdin }), sourceName(file), 'json');
  const signal = context.io.interrupted();
  const target = await withCredentials(typed, flags, env, { signal, onProblem: context.warn });
  const { url, allowPrivate } = flags;
  const options = { url, allowPrivate, timeoutMs: timeoutMsOf(flags), env, signal };
  if (flags.check === undefined) return printCard(target, options, context);

  const result = await checkCard(target, { ...options, card: given?.value });
  context.printResult(flags, result, (check, style) => renderCardCheck(check, given?.path, style));
  if (result.status !== 'up_to_date') context.exitCode = EXIT.failed;
}

function targetAndFile(
  command: Command,
  flags: CardFlags,
  { io }: Context,
): { typed: Target; file?: string } {
  const value = typeof flags.check === 'string' ? flags.check : undefined;
  // In `assay card --check URL`, the flag has taken the target for its file.
  const url = value !== undefined && isHttpUrl(value) ? value : undefined;
  if (url !== undefined && command.args.length > 0)
    throw new InputError("--check takes a card's file; give the server's public URL with --url");
  const typed = url === undefined ? parseTarget(command, io.env) : targetOf(url, [], flags, io.env);
  if (!typed) throw new InputError('nothing to describe: give a URL, or a command after --');
  return { typed, file: url === undefined ? value : undefined };
}

async function printCard(target: Target, options: CardOptions, context: Context): Promise<void> {
  const { card, publishAt, redactions } = await buildCard(target, options);
  const text = jsonLine(card, 2);
  context.write(text);
  if (redactions > 0)
    context.warn(`replaced ${counted(redactions, 'credential')} in the server's own text with [redacted]`);
  if (Buffer.byteLength(text) > MAX_DOCUMENT_BYTES)
    context.warn(`the card is over ${MAX_DOCUMENT_BYTES / MEBIBYTE} MB, which is more than a census reads`);
  context.note(`The card lists ${counted(card.tools.length, 'tool')}. Read it before you make it public.`);
  context.note(publishingAdvice(publishAt));
}
