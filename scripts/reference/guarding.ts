import type { z } from 'zod';
import { CREDENTIAL_RULES } from '../../src/common/secrets/in-text.js';
import { SERVER_CHANGES } from '../../src/gate/compare-definitions.js';
import { FINDINGS } from '../../src/gate/findings.js';
import { lockedServerSchema, lockFileSchema } from '../../src/gate/lock/lock-file.js';
import { LOG_EVENTS } from '../../src/proxy/log/audit-log.js';
import { CLIENT_FILES_PAGE } from './guarding/clients.js';
import { LIMITS_PAGE } from './guarding/limits.js';
import { code, page, table } from './markdown.js';

const rowsOf = (meanings: Readonly<Record<string, string>>) =>
  Object.entries(meanings).map(([name, meaning]) => [code(name), meaning]);

const findingsOf = (wanted: string) =>
  table(
    ['Code', 'Meaning', 'Remedy'],
    Object.entries(FINDINGS)
      .filter(([, { severity }]) => severity === wanted)
      .map(([name, { title, remediation }]) => [code(name), `${title}.`, remediation]),
  );

const keysOf = (shape: Readonly<Record<string, z.ZodType>>) =>
  table(
    ['Key', 'Holds'],
    Object.entries(shape).map(([key, { description = '' }]) => [code(key), description]),
  );

export const GUARDING_PAGES: Readonly<Record<string, string>> = {
  'docs/guarding/client-files.md': CLIENT_FILES_PAGE,
  'docs/guarding/limits.md': LIMITS_PAGE,
  'docs/guarding/findings.md': page(
    'Findings about config files and locked servers',
    '## Errors',
    'An error fails `verify`, whatever `--fail-on` says.',
    findingsOf('error'),
    '## Warnings',
    'Warnings and notices do not change the exit code.',
    findingsOf('warning'),
    '## Notices',
    findingsOf('notice'),
    '## Changes to a server',
    '`verify` grades these as well as [changes to tools](../choosing/changes.md).',
    table(
      ['Change', 'Level', 'Meaning'],
      Object.entries(SERVER_CHANGES).map(([kind, { level, means }]) => [code(kind), level, means]),
    ),
    '## Credentials in results',
    'The log names each rule as `secret:RULE`. Placeholders such as `your-api-key` are left alone.',
    table(['Rule', 'Finds'], rowsOf(CREDENTIAL_RULES)),
  ),
  'docs/guarding/formats.md': page(
    'Formats',
    '## The lock file',
    'The same servers always give the same bytes. Everything is sorted, there is no timestamp, and invisible characters are escaped. Paths are relative to the lock file.',
    keysOf(lockFileSchema.shape),
    'Each server has these keys:',
    keysOf(lockedServerSchema.shape),
    "## The proxy's log",
    'Every line has `timestamp`, `event` and `server`. With `--log-identity` it also has `user` and `host`.',
    table(['Event', 'Holds'], rowsOf(LOG_EVENTS)),
  ),
};
