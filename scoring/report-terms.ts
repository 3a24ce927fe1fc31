// Apart from the report's schema, so that judging and printing need not load zod.
export const STATUSES = [
  'live',
  'empty',
  'auth_required',
  'throttled',
  'not_mcp',
  'unreachable',
  'not_probed',
] as const;
export type Status = (typeof STATUSES)[number];

export const BANDS = ['strong', 'mixed', 'weak'] as const;
export type Band = (typeof BANDS)[number];

export const DIMENSION_STATES = ['judged', 'excluded', 'unobserved', 'errored'] as const;
export type DimensionState = (typeof DIMENSION_STATES)[number];

export const SEVERITIES = ['error', 'warning', 'notice'] as const;
export type Severity = (typeof SEVERITIES)[number];
