import { parseArgs } from 'node:util';
import { type Launch, referenceTo } from './launch.js';

const ASSAY = /(?:^|[/\\])(?:assay(?:\.js|\.cmd)?|mcp-assay(?:@[^/\\]+)?)$/;
const CARRIED = {
  upstream: { type: 'string' },
  header: { type: 'string', short: 'H', multiple: true },
  env: { type: 'string', multiple: true },
} as const;

/**
 * The server that an `assay proxy` command guards; any other launch as it is. The proxy always shows the locked
 * tools, so reading through it would never show a change.
 */
export function behindProxy(launch: Launch): Launch {
  if (launch.kind !== 'stdio') return launch;
  const words = [launch.command, ...launch.args];
  const at = words.findIndex((word, index) => word === 'proxy' && ASSAY.test(words[index - 1] ?? ''));
  if (at < 0) return launch;
  const end = words.includes('--', at) ? words.indexOf('--', at) : words.length;
  const { values } = parseArgs({ args: words.slice(at + 1, end), options: CARRIED, strict: false });
  const pairsOf = (entries: unknown, separator: RegExp) =>
    [entries ?? []].flat().map((entry) => String(entry).split(separator, 2));
  if (typeof values.upstream === 'string') {
    const headers = pairsOf(values.header, /:\s*(.*)/s).map(([name = '', value = '']) => [
      name.toLowerCase(),
      value,
    ]);
    return { kind: 'http', url: values.upstream, headers: Object.fromEntries(headers) };
  }
  const [command, ...args] = words.slice(end + 1);
  const given = pairsOf(values.env, /=(.*)/s).map(([name = '', value]) => [
    name,
    value ?? launch.env[name] ?? referenceTo(name),
  ]);
  return command === undefined
    ? launch
    : { ...launch, command, args, env: { ...launch.env, ...Object.fromEntries(given) } };
}
