export { type AuditOptions, auditServer } from './audit-server.js';
export { AUDIT_BUDGET_MS } from './limits.js';
export { WEIGHTS } from './trust-score.js';
export type * from './types.js';
