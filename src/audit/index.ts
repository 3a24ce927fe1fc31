export { type AuditOptions, auditServer } from './audit-server.js';
export { budgetAfter } from './limits.js';
export { WEIGHTS } from './trust-score.js';
export type * from './types.js';
