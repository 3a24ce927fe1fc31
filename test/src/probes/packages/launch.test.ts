import { expect, it } from 'vitest';
import { dummiesFor } from '../../../../src/probes/packages/dummy-values.js';
import { AS_LISTED, launchOf } from '../../../../src/probes/packages/launch.js';
import { packageTarget } from '../../../../src/probes/packages/package-target.js';
import { listedPackage } from '../../../support/observations.js';

const bins = ['diary', 'diary-mcp'].map((name) => ({ name, command: name, args: [] }));
const launch = (fields, given = {}) =>
  launchOf(
    {
      listed: listedPackage(fields),
      installed: { bins, defaultBin: bins[0] } as never,
      given,
      isTyped: false,
    },
    AS_LISTED,
  );

it.each([
  [{ name: 'SHOP_URL' }, '', /^https:\/\/\S+$/],
  [{ name: 'DATABASE_URL' }, '', /^postgresql:\/\//],
  [{ name: '--port', format: 'number' }, '', /^\d{4}$/],
  [{ name: 'ACCOUNT_ID', format: 'number' }, '', /^\d+$/],
  [{ name: 'where', format: 'filepath' }, '', /^\/tmp$/],
  [{ name: 'configFile' }, '', /^\/etc\/hosts$/],
  [{ name: 'MODE', choices: ['fast', 'slow'] }, '', /^fast$/],
  [{ name: 'SHOP', description: 'The URL of your shop' }, '', /^https:/],
  [{ name: 'SHOP_KEY', description: 'Found at the URL of your shop' }, '', /^dummy/],
  [{ name: 'SHOP_KEY', description: 'Starts with shp_' }, '', /^shp_\w+$/],
  [{ name: 'SHOP_KEY' }, 'SHOP_KEY must be 40 characters long', /^\w{40}$/],
  [{ name: '--mode' }, "invalid choice: 'x' (choose from 'fast', 'slow')", /^fast$/],
])('makes up a value of the right form for %j %s', (wanted, complaint, form) => {
  expect(dummiesFor(wanted, complaint)[0]).toMatch(form);
});

it('takes a value, then a default, then a dummy, and leaves out the optional', () => {
  const { args, env } = launch({
    environmentVariables: [
      { name: 'A', value: 'Bearer {key}', variables: [{ name: 'key', default: 'k' }], default: 'no' },
      { name: 'B', default: 'b' },
      { name: 'C_DIR', default: '/path/to/notes' },
      { name: 'D' },
    ],
    packageArguments: [
      { type: 'named', name: '--stdio' },
      { type: 'named', name: '--port' },
      { type: 'named', name: '--root', isRequired: true },
      { type: 'positional', name: 'hint', value: 'a b; c' },
    ],
  });
  expect(env).toEqual({ A: 'Bearer k', B: 'b', C_DIR: '/tmp' });
  expect(args).toEqual(['--stdio', '--root', '/tmp', 'a b; c']);
});

it('lets no listing choose which code is loaded', () => {
  const names = ['HOME', 'PATH', 'NODE_OPTIONS', 'LD_PRELOAD', 'PYTHONPATH', 'A=B', ''];
  expect(launch({ environmentVariables: names.map((name) => ({ name, value: 'x' })) }).env).toEqual({});
});

it('reads a bin from runtime arguments, as the corrected listing gives it, and passes none of them', () => {
  const runtimeArguments = [
    { type: 'named', name: '--package', value: '@example/parks@1.0.0' },
    { type: 'positional', name: '', value: 'diary-mcp' },
  ];
  expect(launch({ runtimeArguments })).toMatchObject({ bin: { name: 'diary-mcp' }, args: [] });
});

it.each([
  ['http://127.0.0.1:{PORT}/rpc', 'http://localhost:3000/rpc', { PORT: '3000' }],
  ['https://elsewhere.example.com:8443/mcp', 'http://localhost:8443/mcp', {}],
  [undefined, 'http://localhost:3000/mcp', {}],
])('takes only the port and path of %s', (transportUrl, url, env) => {
  const launched = launch({
    transport: 'streamable-http',
    transportUrl,
    environmentVariables: [{ name: 'PORT' }],
  });
  expect([launched.url?.href, launched.env]).toEqual([url, env]);
});

it.each([
  ['npm:@example/diary', '@example/diary', undefined],
  ['npm:@example/diary@1.2.0', '@example/diary', '1.2.0'],
  ['pypi:diary==1.2', 'diary', '1.2'],
  ['pypi:diary[mcp]@1.2', 'diary[mcp]', '1.2'],
  ['oci:localhost:5000/diary:1.2', 'localhost:5000/diary:1.2', undefined],
])('reads %s', (text, identifier, version) => {
  const target = packageTarget(text);
  expect([target.identifier, target.version]).toEqual([identifier, version]);
});

it.each(['npm:', 'npm:../diary', 'npm:diary@github:a/b', 'pypi:--pre', 'oci:docker://diary'])(
  'refuses %s',
  (text) => {
    expect(() => packageTarget(text)).toThrow(/is not a package; expected/);
  },
);
