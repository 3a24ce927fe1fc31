import { ACCURACY_PAGE } from './choosing/accuracy.js';
import { CODES_PAGE } from './choosing/codes.js';
import { LIMITS_PAGE } from './choosing/limits.js';

export const CHOOSING_PAGES: Readonly<Record<string, string>> = {
  'docs/choosing/accuracy.md': ACCURACY_PAGE,
  'docs/choosing/codes.md': CODES_PAGE,
  'docs/choosing/limits.md': LIMITS_PAGE,
};
