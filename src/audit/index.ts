export { type AuditOptions, auditServer } from './audit-server.js';
export { WEIGHTS } from './trust-score.js';
export type * from './types.js';
