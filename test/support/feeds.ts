import { Readable } from 'node:stream';
import FeedParser from 'feedparser';
import { collect } from './pipeline.js';

/** A feed as a reader sees it. It throws on XML that is not well formed. */
export async function parseFeed(text) {
  const parser = new FeedParser({ strict: true, resume_saxerror: false });
  const entries = await collect(Readable.from([text]).pipe(parser));
  return { meta: parser.meta, entries };
}
