export { type Change, type Diff, isAtLeast, LEVELS, type Level, worstLevel } from './change.js';
export { type DiffSide, diffSurfaces, diffTools } from './diff-surfaces.js';
