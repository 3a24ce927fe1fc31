import { z } from 'zod';

const valuesSchema = z.record(z.string(), z.string());

const remoteLaunchSchema = z.strictObject({
  kind: z.literal('http'),
  url: z.string(),
  transport: z.literal('sse').optional(),
  headers: valuesSchema,
  /** A command by which Claude Code or Codex makes headers. It is locked, and never run. */
  headersHelper: z.string().optional(),
});

const localLaunchSchema = z.strictObject({
  kind: z.literal('stdio'),
  command: z.string(),
  args: z.array(z.string()),
  env: valuesSchema,
  envFile: z.string().optional(),
  cwd: z.string().optional(),
});

export const launchSchema = z.discriminatedUnion('kind', [remoteLaunchSchema, localLaunchSchema]);

export type RemoteLaunch = z.infer<typeof remoteLaunchSchema>;
export type LocalLaunch = z.infer<typeof localLaunchSchema>;
/** How a server is reached or started, as it was written: its variable references are not yet expanded. */
export type Launch = RemoteLaunch | LocalLaunch;

export function referenceTo(name: string): string {
  return `\${${name}}`;
}

/** The URL, or the command line with quotes where a word needs them. */
export function describeLaunch(launch: Launch): string {
  if (launch.kind === 'http') return launch.url;
  const quoted = (word: string) => (/^[^\s"']+$/.test(word) ? word : JSON.stringify(word));
  return [launch.command, ...launch.args].map(quoted).join(' ');
}

export function mapValues(
  values: Readonly<Record<string, string>>,
  change: (value: string, name: string) => string,
): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, change(value, name)]));
}

export function withoutLastSlash(url: string): string {
  return url.replace(/^([^?]*?)\/(?=\?|$)/, '$1');
}

/** `launch` with the URL of `locked`, if the two differ only by a slash at the end of the path. */
export function withSlashOf(locked: Launch, launch: Launch): Launch {
  const isSame =
    locked.kind === 'http' &&
    launch.kind === 'http' &&
    withoutLastSlash(locked.url) === withoutLastSlash(launch.url);
  return isSame ? { ...launch, url: locked.url } : launch;
}
