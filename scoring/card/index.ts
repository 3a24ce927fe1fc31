export { compareCard } from './compare-card.js';
export { compareProvenance } from './compare-provenance.js';
export { type ParsedCard, parseCard } from './parse-card.js';
export { selectCard } from './select-card.js';
