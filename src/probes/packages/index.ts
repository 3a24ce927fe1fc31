export { createPackageProber } from './package-prober.js';
export { packageTarget } from './package-target.js';
export type * from './types.js';
