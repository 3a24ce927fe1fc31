import { createRequire } from 'node:module';
import { once } from './engine/once.js';

/** Loaded at first use: the suffix list is a large share of a short command's start-up. */
export const publicSuffixes = once((): typeof import('tldts') => createRequire(import.meta.url)('tldts'));
