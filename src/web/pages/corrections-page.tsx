import type { Correction, Page } from '../../store/queries/index.js';
import type { SiteOptions } from '../app-options.js';
import type { SitePage } from './layout.js';
import { CorrectionList } from './parts/correction-list.js';
import { Dispute } from './parts/dispute.js';

export function correctionsPage({ items, nextCursor }: Page<Correction>, { contact }: SiteOptions): SitePage {
  const description = 'Reports that changed because we did, and the server did not.';
  const body = (
    <>
      <div class="lead">
        <h1>Corrections</h1>
        <p>
          {description} A published report is never overwritten: when we change a rule or put a label right,
          we add a new report and record the difference here.
        </p>
      </div>
      <div class="split">
        <section>
          <h2>Newest first</h2>
          {items.length > 0 ? <CorrectionList corrections={items} /> : <p class="empty">There are none.</p>}
          <p class="pager">
            <a href="/v1/corrections">As JSON</a>
            {nextCursor && (
              <a
                class="button"
                rel="next"
                href={`/corrections?${new URLSearchParams({ cursor: nextCursor })}`}
              >
                Older corrections
              </a>
            )}
          </p>
        </section>
        <aside>
          <h2>Ask for a correction</h2>
          <Dispute contact={contact} />
        </aside>
      </div>
    </>
  );
  return { title: 'Corrections', description, path: '/corrections', body };
}
