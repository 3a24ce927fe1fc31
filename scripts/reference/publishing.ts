import { AUDIT_PROBES_PAGE } from './publishing/audit-probes.js';
import { CONTRACT_OUTCOMES_PAGE } from './publishing/contract-outcomes.js';
import { LIMITS_PAGE } from './publishing/limits.js';
import { REQUESTS_PAGE } from './publishing/requests.js';

export const PUBLISHING_PAGES: Readonly<Record<string, string>> = {
  'docs/publishing/requests.md': REQUESTS_PAGE,
  'docs/publishing/audit-probes.md': AUDIT_PROBES_PAGE,
  'docs/publishing/contract-outcomes.md': CONTRACT_OUTCOMES_PAGE,
  'docs/publishing/limits.md': LIMITS_PAGE,
};
