import { describe, expect, it } from 'vitest';
import { endpointKey } from '../../../../src/store/queries/endpoint-key.js';
import { packageKeys } from '../../../../src/store/queries/package-keys.js';

describe('endpointKey', () => {
  const key = endpointKey('https://mcp.example.com/a-b/mcp?x=1&y=2');

  it.each([
    'HTTPS://MCP.Example.COM/a-b/mcp?x=1&y=2',
    'https://mcp.example.com:443/a-b/mcp/?y=2&x=1',
    ' https://user:secret@mcp.example.com./a%2db/./mcp?x=1&y=2#top\n',
  ])('takes %j for the same endpoint', (url) => expect(endpointKey(url)).toBe(key));

  it.each([
    'http://mcp.example.com/a-b/mcp?x=1&y=2',
    'https://mcp.example.com:8443/a-b/mcp?x=1&y=2',
    'https://mcp.example.com/a-b/MCP?x=1&y=2',
    'https://mcp.example.com/a-b%2Fmcp?x=1&y=2',
    'https://mcp.example.com/a-b/mcp?x=1',
  ])('takes %j for another', (url) => expect(endpointKey(url)).not.toBe(key));

  it('keeps an address that is a template', () => expect(endpointKey('{base}/mcp')).toBe('{base}/mcp'));
});

describe('packageKeys', () => {
  const finds = (asked, listed, type) =>
    packageKeys(asked).some((key) => packageKeys(listed, type).includes(key));

  it.each([
    ['@Scope/tool@1.2.0', '@scope/tool', 'npm', true],
    ['tool', '@scope/tool', 'npm', false],
    ['a_b', 'a-b', 'npm', false],
    ['A_b==2.0', 'a-b', 'pypi', true],
    ['host:5000/team/image', 'host:5000/team/image:1.0', 'oci', true],
    ['host/image:2', 'host/image@sha256:abc', 'oci', true],
    ['host:5000/other', 'host:5000/image', 'oci', false],
    ['https://example.com/a.mcpb', 'https://example.com/b.mcpb', 'mcpb', false],
  ])('%s finds %s of %s: %s', (asked, listed, type, found) => expect(finds(asked, listed, type)).toBe(found));
});
