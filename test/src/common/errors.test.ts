import { expect, it } from 'vitest';
import { codeOf, messageOf } from '../../../src/common/errors.js';

it('finds the message of whatever was thrown', () => {
  const refusals = new AggregateError([new Error('refused on ::1'), new Error('refused on 127.0.0.1')]);
  expect([new Error('plain'), 'text', refusals].map(messageOf)).toEqual(['plain', 'text', 'refused on ::1']);
});

it('finds a code only where it is text', () => {
  expect([{ code: 'ENOENT' }, { code: 20 }, null].map(codeOf)).toEqual(['ENOENT', undefined, undefined]);
});
