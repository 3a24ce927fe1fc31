import { canonicalJson } from '../../../scoring/digest.js';
import { describeLaunch, type Launch } from './launch.js';

/** How two redacted launches differ, in a sentence each; empty when they do not. */
export function launchChanges(before: Launch | null, after: Launch | null): string[] {
  if (canonicalJson(before) === canonicalJson(after)) return [];
  const [earlier, later] = [partsOf(before), partsOf(after)];
  return [...new Set([...earlier.keys(), ...later.keys()])].flatMap((part) => {
    const [was, is] = [earlier.get(part), later.get(part)];
    if (was === is) return [];
    if (was === undefined) return `The ${part} was added: ${is}`;
    return is === undefined ? `The ${part} was removed.` : `The ${part} changed from ${was} to ${is}`;
  });
}

function partsOf(launch: Launch | null): Map<string, string | undefined> {
  if (launch === null) return new Map();
  const named = (noun: string, values: Readonly<Record<string, string>>) =>
    Object.entries(values).map(([name, value]) => [`${noun} ${name}`, value] as const);
  if (launch.kind === 'stdio') {
    return new Map([
      ['command', describeLaunch(launch)],
      ['working folder', launch.cwd],
      ['file of variables', launch.envFile],
      ...named('variable', launch.env),
    ]);
  }
  return new Map([
    ['URL', launch.url],
    ['transport', launch.transport],
    ['command that makes headers', launch.headersHelper],

    ...named('header', launch.headers),
  ]);
}
