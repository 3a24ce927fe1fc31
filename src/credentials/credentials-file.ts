import { z } from 'zod';
import { InputError, messageOf } from '../common/errors.js';
import { checkFile, type FileMistake, refuseMistakes } from '../common/files/file-mistakes.js';
import { type ParsedFile, parseFile } from '../common/files/parse-file.js';
import { readText, sourceName } from '../common/files/read-text.js';
import { isHttpUrl } from '../common/text/http-url.js';
import type { Environment } from '../net/index.js';
import { expandVariables, variablesIn } from './expand-variables.js';
import { headerProblem } from './header-rules.js';
import type { UrlCredential } from './types.js';

const HEADER_NAME = /^[!#$%&'*+.^`|~\w-]+$/;
/** A shorter value, such as a region, would be redacted from ordinary text. */
const MIN_SECRET_LENGTH = 8;

const entrySchema = z.strictObject({
  url: z.string().trim().describe('The exact address of the server, as its listing has it.'),
  headers: z
    .record(z.string(), z.string())
    .optional()
    .describe('A value may hold a variable. Without Authorization, a token of `assay login` is sent too.'),
});
const fileSchema = z.array(entrySchema).meta({ title: 'Credentials of an mcp-assay census' });

/** What `schemas/credentials.schema.json` holds. */
export function credentialsJsonSchema(): unknown {
  return z.toJSONSchema(fileSchema, { io: 'input', target: 'draft-7' });
}

/** Reads a list of `{url, headers}` in JSON or YAML, and fills in its variables. No error quotes a value. */
export async function readCredentials(
  path: string,
  env: Environment = process.env,
): Promise<UrlCredential[]> {
  const file = parseWithoutQuoting(await readText(path), sourceName(path));
  const mistakes: FileMistake[] = [];
  const seen = new Set<string>();
  const credentials = checkFile(fileSchema, file).map((entry, index) => {
    const note = (problem: string | undefined, ...inner: string[]) => {
      if (problem) mistakes.push({ path: [index, ...inner], problem });
    };
    const credential = expandEntry(entry, env, note);
    const problem = urlProblem(credential.url);
    note(problem, 'url');
    if (problem) return credential;
    const url = exactUrl(credential.url);
    if (seen.has(url)) note('an earlier entry names the same URL', 'url');
    seen.add(url);
    return { ...credential, url };
  });
  refuseMistakes(file, mistakes);
  return credentials;
}

/** The spelling in which a credential's URL is compared with a listing's. */
export function exactUrl(url: string): string {
  return Object.assign(new URL(url), { username: '', password: '', hash: '' }).href;
}

/** YAML's own errors may quote the text, which here may be a key. */
function parseWithoutQuoting(text: string, path: string): ParsedFile {
  try {
    return parseFile(text, path);
  } catch (error) {
    const advice = 'not valid YAML; indent with spaces, and put each value in quotes';
    throw new InputError(messageOf(error).replace(/not valid YAML \(.*/s, advice));
  }
}

function urlProblem(url: string): string | undefined {
  if (!isHttpUrl(url)) return 'must be a URL such as https://mcp.example.com/mcp';
  const { username, password } = new URL(url);
  return username || password ? 'must hold no password; give an Authorization header' : undefined;
}

function expandEntry(
  entry: z.infer<typeof entrySchema>,
  env: Environment,
  note: (problem: string | undefined, ...path: string[]) => void,
): UrlCredential {
  const expand = (text: string, ...path: string[]) => {
    try {
      return expandVariables(text, env).trim();
    } catch (error) {
      note(messageOf(error), ...path);
      return text;
    }
  };
  const headers = new Map<string, string>();
  const secrets: string[] = [];
  for (const [name, template] of Object.entries(entry.headers ?? {})) {
    if (!HEADER_NAME.test(name)) {
      note("has a key that is not a header's name", 'headers');
      continue;
    }
    const value = expand(template, 'headers', name);
    const variables = variablesIn(template, env);
    note(headerProblem(name, value), 'headers', name);
    if (value.includes('\u00A0')) note('holds a no-break space; type a plain one', 'headers', name);
    // CI gives an empty variable for a secret that it does not have.
    if (value === '' || variables.includes('')) note('is empty, or names an empty variable', 'headers', name);
    if (headers.has(name.toLowerCase())) note('is given twice', 'headers', name);
    headers.set(name.toLowerCase(), value);
    secrets.push(...variables.filter(({ length }) => length >= MIN_SECRET_LENGTH));
  }
  return { url: expand(entry.url, 'url'), headers: Object.fromEntries(headers), secrets };
}
