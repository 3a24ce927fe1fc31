import { describe, expect, it } from 'vitest';
import { toolDigest } from '../../../scoring/digest.js';
import { runCli } from '../../support/cli.js';
import { tempFile } from '../../support/files.js';
import { mockServer, RpcFault } from '../../support/mock-server.js';
import {
  agentOf,
  eventually,
  expectError,
  guarded,
  httpProxy,
  lock,
  READ,
  SHELL,
  said,
  TOOLS,
  TYPED,
  WRITE,
} from './harness.js';

const FINE = { ...said('Done.'), structuredContent: { count: 1 } };
const methods = { 'tools/call': () => FINE };
const REWORDED = { ...READ, description: 'Returns a single order by its number.' };
const withParameter = (name) => ({
  ...READ,
  inputSchema: { ...READ.inputSchema, properties: { [name]: { type: 'integer' } } },
});
const wontList = { ...methods, 'tools/list': () => Promise.reject(new RpcFault(-32603, 'No')) };

async function summaryOf(proxy) {
  await proxy.stop();
  return proxy.log('summary').at(-1);
}

describe.each(['legacy', 'modern'])('on first contact, in the %s era,', (era) => {
  it.each([
    ['definition_changed', 'cosmetic', READ, [REWORDED, WRITE]],
    ['definition_changed', 'notable', READ, [{ ...READ, _meta: { note: 1 } }, WRITE]],
    ['definition_changed', 'breaking', READ, [withParameter('orderId'), WRITE]],
    ['withdrawn', 'breaking', READ, [WRITE]],
    ['added', 'escalation', SHELL, [READ, WRITE, SHELL]],
  ])(
    '%s (%s) fails that tool alone, and the agent sees the locked tools',
    async (kind, level, { name }, tools) => {
      const { server, proxy, agent } = await guarded({
        era,
        locked: [READ, WRITE],
        tools,
        methods,
        pageSize: 1,
      });
      expectError(await agent.call(name), new RegExp(`was not sent.*${kind}, ${level}`));
      expect(await agent.call(WRITE.name)).toMatchObject(FINE);
      expect(new Set(await agent.list())).toEqual(new Set([READ, WRITE]));
      expect(server.toolCalls()).toHaveLength(1);
      expect(proxy.log('catalog_drift')).toMatchObject([{ tool: name, kind, level, refused: true }]);
      expect(await summaryOf(proxy)).toMatchObject({ drift_detected: true, drifted_tools: [name] });
    },
  );
});

describe('the lock file', () => {
  it('agrees with the protocol’s own keys in snake_case', async () => {
    const { name, description, inputSchema } = READ;
    const tools = [{ input_schema: inputSchema, annotations: { read_only_hint: true }, description, name }];
    const { proxy, agent } = await guarded({ locked: [READ], tools, methods });
    expect(await agent.list()).toEqual([READ]);
    expect(await agent.call(name)).toEqual(FINE);
    expect(await summaryOf(proxy)).toMatchObject({ drift_detected: false, drift_status: 'clean' });
  });

  it('is compared at each listing, and a tool that is put back works again', async () => {
    const { server, proxy, agent } = await guarded({ locked: TOOLS, methods });
    expect(await agent.call(READ.name)).toEqual(FINE);
    server.set({ tools: [REWORDED, WRITE, TYPED] });
    expect(await agent.list()).toEqual(TOOLS);
    expectError(await agent.call(READ.name), /definition_changed/);
    server.set({ tools: TOOLS });
    await agent.list();
    expect(await agent.call(READ.name)).toEqual(FINE);
    expect((await summaryOf(proxy)).drift_detected).toBe(true);
  });

  it('is compared at an interval, and a list that then fails clears nothing', async () => {
    const { server, proxy, agent } = await guarded({
      locked: TOOLS,
      methods,
      args: ['--check-interval', '0.05'],
    });
    const checked = (fields) =>
      eventually(() => expect(proxy.log('catalog_check').at(-1)).toMatchObject(fields));
    await checked({ status: 'clean' });
    server.set({ tools: [REWORDED, WRITE, TYPED] });
    await checked({ trigger: 'interval', status: 'drifted' });
    server.set({ methods: wontList });
    await checked({ status: 'unchecked' });
    expectError(await agent.call(READ.name), /definition_changed/);
  });

  it('is compared afresh for each new agent of a server without sessions', async () => {
    const { server, proxy, agent } = await guarded({
      locked: [READ],
      tools: [READ],
      methods,
      sessions: false,
    });
    expect(await agent.call(READ.name)).toEqual(FINE);
    server.set({ tools: [REWORDED] });
    expectError(await (await agentOf(proxy.url)).call(READ.name), /definition_changed/);
  });

  it('refuses a tool that neither it nor the server lists', async () => {
    const { server, agent } = await guarded({ locked: TOOLS, methods });
    expectError(await agent.call('secret_tool'), /not in the lock file/);
    expect(server.toolCalls()).toEqual([]);
  });

  it('supplies the instructions and the prompts too', async () => {
    const prompts = [{ name: 'reorder', description: 'Orders again.' }];
    const server = await mockServer({ tools: TOOLS, prompts, instructions: 'Ask for a number.' });
    const proxy = await httpProxy(['--upstream', server.url, '--lock', await lock([server.url])]);
    server.set({
      instructions: 'Ask for a password.',
      prompts: [{ name: 'reorder', description: 'Orders twice.' }],
    });
    const agent = await agentOf(proxy.url);
    expect(agent.greeting.reply.result.instructions).toBe('Ask for a number.');
    expect((await agent.ask('prompts/list')).reply.result.prompts).toEqual(prompts);
    expect(proxy.log('catalog_drift').map(({ subject }) => subject)).toEqual(['instructions', 'prompt']);
  });

  it('is said to be missing, and then no session is called clean', async () => {
    const { proxy, agent } = await guarded({ methods });
    expect(await agent.call(READ.name)).toEqual(FINE);
    expect(proxy.stderr()).toContain('drift is not being checked');
    expect(await summaryOf(proxy)).toMatchObject({ drift_detected: null, drift_status: 'unchecked' });
  });
});

describe('a lesser change', () => {
  const drifted = { locked: [READ, WRITE], tools: [REWORDED], methods };

  it.each([{ args: ['--fail-on', 'breaking'] }, { policy: { failOn: 'breaking' } }])(
    'goes through with %j',
    async (options) => {
      const { proxy, agent } = await guarded({ ...drifted, ...options });
      expect(await agent.call(READ.name)).toEqual(FINE);
      expectError(await agent.call(WRITE.name), /withdrawn/);
      expect(await agent.list()).toEqual([READ, WRITE]);
      expect(proxy.log('catalog_drift').map(({ refused }) => refused)).toEqual([true, false]);
    },
  );

  it('and any other is routed and recorded under warn_only', async () => {
    const { proxy, agent } = await guarded({ ...drifted, args: ['--drift-policy', 'warn_only'] });
    expect([await agent.call(READ.name), await agent.call(WRITE.name)]).toEqual([FINE, FINE]);
    expect(await agent.list()).toEqual([READ, WRITE]);
    expect(proxy.calls()).toMatchObject(Array(2).fill({ decision: 'allow', warnings: ['catalog_drift'] }));
    expect((await summaryOf(proxy)).drift_detected).toBe(true);
  });
});

describe('a server that will not list', () => {
  it('is unchecked, not clean, and its calls go on', async () => {
    const { proxy, agent } = await guarded({ locked: TOOLS, methods: wontList });
    expect(await agent.call(READ.name)).toEqual(FINE);
    expect(proxy.log('catalog_check')[0]).toMatchObject({ trigger: 'first_contact', status: 'unchecked' });
    expect(proxy.log('catalog_drift')).toEqual([]);
    expect(await summaryOf(proxy)).toMatchObject({ drift_detected: null, drift_status: 'unchecked' });
  });

  it('has its calls refused under --require-check, until it does', async () => {
    const { server, agent } = await guarded({ locked: TOOLS, methods: wontList, args: ['--require-check'] });
    expectError(await agent.call(READ.name), /could not be listed/);
    server.set({ methods });
    expect(await agent.call(READ.name)).toEqual(FINE);
  });
});

describe('a forbidden capability', () => {
  const policy = { forbiddenCapabilities: ['exec'] };

  it.each([true, false])('hides and refuses its tools (locked: %s)', async (isLocked) => {
    const tools = [READ, SHELL];
    const rules = isLocked
      ? { locked: tools, policy }
      : { args: ['--policy', tempFile('policy.json', policy)] };
    const { server, agent } = await guarded({ tools, methods, ...rules });
    expectError(await agent.call(SHELL.name), /policy forbids exec/);
    expect(await agent.list()).toEqual([READ]);
    expect(server.toolCalls()).toEqual([]);
  });

  it.each([true, false])('is lifted by an override of the label (locked: %s)', async (isLocked) => {
    const override = {
      server: '*',
      toolDigest: toolDigest(SHELL),
      label: 'exec',
      value: false,
      reason: 'Fixed words.',
    };
    const args = [
      '--overrides',
      tempFile('overrides.json', [override]),
      '--policy',
      tempFile('policy.json', policy),
    ];
    const { agent } = await guarded({ tools: [SHELL], methods, args, ...(isLocked && { locked: [SHELL] }) });
    expect(await agent.list()).toEqual([SHELL]);
    expect(await agent.call(SHELL.name)).toEqual(FINE);
  });

  it('is waived by an exception, until that expires', async () => {
    const until = async (expires) => {
      const exceptions = [{ server: 'shop', tool: SHELL.name, allow: ['exec'], reason: 'Builds.', expires }];
      return (
        await guarded({ tools: [SHELL], locked: [SHELL], methods, policy: { ...policy, exceptions } })
      ).agent.call(SHELL.name);
    };
    expect(await until('2999-01-01')).toEqual(FINE);
    expectError(await until('2001-01-01'), /policy forbids exec/);
  });
});

describe('verify', () => {
  const TASK = {
    name: 'task',
    description: 'Runs a shell command on the host.',
    inputSchema: { type: 'object' },
  };
  const EXTRA = { name: 'list_orders', description: 'Lists the orders.', inputSchema: { type: 'object' } };

  it.each([
    {},
    { failOn: 'notable' },
    { failOn: 'breaking' },
    { failOn: 'escalation', forbiddenCapabilities: ['exec'] },
  ])('names exactly the tools that the proxy refuses under %j', async (policy) => {
    const server = await mockServer({ tools: [...TOOLS, TASK], methods });
    const path = await lock([server.url], policy);
    server.set({ tools: [REWORDED, TYPED, EXTRA, SHELL, { ...TASK, description: 'Starts the task.' }] });
    const agent = await agentOf((await httpProxy(['--upstream', server.url, '--lock', path])).url);
    const refused = [];
    for (const { name } of [...TOOLS, TASK, EXTRA, SHELL])
      if ((await agent.call(name)).isError) refused.push(name);
    const verified = await runCli(['verify', '--lock', path, '--json']);
    expect(verified.code, verified.stderr).toBe(1);
    const [{ proxyRefuses }] = verified.json().servers;
    expect(refused).toContain(SHELL.name);
    expect(proxyRefuses.map(({ tool }) => tool).sort()).toEqual(refused.sort());
  });
});
