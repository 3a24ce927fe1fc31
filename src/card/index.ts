export { type BuiltCard, buildCard, type CardOptions, type ServerCard } from './build-card.js';
export { type CardCheck, type CheckCardOptions, checkCard } from './check-card.js';
