export type { DocumentSharer } from './documents/fetch-documents.js';
export { httpTarget } from './http-target.js';
export {
  checkServer,
  type ObserveListingOptions,
  type ObserveOptions,
  observeListing,
  observeTarget,
} from './observe-target.js';
export { createProber, type Prober, type ProberOptions, type SignIn, skippingProber } from './prober.js';
