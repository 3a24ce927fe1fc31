import { join, posix } from 'node:path';
import { z } from 'zod';
import { parseJson } from '../../common/files/parse-json.js';
import { readText } from '../../common/files/read-text.js';
import { listed, quoted } from '../../common/text/wording.js';
import { refused, theirFault } from '../fetching/failures.js';
import { type Bin, PackageError } from '../types.js';

const MANIFEST = 'manifest.json';
const SERVER_TYPES = ['node', 'python', 'binary'];

const commandSchema = z.object({
  command: z.string().optional(),
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
});

const settingSchema = z.object({
  type: z.string().default('string'),
  required: z.boolean().default(false),
  default: z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]).nullish(),
  min: z.number().optional(),
});

const manifestSchema = z.object({
  name: z.string().default('server'),
  description: z.string().catch(''),
  keywords: z.array(z.string()).catch([]),
  server: z.object({
    type: z.string(),
    entry_point: z.string().default(''),
    mcp_config: commandSchema
      .extend({ platform_overrides: z.record(z.string(), commandSchema).optional() })
      .default({}),
  }),
  user_config: z.record(z.string(), settingSchema).default({}),
  compatibility: z.object({ platforms: z.array(z.string()).optional() }).default({}),
});

type BundleManifest = z.infer<typeof manifestSchema>;
type Values = ReadonlyMap<string, readonly string[]>;

const HOME = '/home/user';
/** A folder that exists in the sandbox, and can be written to. */
const PROJECT = `${HOME}/project`;
const PLACES: Values = new Map(
  Object.entries({
    __dirname: ['/app'],
    HOME: [HOME],
    ...{ DESKTOP: [PROJECT], DOCUMENTS: [PROJECT], DOWNLOADS: [PROJECT] },
    ...{ pathSeparator: ['/'], '/': ['/'] },
  }),
);

export async function readBundleManifest(folder: string): Promise<BundleManifest> {
  const json = await readText(join(folder, MANIFEST))
    .then((text) => parseJson(text, MANIFEST))
    .catch(() => {
      throw theirFault(`the bundle has no ${MANIFEST} that is valid JSON`);
    });
  const { data, error } = manifestSchema.safeParse(json);
  if (data) return data;
  // The format is still growing, so a client may read what we cannot.
  throw refused(`the bundle's ${MANIFEST} has no usable ${quoted(error.issues[0]?.path.join('.'))}`);
}

/** The command that a client on Linux would run, with made-up values for the settings that a user must give. */
export function binOfBundle({
  name,
  server,
  user_config,
  compatibility: { platforms },
}: BundleManifest): Bin {
  if (!SERVER_TYPES.includes(server.type)) {
    throw new PackageError('unsupported', `bundles of type ${quoted(server.type, 40)} are not supported`);
  }
  if (platforms?.length && !platforms.includes('linux')) {
    throw new PackageError('unsupported', `the bundle is made for ${listed(platforms)} only`);
  }
  const entry = posix.join('/app', server.entry_point);
  const byType = server.type === 'binary' ? { command: entry } : { command: server.type, args: [entry] };
  const base = server.mcp_config.command ? server.mcp_config : { ...byType, ...server.mcp_config };
  const linux = server.mcp_config.platform_overrides?.linux;
  const { command = entry, args = [] } = { ...base, ...linux };
  const settings = Object.entries(user_config).map(
    ([key, setting]) => [`user_config.${key}`, valuesOf(key, setting)] as const,
  );
  const values = new Map([...PLACES, ...settings]);
  const env = Object.entries({ ...server.mcp_config.env, ...linux?.env }).map(([key, text]) => [
    key,
    filled(text, values),
  ]);
  return {
    name,
    command: programOf(filled(command, values)),
    // A setting with several values, or none, gives as many arguments.
    args: args.flatMap((text) => values.get(/^\$\{(.+)\}$/.exec(text)?.[1] ?? '') ?? filled(text, values)),
    env: Object.fromEntries(env.filter(([, value]) => value !== '')),
    cwd: '/app',
  };
}

function programOf(command: string): string {
  // Debian has no `python`.
  if (command === 'python') return 'python3';
  return command.includes('/') ? posix.resolve('/app', command) : command;
}

function filled(text: string, values: Values): string {
  return text.replace(/\$\{([^{}]+)\}/g, (whole, key) => values.get(key)?.join(',') ?? whole);
}

function valuesOf(key: string, setting: z.infer<typeof settingSchema>): string[] {
  const defaults = [setting.default ?? []].flat().map((value) => filled(String(value), PLACES));
  return defaults.some(Boolean) || !setting.required ? defaults : [dummyOf(key, setting)];
}

function dummyOf(key: string, { type, min = 1 }: z.infer<typeof settingSchema>): string {
  if (type === 'directory') return PROJECT;
  if (type === 'file') return '/dev/null';
  if (type === 'number') return String(min);
  if (type === 'boolean') return 'false';
  return /url|uri|endpoint/i.test(key) ? 'https://example.com' : 'placeholder';
}
