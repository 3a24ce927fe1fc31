export { compareCard } from './compare-card.js';
export { compareProvenance } from './compare-provenance.js';
export type { ServerIdentity } from './identity.js';
export { type CardShape, type ParsedCard, parseCard } from './parse-card.js';
export { type FoundCard, selectCard } from './select-card.js';
