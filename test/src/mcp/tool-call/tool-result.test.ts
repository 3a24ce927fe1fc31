import { describe, expect, it } from 'vitest';
import { inspectToolResult, resultValue } from '../../../../src/mcp/tool-call/index.js';

const text = (value) => ({ type: 'text', text: value });
const codesOf = (result, tool) => inspectToolResult(result, tool).faults.map(({ code }) => code);
const weather = { outputSchema: { type: 'object', required: ['sky'] } };

describe('inspectToolResult', () => {
  it.each([
    [undefined, ['null_result']],
    [null, ['null_result']],
    [[], ['not_an_object']],
    [{}, ['empty_content']],
    [{ content: [] }, ['empty_content']],
    [{ content: [text(' ')] }, ['empty_content']],
    [{ content: 'hello' }, ['invalid_content']],
    [
      { content: [7, { type: 'text' }, { type: 'video' }, { type: 'resource' }] },
      Array(4).fill('invalid_content'),
    ],
    [{ structuredContent: { a: 1 } }, ['missing_content']],
    [{ content: [], structuredContent: { a: 1 } }, []],
    [{ content: [text('[]')] }, []],
  ])('finds in %j: %j', (result, codes) => {
    expect(codesOf(result)).toEqual(codes);
  });

  it.each([
    [{ text: 'hi' }, 'text'],
    [{ data: 'AA==', mimeType: 'image/png' }, 'image'],
    [{ data: 'AA==', mimeType: 'audio/wav' }, 'audio'],
    [{ uri: 'file:///a', name: 'a' }, 'resource_link'],
    [{ resource: { uri: 'file:///a', text: 'a' } }, 'resource'],
    [{ data: 'AA==', mimeType: 'application/pdf' }, undefined],
    [{ text: 'hi', uri: 'file:///a' }, undefined],
    [{ text: 7 }, undefined],
  ])('repairs %j as %s', (item, type) => {
    const { faults, repaired } = inspectToolResult({ content: [Object.freeze(item)], _meta: { a: 1 } });
    expect(faults).toMatchObject([
      { code: 'untyped_content', pointer: '/content/0', repairable: Boolean(type) },
    ]);
    expect(repaired).toEqual(type && { content: [{ ...item, type }], _meta: { a: 1 } });
  });

  it('holds a success to the output schema', () => {
    const content = [text('fine')];
    expect(codesOf({ content, structuredContent: { sky: 'blue' } }, weather)).toEqual([]);
    expect(codesOf({ content }, weather)).toEqual(['missing_structured_content']);
    expect(inspectToolResult({ content, structuredContent: {} }, weather).faults[0].message).toMatch(
      /sky is required/,
    );
    const remote = { outputSchema: { $ref: 'other.json' } };
    expect(inspectToolResult({ content, structuredContent: {} }, remote).unchecked).toMatch(/never fetched/);
  });

  it('finds no fault in an error, or in a request for input', () => {
    expect(inspectToolResult({ content: [text('no')], isError: true }, weather)).toMatchObject({
      faults: [],
      isError: true,
    });
    expect(inspectToolResult({ resultType: 'input_required' }, weather)).toMatchObject({
      faults: [],
      interim: true,
    });
  });
});

describe('resultValue', () => {
  it.each([
    [{ content: [text('1')], structuredContent: { a: 1 } }, { a: 1 }],
    [{ content: [text('{"a":1}')] }, { a: 1 }],
    [{ content: [text('{"a":1}'), text('{"a":2}')] }, [{ a: 1 }, { a: 2 }]],
    [{ content: [text('Found:'), text('{"a":1}')] }, { a: 1 }],
    [{ content: [text('one'), text('two')] }, 'one\ntwo'],
    [{ content: [text('null')] }, null],
    [{ content: [] }, undefined],
    [null, undefined],
  ])('reads %j', (result, value) => {
    expect(resultValue(result)).toEqual(value);
  });
});
