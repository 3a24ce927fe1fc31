export { createPackageProber } from './package-prober.js';
export { asListed, namesPackage, packageTarget } from './package-target.js';
export type * from './types.js';
