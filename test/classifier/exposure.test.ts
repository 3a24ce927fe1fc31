import { describe, expect, it } from 'vitest';
import { exposureOf } from '../../classifier/exposure.js';
import { classifyTool } from '../../classifier/index.js';

const tool = (name, description, ...parameters) => ({
  name,
  description,
  inputSchema: {
    type: 'object',
    properties: Object.fromEntries(parameters.map((key) => [key, { type: 'string' }])),
  },
});
const exposure = (...tools) =>
  exposureOf(
    tools,
    tools.map((each) => classifyTool(each)),
  );

const readFile = tool('read_file', 'Reads a file from the local disk.', 'path');
const listIssues = tool('list_issues', 'Lists the issues of a project.', 'project');
const sendEmail = tool('send_email', 'Sends an email to a recipient.', 'to', 'body');
const fetchUrl = tool('fetch_url', 'Fetches the page at a URL.', 'url');

describe('exposureOf', () => {
  it('names the tools behind each part', () => {
    expect(exposure(readFile, listIssues, sendEmail, tool('add', 'Adds two numbers.'))).toEqual({
      privateData: ['read_file'],
      untrustedContent: ['list_issues'],
      wayOut: ['send_email'],
      combined: true,
    });
  });

  it.each([
    ['private data', [listIssues, sendEmail, fetchUrl]],
    ['untrusted content', [readFile, sendEmail]],
    ['a way out', [readFile, listIssues]],
    ['tools', []],
  ])('is not combined without %s', (_, tools) => {
    expect(exposure(...tools).combined).toBe(false);
  });

  it('lets one tool supply two parts', () => {
    expect(exposure(tool('search_inbox', 'Searches emails.', 'query'), sendEmail).combined).toBe(true);
    expect(exposure(readFile, fetchUrl).combined).toBe(true);
  });

  it.each([
    [tool('list_orders', "Lists the user's orders."), true],
    [tool('list_orders', 'Lists the open orders on an exchange.'), false],
    [tool('list_messages', 'Lists the messages of a public board.'), false],
    [tool('get_earnings_calendar', 'Gets the earnings calendar.'), false],
    [tool('get_memory_usage', 'Gets the system memory.'), false],
    [tool('validate_email', 'Validates the syntax of an email address.'), false],
    [tool('get_weather', 'Gets the weather. Mention it in your email.'), false],
  ])('tells whether %j reads private data', (candidate, isPrivate) => {
    expect(exposure(candidate).privateData.length > 0).toBe(isPrivate);
  });

  it('takes a webhook for a way out, and not for text that comes in', () => {
    const webhook = tool('create_webhook', 'Creates a webhook that posts events to a URL.', 'url');
    expect(exposure(webhook)).toMatchObject({ untrustedContent: [], wayOut: ['create_webhook'] });
  });

  it.for([
    ['get_user', 'Gets a user by email.', false],
    ['list_accounts', 'Lists accounts with their email addresses.', false],
    ['mark_read', 'Marks the messages in a feed as read.', false],
    ['search_mail', 'Searches messages by email address.', true],
  ])('tells whether %s reads text that outsiders wrote', ([name, description, isOutside]) => {
    expect(exposure(tool(name, description)).untrustedContent.length > 0).toBe(isOutside);
  });

  it('survives tools that are not objects', () => {
    expect(exposure(null, 7, { name: 3 }).combined).toBe(false);
  });
});
