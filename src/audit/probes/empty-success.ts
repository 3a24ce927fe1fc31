import { failed, inconclusive, type Probe, passed } from './probe.js';

export const notNull: Probe = {
  id: 'not_null',
  mode: 'empty_success',
  checks: 'A success is not null.',
  reads: ['valid'],
  judge({ reply }) {
    if (reply.kind !== 'success') return inconclusive(reply.detail);
    return reply.substance === 'null' ? failed(reply.detail) : passed('the result is not null');
  },
};

export const notEmpty: Probe = {
  id: 'not_empty',
  mode: 'empty_success',
  checks: 'A success is not empty.',
  reads: ['valid'],
  judge({ reply }) {
    if (reply.kind !== 'success') return inconclusive(reply.detail);
    if (reply.substance === 'something') return passed(reply.detail);
    return reply.substance === 'empty' ? failed(reply.detail) : inconclusive(reply.detail);
  },
};
