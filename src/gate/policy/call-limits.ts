import { posix, win32 } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { isObject } from '../../../json/values.js';
import { describeProblems, validateValue } from '../../mcp/tool-call/index.js';
import { type Breach, unlessExcepted } from './forbidden-by.js';
import type { Policy } from './policy.js';
import { restrictsTool } from './tool-rules.js';

/** How a call's arguments break `arguments` and `paths`. Every entry that names the tool applies. */
export function callBreaches(
  policy: Policy,
  server: string,
  tool: string,
  args: unknown,
  now: Date | number,
): Breach[] {
  const limitsIn = <Limit>(limits: Readonly<Record<string, Limit>> = {}) =>
    Object.entries(limits).flatMap(([pattern, limit]) =>
      restrictsTool(pattern, server, tool) ? [limit] : [],
    );
  const breaches = [
    ...limitsIn(policy.arguments).flatMap((schema) => schemaBreaches(schema, args)),
    ...limitsIn(policy.paths).flatMap((folders) => pathBreaches(folders, args)),
  ];
  return unlessExcepted(breaches, policy, server, tool, now);
}

function schemaBreaches(schema: unknown, args: unknown): Breach[] {
  const validation = validateValue(schema, args);
  if (validation.status === 'valid') return [];
  const words =
    validation.status === 'invalid'
      ? describeProblems(validation.problems, 'the arguments')
      : `the limit could not be evaluated, as ${validation.reason}`;
  return [{ key: 'arguments', words }];
}

function pathBreaches(limits: Readonly<Record<string, readonly string[]>>, args: unknown): Breach[] {
  const given = isObject(args) ? args : {};
  return Object.entries(limits).flatMap(([name, folders]): Breach[] => {
    // Some servers read keys without regard to case, so `Path` may stand in for `path`.
    const spellings = Object.keys(given).filter((key) => key.toUpperCase() === name.toUpperCase());
    const isAllowed = (path: unknown) =>
      typeof path === 'string' && folders.some((folder) => isUnder(folder, path));
    return spellings.includes(name) && spellings.every((key) => isAllowed(given[key]))
      ? []
      : [{ key: 'paths', words: `"${name}" must be one absolute path under ${folders.join(' or ')}` }];
  });
}

/** The path must stay inside however the server reads it: as it is, trimmed, percent-decoded or with `\` as `/`. */
function isUnder(folder: string, path: string): boolean {
  const { isAbsolute, relative, sep } = folder.startsWith('/') ? posix : win32;
  const readings = [path, path.trim(), percentDecode(path)].flatMap((each) => [
    each,
    each.replaceAll('\\', '/'),
  ]);
  return readings.every((reading) => {
    if (!isAbsolute(reading) || reading.includes('\0')) return false;
    const inside = relative(folder, reading);
    return inside.split(sep)[0] !== '..' && !isAbsolute(inside);
  });
}
