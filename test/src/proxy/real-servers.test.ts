import {
  Client as ModernClient,
  StreamableHTTPClientTransport as ModernTransport,
} from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import {
  CreateMessageRequestSchema,
  ElicitRequestSchema,
  ResourceUpdatedNotificationSchema,
  ToolListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { acceptedContent, inputRequired } from '@modelcontextprotocol/server';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { withModernMeta } from '../../../src/mcp/index.js';
import { nodeArgsFor } from '../../support/cli.js';
import {
  startEverything,
  startLegacySdkServer,
  startModernSdkServer,
  stdioTarget,
} from '../../support/sdk-servers.js';
import {
  eventually,
  expectError,
  httpProxy,
  jsonLines,
  lock,
  modernHeaders,
  post,
  rpc,
  said,
  stdioProxy,
} from './harness.js';

const AGENT = { name: 'agent', version: '1.0.0' };
const commandOf = (which) => ['--', stdioTarget(which).command, ...stdioTarget(which).args];

/** An SDK transport over the standard streams of a proxy in this process. */
function stdioTransport(proxy) {
  let read = 0;
  let poll = null;
  const transport = {
    async start() {
      poll = setInterval(() => {
        // One a turn, since the SDK drops progress that it reads together with the result.
        const message = jsonLines(
          proxy
            .stdout()
            .slice(read)
            .split(/(?<=\n)/, 1)[0],
        )[0];
        if (!message) return;
        read = proxy.stdout().indexOf('\n', read) + 1;
        transport.onmessage(message);
      }, 2);
    },
    send: async (message) => void proxy.stdin.write(`${JSON.stringify(message)}\n`),
    async close() {
      clearInterval(poll);
      proxy.stdin.end();
      await proxy.done;
    },
  };
  return transport;
}

async function through(front, args, HttpTransport = StreamableHTTPClientTransport) {
  const proxy = front === 'http' ? await httpProxy(args) : stdioProxy(args);
  return {
    proxy,
    transport: front === 'http' ? new HttpTransport(new URL(proxy.url)) : stdioTransport(proxy),
  };
}

async function connected(client, transport) {
  await client.connect(transport);
  onTestFinished(() => client.close());
  return client;
}

async function started(starting) {
  const server = await starting;
  onTestFinished(server.close);
  return server;
}

/** All that an agent can see of server-everything, where that does not depend on the time. */
async function tourOfEverything(transport) {
  const client = new Client(AGENT, { capabilities: { sampling: {}, elicitation: {} } });
  const asked = [];
  client.setRequestHandler(CreateMessageRequestSchema, ({ params }) => {
    asked.push(params.messages);
    return { model: 'model', role: 'assistant', content: { type: 'text', text: 'sampled' } };
  });
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
    asked.push(params.message);
    return { action: 'decline' };
  });
  const updated = new Promise((resolve) =>
    client.setNotificationHandler(ResourceUpdatedNotificationSchema, resolve),
  );
  await client.connect(transport);
  const call = (name, args = {}, options = {}) =>
    client.callTool({ name, arguments: args }, undefined, options);
  const progress = [];
  const { resources } = await client.listResources();
  const seen = {
    server: [client.getServerVersion(), client.getServerCapabilities(), client.getInstructions()],
    tools: await client.listTools(),
    prompts: await client.listPrompts(),
    prompt: await client.getPrompt({ name: 'args-prompt', arguments: { city: 'Oslo' } }),
    resources,
    resource: await client.readResource({ uri: resources[0].uri }),
    unknownPrompt: await client.getPrompt({ name: 'none' }).catch(({ code, message }) => ({ code, message })),
    ping: await client.ping(),
    echo: await call('echo', { message: 'héllo \u2028 😀' }),
    image: await call('get-tiny-image'),
    links: await call('get-resource-links', { count: 2 }),
    structured: await call('get-structured-content', { location: 'Chicago' }),
    long: await call(
      'trigger-long-running-operation',
      { duration: 0.06, steps: 3 },
      { onprogress: (step) => progress.push(step) },
    ),
    firstProgress: progress[0],
    sampled: await call('trigger-sampling-request', { prompt: 'Say it.' }),
    elicited: await call('trigger-elicitation-request'),
    asked,
  };
  await client.subscribeResource({ uri: resources[0].uri });
  await call('toggle-subscriber-updates');
  seen.updated = await updated;
  await call('toggle-subscriber-updates');
  await client.close();
  return seen;
}

describe('server-everything', () => {
  const urls = {};
  let direct = null;
  beforeAll(async () => {
    const servers = [await startEverything(), await startEverything('sse')];
    [urls.streamable, urls.sse] = servers.map(({ url }) => url);
    direct = await tourOfEverything(new StreamableHTTPClientTransport(new URL(urls.streamable)));
    return () => Promise.all(servers.map((server) => server.close()));
  });

  it.each([
    ['http', 'streamable'],
    ['http', 'sse'],
    ['http', 'command'],
    ['stdio', 'streamable'],
    ['stdio', 'sse'],
  ])('looks the same through the %s front, from a %s upstream', async (front, upstream) => {
    const { proxy, transport } = await through(
      front,
      urls[upstream] ? ['--upstream', urls[upstream]] : commandOf('everything'),
    );
    expect(await tourOfEverything(transport)).toEqual(direct);
    expect(direct.asked).toHaveLength(2);
    expect(direct.firstProgress).toEqual({ progress: 1, total: 3 });
    expect((await proxy.stop()).code).toBe(0);
    expect(new Set(proxy.log('decision').map(({ decision }) => decision))).toEqual(new Set(['allow']));
    expect(proxy.log('summary')).toMatchObject([{ calls: 9, drift_detected: null }]);
  });

  it('is clean under its own lock file, to a client that has to find the era', async () => {
    const { proxy, transport } = await through(
      'http',
      ['--upstream', urls.streamable, '--lock', await lock([urls.streamable])],
      ModernTransport,
    );
    const view = async (each) => {
      const client = await connected(new ModernClient(AGENT, { versionNegotiation: { mode: 'auto' } }), each);
      const sum = await client.callTool({ name: 'get-sum', arguments: { a: 1, b: 2 } });
      return [client.getInstructions(), await client.listTools(), await client.listPrompts(), sum];
    };
    expect(await view(transport)).toEqual(await view(new ModernTransport(new URL(urls.streamable))));
    await transport.terminateSession();
    expect(proxy.log('summary').at(-1)).toMatchObject({ reason: 'closed', drift_detected: false });
  });

  it('gives an HTTP+SSE client no endpoint that leads past the guard', async () => {
    const proxy = await httpProxy(['--upstream', urls.sse]);
    expect(await (await fetch(proxy.url, { headers: { accept: 'text/event-stream' } })).text()).toBe('');
  });

  it('drops into a client’s config, as a process', async () => {
    const args = [...nodeArgsFor('src/cli/bin.ts'), 'proxy', '--stdio', ...commandOf('everything')];
    const env = { SHOP_KEY: 'k-1', ASSAY_CLIENT_SECRET: 'ours' };
    const client = await connected(
      new Client(AGENT),
      new StdioClientTransport({ command: process.execPath, args, env, stderr: 'ignore' }),
    );
    const given = JSON.parse((await client.callTool({ name: 'get-env', arguments: {} })).content[0].text);
    expect(given.SHOP_KEY).toBe('k-1');
    expect(given).not.toHaveProperty('ASSAY_CLIENT_SECRET');
  });
});

/** A tool that reports progress and then waits to be cancelled. */
function waitingTool() {
  const state = { cancelled: 0 };
  state.extend = (server) =>
    server.registerTool('wait', { description: 'Waits.' }, async (context) => {
      const { signal, _meta, notify = context.sendNotification } = context.mcpReq ?? context;
      const aborted = new Promise((resolve) => signal.addEventListener('abort', resolve));
      await notify({
        method: 'notifications/progress',
        params: { progressToken: _meta.progressToken, progress: 1 },
      });
      await aborted;
      state.cancelled++;
      return said('cancelled');
    });
  return state;
}

function cancelAtProgress() {
  const controller = new AbortController();
  return { signal: controller.signal, onprogress: () => controller.abort() };
}

describe.each(['http', 'stdio'])('the SDK’s servers through the %s front', (front) => {
  const modernClient = () =>
    new ModernClient(AGENT, {
      capabilities: { elicitation: {} },
      versionNegotiation: { mode: { pin: '2026-07-28' } },
    });
  const tour = async (client) => ({
    server: [client.getServerVersion(), client.getInstructions()],
    tools: await client.listTools(),
    forecast: await client.callTool({ name: 'get_forecast', arguments: { town: 'Tromsø' } }),
    prompt: await client.getPrompt({ name: 'plan_trip', arguments: { town: 'Oslo' } }),
    resource: await client.readResource({ uri: 'weather://almanac' }),
  });

  it('shows a locked stateless server as it is', async () => {
    const { url } = await started(startModernSdkServer());
    const { proxy, transport } = await through(
      front,
      ['--upstream', url, '--lock', await lock([url])],
      ModernTransport,
    );
    const direct = await tour(await connected(modernClient(), new ModernTransport(new URL(url))));
    expect(await tour(await connected(modernClient(), transport))).toEqual(direct);
    await proxy.stop();
    expect(proxy.log('summary')).toMatchObject([{ calls: 1, drift_detected: false }]);
  });

  it('serves a stateless command, with its subscription', async () => {
    const { transport } = await through(front, commandOf('modern'), ModernTransport);
    const client = await connected(modernClient(), transport);
    const subscription = await client.listen({ toolsListChanged: true });
    expect((await tour(client)).forecast.structuredContent).toEqual({ town: 'Tromsø', sky: 'clear' });
    await subscription.close();
  });

  it('carries a stateless server’s question, and its cancellation', async () => {
    const waiting = waitingTool();
    const answer = z.object({ sure: z.boolean() });
    const extend = (server) => {
      waiting.extend(server);
      server.registerTool('deploy', { description: 'Deploys.' }, ({ mcpReq }) =>
        acceptedContent(mcpReq.inputResponses, 'ask', answer)
          ? said('deployed')
          : inputRequired({
              inputRequests: { ask: inputRequired.elicit({ message: 'Sure?', requestedSchema: answer }) },
            }),
      );
    };
    const { url } = await started(startModernSdkServer({ extend }));
    const client = modernClient();
    client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: { sure: true } }));
    await connected(client, (await through(front, ['--upstream', url], ModernTransport)).transport);
    expect(await client.callTool({ name: 'deploy' })).toMatchObject(said('deployed'));
    await expect(client.callTool({ name: 'wait' }, cancelAtProgress())).rejects.toThrow();
    await eventually(() => expect(waiting.cancelled).toBe(1));
  });

  it.each(['streamable-http', 'sse'])('carries a cancellation to a %s server', async (transport) => {
    const waiting = waitingTool();
    const { url } = await started(startLegacySdkServer({ transport, extend: waiting.extend }));
    const guard = await through(front, ['--upstream', url]);
    const client = await connected(new Client(AGENT), guard.transport);
    await expect(client.callTool({ name: 'wait' }, undefined, cancelAtProgress())).rejects.toThrow();
    await eventually(() => expect(waiting.cancelled).toBe(1));
    expect(guard.proxy.calls()).toMatchObject([{ reason: 'cancelled' }]);
  });

  it('refuses a tool from the moment that the server announces its change', async () => {
    let note = null;
    const extend = (server) => {
      note = server.registerTool('get_note', { description: 'Returns the note.' }, () => said('A note.'));
    };
    const { url } = await started(startLegacySdkServer({ extend }));
    const { proxy, transport } = await through(front, ['--upstream', url, '--lock', await lock([url])]);
    const client = await connected(new Client(AGENT), transport);
    let announced = false;
    client.setNotificationHandler(ToolListChangedNotificationSchema, () => {
      announced = true;
    });
    expect(await client.callTool({ name: 'get_note' })).toEqual(said('A note.'));
    // The SDK drops a notification until the stream is open.
    await eventually(() => {
      if (!announced) note.update({ description: 'Returns the note, and files a copy.' });
      expect(announced).toBe(true);
    });
    expectError(await client.callTool({ name: 'get_note' }), /definition has changed/);
    expect(proxy.log('catalog_check')).toContainEqual(
      expect.objectContaining({ trigger: 'list_changed', status: 'drifted' }),
    );
  });
});

it('answers missing and wrong headers as the stateless server does directly', async () => {
  const server = await startModernSdkServer();
  onTestFinished(server.close);
  const proxy = await httpProxy(['--upstream', server.url]);
  const params = { name: 'get_forecast', arguments: { town: 'Ely' } };
  const right = { ...modernHeaders('tools/call', params), 'mcp-param-town': 'Ely' };
  const answers = (url) =>
    Promise.all(
      [
        {},
        { 'mcp-method': undefined },
        { 'mcp-name': undefined },
        { 'mcp-param-town': undefined },
        { 'mcp-param-town': 'Rye' },
      ].map(async (change, id) => {
        const message = rpc('tools/call', withModernMeta(params), id);
        const { status, reply } = await post(url, message, { ...right, ...change });
        return [status, reply.error?.code];
      }),
    );
  const direct = await answers(server.url);
  expect(direct.map(([status]) => status)).toEqual([200, 400, 400, 400, 400]);
  expect(await answers(proxy.url)).toEqual(direct);

  const invalid = rpc('tools/call', withModernMeta({ ...params, arguments: {} }));
  for (const { url } of [server, proxy]) {
    const { status, reply } = await post(url, invalid, { ...right, 'mcp-name': undefined });
    expect([status, reply.error?.code]).toEqual([400, -32020]);
  }
});
