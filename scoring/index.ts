export { eventsOf } from './drift/assess-drift.js';
export { declaredChangeOf } from './drift/declared-drift.js';
export { nextHistory } from './drift/next-history.js';
export { surfaceOf } from './drift/surface.js';
export { type JudgeOptions, judge } from './judge.js';
export { METHOD } from './method.js';
export { ourFault } from './our-fault.js';
export { packageChangesOf } from './packages/package-history.js';
export { isDead, statusOf } from './status.js';
