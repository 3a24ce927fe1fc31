// The tools, resources and prompts that the suite's server scenarios ask for by name.
import { setTimeout as sleep } from 'node:timers/promises';
import { CreateMessageResultSchema, ElicitResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { inputRequired } from '@modelcontextprotocol/server';
import { z } from 'zod';

// The suite does not decode media.
const BYTES = Buffer.from('media').toString('base64');
const IMAGE = { type: 'image', data: BYTES, mimeType: 'image/png' };
const text = (words) => ({ type: 'text', text: words });
const embedded = (uri) => ({
  type: 'resource',
  resource: { uri, mimeType: 'text/plain', text: 'Embedded.' },
});
const said = (value) => ({ content: [text(JSON.stringify(value))] });
const form = (name) => ({
  message: `Give your ${name}.`,
  requestedSchema: { type: 'object', properties: { [name]: { type: 'string' } }, required: [name] },
});
const question = (words) => ({ messages: [{ role: 'user', content: text(words) }], maxTokens: 100 });

const RESULTS = {
  test_simple_text: { content: [text('Plain text.')] },
  test_image_content: { content: [IMAGE] },
  test_audio_content: { content: [{ type: 'audio', data: BYTES, mimeType: 'audio/wav' }] },
  test_embedded_resource: { content: [embedded('test://embedded-resource')] },
  test_multiple_content_types: { content: [text('Three kinds.'), IMAGE, embedded('test://mixed')] },
  test_error_handling: { content: [text('It failed on purpose.')], isError: true },
};
const PROMPTS = { test_simple_prompt: text('A prompt.'), test_prompt_with_image: IMAGE };
const RESOURCES = {
  'test://static-text': { mimeType: 'text/plain', text: 'A resource.' },
  'test://static-binary': { mimeType: 'image/png', blob: BYTES },
};

function addTool(server, name, handler, inputSchema) {
  server.registerTool(name, { description: 'For the conformance suite.', inputSchema }, handler);
}

function addFixedAnswers(server) {
  for (const [name, result] of Object.entries(RESULTS)) addTool(server, name, () => result);
  for (const [name, content] of Object.entries(PROMPTS))
    server.registerPrompt(name, { description: name }, () => ({ messages: [{ role: 'user', content }] }));
  for (const [uri, body] of Object.entries(RESOURCES))
    server.registerResource(uri, uri, { description: uri }, () => ({ contents: [{ uri, ...body }] }));
}

async function notifyThrice(notify, method, paramsAt) {
  for (const step of [0, 50, 100]) {
    await notify({ method, params: paramsAt(step) });
    await sleep(20);
  }
  return said('done');
}

function reportProgress(notify, { progressToken } = {}) {
  return notifyThrice(notify, 'notifications/progress', (progress) => ({
    progressToken,
    progress,
    total: 100,
  }));
}

export function addLegacyFixtures(server) {
  addFixedAnswers(server);
  server.server.registerCapabilities({ logging: {} });
  addTool(server, 'test_tool_with_progress', (call) => reportProgress(call.sendNotification, call._meta));
  addTool(server, 'test_tool_with_logging', (call) =>
    notifyThrice(call.sendNotification, 'notifications/message', (data) => ({ level: 'info', data })),
  );
  const ask = (method, params, schema) => async (call) =>
    said(await call.sendRequest({ method, params }, schema));
  addTool(
    server,
    'test_sampling',
    ask('sampling/createMessage', question('Hello?'), CreateMessageResultSchema),
  );
  addTool(server, 'test_elicitation', ask('elicitation/create', form('username'), ElicitResultSchema));
}

export function addModernFixtures(server) {
  addFixedAnswers(server);
  addTool(server, 'test_tool_with_progress', ({ mcpReq }) => reportProgress(mcpReq.notify, mcpReq._meta));
  const region = z.string().meta({ 'x-mcp-header': 'Region' });
  addTool(server, 'test_custom_header', said, z.object({ region }));
  const asking = {
    elicitation: { user_name: inputRequired.elicit(form('name')) },
    sampling: { capital_question: inputRequired.createMessage(question('What is the capital of France?')) },
    list_roots: { client_roots: inputRequired.listRoots() },
  };
  for (const [kind, inputRequests] of Object.entries(asking)) {
    addTool(server, `test_input_required_result_${kind}`, ({ mcpReq: { inputResponses = {} } }) =>
      Object.keys(inputRequests).every((key) => key in inputResponses)
        ? said(inputResponses)
        : inputRequired({ inputRequests }),
    );
  }
}
