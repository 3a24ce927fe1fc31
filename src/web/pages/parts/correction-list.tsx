import { statusWords } from '../../../common/text/status-words.js';
import { spelledOut } from '../../../common/text/wording.js';
import type { Correction } from '../../../store/queries/index.js';
import type { ReportOutline } from '../../../store/reports/corrections.js';
import { FirstFew } from './sections.js';
import { Facts } from './table.js';
import { Name, ServerLink, Theirs, Time } from './text.js';

const LABELS_SHOWN = 5;

const FIELDS: Readonly<Record<string, (report: ReportOutline) => string | number | null | undefined>> = {
  Status: ({ status }) => statusWords(status).label,
  Score: ({ score }) => score,
  Band: ({ band }) => band,
  Risk: ({ risk }) => risk,
  Capabilities: ({ capabilities }) => capabilities?.join(', ') || null,
  Method: ({ method }) => method,
};

export function CorrectionList({ corrections }: { corrections: readonly Correction[] }) {
  return (
    <ul class="rows">
      {corrections.map((correction) => (
        <li>
          <p>
            <ServerLink name={correction.server} />{' '}
            <span class="small muted">
              <Time at={correction.at} />
            </span>
          </p>
          <p>
            <Theirs text={correction.reason} max={1000} />
          </p>
          <Facts
            facts={{
              Revises: (
                <>
                  the report of <Time at={correction.observedAt} />
                </>
              ),
              ...changedFields(correction),
              Labels: labelChanges(correction),
            }}
          />
        </li>
      ))}
    </ul>
  );
}

function changedFields({ before, after }: Correction): Record<string, string | false> {
  const changes = Object.entries(FIELDS).map(([label, read]) => {
    const [was, now] = [read(before) ?? 'none', read(after) ?? 'none'];
    return [label, was !== now && `was ${was}, now ${now}`];
  });
  return Object.fromEntries(changes);
}

function labelChanges({ labels }: Correction) {
  const render = (shown: Readonly<Correction['labels']>) =>
    shown.map(({ tool, change, label }) => (
      <div>
        <Name text={tool} /> {change} the label {spelledOut(label)}
      </div>
    ));
  return labels.length > 0 && <FirstFew items={labels} limit={LABELS_SHOWN} render={render} />;
}
